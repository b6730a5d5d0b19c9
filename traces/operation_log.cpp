#include <array>
#include <iterator>

#include <fmt/format.h>

#include "models/isa/opcodes.hpp"
#include "models/types/cycle_history.hpp"
#include "traces/run_trace.hpp"

namespace isovp {
namespace {

/// In the order of Fault.
constexpr std::array<std::string_view, 6> endings = {
    "done", "illegal word", "call overflow", "bad address", "cycle limit", "stopped by a check"};

class OperationLog final : public RunTrace {
 public:
  OperationLog(const std::string& path, TraceWindow window, const Machine& machine,
               const Image& image)
      : RunTrace(path, window, machine, image), issues_(machine.longest_delay()) {
    set_frame(fmt::format("# {} with {}: cycle, ROM address, event\n", machine.design.name,
                          machine.prime_name),
              "");
  }

 private:
  void begin_run(RomAddress entry) override {
    issues_ = CycleHistory<Issue>(machine().longest_delay());
    pc_ = entry;
    log(1, "start " + name_at(entry));
  }

  void trace(const Step& step) override {
    const Word& word = step.word;
    pc_ = step.pc;
    if (word.issues()) issues_[step.cycle] = {step.cycle, word.lanes};
    if (!window().contains(elapsed(step.cycle))) return;
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      if (word.lanes[lane].writes()) log(step.cycle, write_back_text(step, lane));
    }
    if (word.returns) log(step.cycle, "return");
    if (is_sequencer(word.opcode) && word.opcode != Opcode::wait)
      log(step.cycle, sequencer_text(word, name_at(word.operand)));
  }

  void end_run(Cycle cycles, Fault fault) override {
    log(cycles, fmt::format("end: {}", endings.at(static_cast<unsigned>(fault))));
  }

  void log(Cycle cycle, std::string_view event) {
    if (window().contains(elapsed(cycle)))
      write(fmt::format("{:>8} {:>5}  {}\n", elapsed(cycle), pc_, event));
  }

  [[nodiscard]] std::string write_back_text(const Step& step, unsigned lane) const {
    const Result& result = machine().results[step.word.lanes[lane].result];
    const Issue& issue = issues_[step.cycle - result.delay];
    std::string text = fmt::format("r{} = {} ", step.word.lanes[lane].write, result.name);
    if (issue.cycle == 0 || issue.cycle + result.delay != step.cycle) {
      // The value is undefined, and differs between levels.
      return text + "of no issue";
    }
    const auto out = std::back_inserter(text);
    const Lane& operands = issue.lanes[result.read_lane];
    fmt::format_to(out, "r{}", operands.read_a);
    if (operands.read_b != idle_address) fmt::format_to(out, ", r{}", operands.read_b);
    const Representation& form = machine().representation;
    for (unsigned index = 0; index < form.digits; ++index)
      fmt::format_to(out, "{}{:x}", index == 0 ? " = " : ",",
                     form.digit(*step.written[lane], index));
    if (step.pc < image().notes.size() && !image().notes[step.pc].writes[lane].variable.empty())
      fmt::format_to(out, "  # {}", image().notes[step.pc].writes[lane].variable);
    return text;
  }

  struct Issue {
    Cycle cycle = 0;
    std::array<Lane, max_lanes> lanes{};
  };

  CycleHistory<Issue> issues_;
  RomAddress pc_ = 0;
};

}  // namespace

std::unique_ptr<RunTrace> make_operation_log(const std::string& path, TraceWindow window,
                                             const Machine& machine, const Image& image) {
  return std::make_unique<OperationLog>(path, window, machine, image);
}

}  // namespace isovp
