#include "platform/systems/cortex_m4.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/json.hpp"
#include "models/support/process.hpp"
#include "platform/hosts/cortex_m4/job.hpp"
#include "platform/soc/elf_file.hpp"

namespace isovp {
namespace {

std::optional<std::filesystem::path> find_emulator() {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* relative : {"isovp-cortex-m4", "../libexec/isovp/isovp-cortex-m4"}) {
    if (std::filesystem::exists(folder / relative)) return folder / relative;
  }
  return std::nullopt;
}

HostedRun costs_of(const m4::JobResult& result) {
  HostedRun step{{}, result.exit_code, result.output};
  step.cycles = result.cycles;
  step.host = HostWork{.instructions = result.instructions};
  step.operations.checked = result.checked;
  step.peaks = result.sizes;
  for (const auto& [name, count] : result.rounds) step.routine_cycles[name] = count.most_cycles;
  for (const auto& [name, count] : result.fields) {
    const OpKind kind = name == "add" ? OpKind::add : name == "sub" ? OpKind::sub : OpKind::mul;
    step.operations.by_kind[static_cast<unsigned>(kind)] += count.calls;
    if (count.calls != 0) step.peaks["field_cycles/" + name] = count.most_cycles;
  }
  return step;
}

}  // namespace

bool can_run_cortex_m4() { return find_emulator().has_value(); }

CortexM4::CortexM4(Machine machine, SimulationOptions options, std::string elf)
    : machine_(std::move(machine)), options_(std::move(options)), elf_(std::move(elf)) {
  const std::string& name = machine_.design.name;
  if (!options_.trace.files.empty())
    throw InputError(fmt::format("the design {} has no accelerator for --trace to record", name));
  require_hosted_options(machine_.design, options_);
  if (!can_run_cortex_m4()) {
    throw InputError(fmt::format(
        "the design {} needs the program isovp-cortex-m4 beside isovp; install the packages "
        "libunicorn-dev and gcc-arm-none-eabi, and configure and build again",
        name));
  }
}

HostedRun CortexM4::run(const std::string& activity, const std::string& timed, const Bytes& input,
                        const std::function<void(Cycle)>& on_progress) {
  m4::Job job{.prime = machine_.prime.name,
              .clock_mhz = machine_.design.clock_mhz,
              .max_cycles = options_.max_cycles,
              .check = options_.check,
              .inject = options_.inject - std::min(options_.inject, field_operations_)};
  job.timed = timed;
  job.input = input;
  job.profile = watcher != nullptr;
  std::vector<std::string> arguments = {nlohmann::json(job).dump()};
  if (!elf_.empty()) arguments.push_back(elf_);

  const std::filesystem::path program = find_emulator().value();
  nlohmann::json answer;
  const ProcessResult process = run_process(program, arguments, ".", [&](const std::string& line) {
    answer = nlohmann::json::parse(line, nullptr, false);
    if (answer.contains("progress") && on_progress) on_progress(answer["progress"]);
  });
  if (answer.contains("error")) {
    const ErrorKind kind = kind_in(answer);
    throw_error(kind,
                (kind == ErrorKind::input ? "" : activity + ", ") + plain_text(answer["error"]));
  }
  if (!answer.contains("result")) {
    throw std::runtime_error(fmt::format("{} ended with status {} and no result:\n{}",
                                         program.string(), process.status, process.output));
  }
  const m4::JobResult result = answer["result"];
  for (const auto& [name, cost] : result.functions)
    watcher({.function = name, .cycles = cost.cycles, .instructions = cost.instructions});
  HostedRun run = costs_of(result);
  field_operations_ += run.operations.field_operations();
  has_run_ = true;
  return run;
}

void CortexM4::require_injection_done() const {
  if (has_run_) require_injection_within(options_.inject, field_operations_);
}

HostedRun run_on_cortex_m4(const std::string& path, const Machine& machine,
                           const SimulationOptions& options, const HostWatcher& watcher) {
  if (!is_elf(read_file(path))) {
    throw InputError(
        fmt::format("{} is no ELF file, and the design {} has no accelerator to run microcode on",
                    path, machine.design.name));
  }
  CortexM4 emulator(machine, options, path);
  emulator.watcher = watcher;
  HostedRun run = emulator.run(path);
  emulator.require_injection_done();
  return run;
}

}  // namespace isovp
