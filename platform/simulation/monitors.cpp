#include "platform/simulation/monitors.hpp"

#include <fmt/format.h>

#include "models/bus/accelerator.hpp"
#include "models/execution/fault_text.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "models/support/workers.hpp"
#include "platform/cosim/failure_report.hpp"
#include "platform/cosim/rtl_accelerator.hpp"
#include "platform/simulation/simulation.hpp"
#include "traces/run_trace.hpp"

namespace isovp {
namespace {

std::string mismatch_text(const Mismatch& mismatch) {
  const std::vector<std::string> names =
      mismatch.operands.size() > 2 ? std::vector<std::string>{"a.re", "a.im", "b.re", "b.im"}
                                   : std::vector<std::string>{"a", "b"};
  std::string text;
  for (std::size_t i = 0; i < mismatch.operands.size(); ++i) {
    text += fmt::format("\n  operand {:<5}{}", names.at(i), mismatch.operands[i]);
  }
  text += expected_and_actual(mismatch.expected, mismatch.actual);
  return mismatch.breach.empty() ? text : text + "\n  in which " + mismatch.breach;
}

}  // namespace

Monitors::Monitors(const Machine& machine, const Image& image, const SimulationOptions& options)
    : machine_(machine),
      image_(image),
      options_(options),
      hazards_(machine, image),
      counter_(machine, image) {}

Monitors::~Monitors() = default;

void Monitors::attach_to(Accelerator& accelerator) {
  if (options_.inject != 0) accelerator.inject_error(options_.inject);
  // Traces come first, so that they include the step at which a monitor stops the run.
  for (const auto& [path, format] : options_.trace.files) {
    if (is_waveform(format)) continue;
    const auto make = format == TraceFormat::timeline ? make_timeline : make_operation_log;
    accelerator.attach(*traces_.emplace_back(make(path, options_.trace.window, machine_, image_)));
  }
  // The checker relies on the pairing that the hazard monitor has vouched for.
  accelerator.attach(hazards_);
  accelerator.attach(counter_);
  if (options_.check)
    accelerator.attach(checker_.emplace(machine_, options_.rtl.compare, has_spare_core()));
  if (!image_.probes.sites.empty())
    accelerator.attach(probes_.emplace(machine_, image_, options_.printer));
}

void Monitors::allow_trailing(bool allowed) {
  if (!checker_) return;
  checker_->allow_trailing(allowed && options_.trace.files.empty() && !probes_ &&
                           !runs_rtl(options_.level));
}

void Monitors::follow_prime() {
  hazards_.forget_memory();
  // Each is made anew in its old place, where the accelerator finds it.
  if (checker_) checker_.emplace(machine_, options_.rtl.compare, has_spare_core());
  if (probes_) probes_.emplace(machine_, image_, options_.printer);
}

std::string Monitors::place_text(const std::string& activity, Cycle cycle, RomAddress pc) const {
  return fmt::format("cycle {} of {} (design {}, {}, level {})\n  at {}", cycle, activity,
                     machine_.design.name, machine_.prime.name, name_of(options_.level),
                     image_.describe(pc));
}

void Monitors::fail_at(const std::string& cause, const std::string& activity, Cycle cycle,
                       RomAddress pc) const {
  throw MachineError(fmt::format("{}\n  in {}", cause, place_text(activity, cycle, pc)),
                     image_.diagnostics(pc, cause));
}

void Monitors::judge(const std::string& activity, const Outcome& outcome) const {
  // A hazard hides its word from the checker, so a mismatch is always the earlier.
  if (checker_ && checker_->checker().mismatch()) {
    const Mismatch& mismatch = *checker_->checker().mismatch();
    throw CheckError(fmt::format("`{}` differs from GMP in {}{}", mismatch.operation,
                                 place_text(activity, mismatch.cycle, mismatch.pc),
                                 mismatch_text(mismatch)));
  }
  if (const auto& hazard = hazards_.hazard())
    fail_at(hazard->description, activity, outcome.cycles, outcome.pc);
  if (probes_ && probes_->failure()) {
    throw CheckError(fmt::format("{}\n  in the block from cycle {} of {}", probes_->failure()->text,
                                 outcome.cycles, activity),
                     {*probes_->failure()});
  }
  if (outcome.fault != Fault::none)
    fail_at(fault_text(outcome, machine_.design, image_), activity, outcome.cycles, outcome.pc);
}

void Monitors::report_failure(const RtlAccelerator& rtl, const std::string& activity,
                              Evidence& evidence, Cycle origin) const {
  // A result that breaks the schedule is undefined, so RTL and model may differ there. The hazard
  // is the real cause.
  const RtlFailure& failure = *rtl.failure();
  if (const auto& hazard = hazards_.hazard();
      hazard && failure.pc == hazard->pc && failure.cycle == hazard->cycle) {
    fail_at(hazard->description, activity, hazard->cycle, hazard->pc);
  }
  if (failure.kind == RtlFailure::Kind::unloaded_word)
    fail_at(failure.subject, activity, failure.cycle, *failure.pc);
  const std::string pointers = evidence_text(rtl, evidence, origin);
  evidence.waveform.clear();  // The first failure's must stay.
  throw CheckError(failure_text(failure, machine_, image_, activity) + pointers);
}

OperationCounts Monitors::count_run() {
  OperationCounts counts = counter_.operations();
  counts.checked = checker_ ? checker_->checker().checked() : 0;
  field_operations_ += counts.field_operations();
  return counts;
}

void Monitors::require_injection_done() const {
  require_injection_within(options_.inject, field_operations_);
}

void Monitors::close_traces() {
  for (const auto& trace : traces_) trace->close();
}

}  // namespace isovp
