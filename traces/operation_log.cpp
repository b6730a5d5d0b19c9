#include <array>
#include <iterator>

#include <fmt/format.h>

#include "models/isa/opcodes.hpp"
#include "traces/run_trace.hpp"

namespace isovp {
namespace {

/// In the order of Fault.
constexpr std::array<std::string_view, 7> endings = {
    "done",        "illegal word",       "call overflow", "bad address",
    "cycle limit", "stopped by a check", "bad index"};

class OperationLog final : public RunTrace {
 public:
  OperationLog(const std::string& path, TraceWindow window, const Machine& machine,
               const Image& image)
      : RunTrace(path, window, machine, image) {
    set_frame(fmt::format("# {} with {}: cycle, ROM address, event\n", machine.design.name,
                          machine.prime.name),
              "");
  }

 private:
  void begin_run(RomAddress entry) override {
    pc_ = entry;
    log(1, "start " + name_at(entry));
  }

  void trace(const Step& step) override {
    const Word& word = step.word;
    pc_ = step.pc;
    if (!window().contains(elapsed(step.cycle))) return;
    for (const RetiredOperation& operation : step.retired)
      log(step.cycle, write_back_text(step, operation));
    if (word.returns) log(step.cycle, "return");
    if (is_sequencer(word.opcode) && word.opcode != Opcode::wait)
      log(step.cycle, sequencer_text(word, name_at(word.operand)) + remark_on(step));
  }

  void end_run(Cycle cycles, Fault fault) override {
    log(cycles, fmt::format("end: {}", endings.at(static_cast<unsigned>(fault))));
  }

  void log(Cycle cycle, std::string_view event) {
    if (window().contains(elapsed(cycle)))
      write(fmt::format("{:>8} {:>5}  {}\n", elapsed(cycle), pc_, event));
  }

  /// What the text of a sequencer word leaves open.
  [[nodiscard]] std::string remark_on(const Step& step) const {
    const Word& word = step.word;
    if (word.opcode == Opcode::call_times) return fmt::format(", {}", word.count);
    if (is_conditional_jump(word.opcode)) return word.jumps(step.flag) ? ": taken" : ": not taken";
    return word.opcode == Opcode::put ? names_text(step.pc, 0) : "";
  }

  [[nodiscard]] std::string names_text(RomAddress pc, unsigned lane) const {
    if (pc >= image().notes.size()) return "";
    const std::string& names = image().notes[pc].writes[lane].variable;
    return names.empty() ? "" : "  # " + names;
  }

  [[nodiscard]] std::string write_back_text(const Step& step,
                                            const RetiredOperation& operation) const {
    const unsigned lane = operation.lane;
    std::string text =
        fmt::format("r{} = {} ", step.word.lanes[lane].write, operation.result->name);
    // The value of such a write-back is undefined, and differs between levels.
    if (operation.issued == 0) return text + "of no issue";

    const auto out = std::back_inserter(text);
    fmt::format_to(out, "r{}", operation.read_a);
    if (operation.read_b != idle_address) fmt::format_to(out, ", r{}", operation.read_b);
    const Representation& form = machine().representation;
    for (unsigned index = 0; index < form.digits; ++index)
      fmt::format_to(out, "{}{:x}", index == 0 ? " = " : ",", form.digit(*operation.value, index));
    return text + names_text(step.pc, lane);
  }

  RomAddress pc_ = 0;
};

}  // namespace

std::unique_ptr<RunTrace> make_operation_log(const std::string& path, TraceWindow window,
                                             const Machine& machine, const Image& image) {
  return std::make_unique<OperationLog>(path, window, machine, image);
}

}  // namespace isovp
