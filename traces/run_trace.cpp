#include "traces/run_trace.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "models/isa/files.hpp"
#include "models/types/error.hpp"

namespace isovp {

RunTrace::RunTrace(const std::string& path, TraceWindow window, const Machine& machine,
                   const Image& image)
    : path_(path), window_(window), machine_(machine), image_(image) {
  check_output_path(path);
}

void RunTrace::set_frame(std::string head, std::string tail) {
  file_.head = std::move(head);
  file_.tail = std::move(tail);
}

void RunTrace::open() {
  if (std::exchange(started_, true)) return;
  file_.stream.open(path_, std::ios::binary);
  if (!file_.stream) error_ = errno;
  write(file_.head);
}

void RunTrace::on_start(RomAddress entry) {
  open();
  begin_run(entry);
}

Verdict RunTrace::on_step(const Step& step) {
  trace(step);
  if (error_ == 0 && !file_.stream) error_ = errno;
  return Verdict::go_on;
}

void RunTrace::on_finish(Cycle cycles, Fault fault) {
  end_run(cycles, fault);
  earlier_cycles_ += cycles;
}

void RunTrace::close() {
  // A host's program need not start any run, and an older file must not pass for its trace.
  open();
  if (file_.stream.is_open()) {
    write(std::exchange(file_.tail, ""));
    file_.stream.close();
    if (error_ == 0 && !file_.stream) error_ = errno;
  }
  if (error_ != 0)
    throw InputError(fmt::format("cannot write {}: {}", path_, std::strerror(error_)));
}

std::string RunTrace::name_at(RomAddress address) const {
  const auto entry = std::ranges::find(image_.entries, address, &Entry::address);
  if (entry != image_.entries.end()) return entry->name;
  const Routine* routine = image_.routine_from(address);
  return routine != nullptr ? routine->name : std::to_string(address);
}

}  // namespace isovp
