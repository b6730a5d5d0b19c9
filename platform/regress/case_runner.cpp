#include "platform/regress/case_runner.hpp"

#include <fmt/format.h>

#include "models/bus/map/register_map.hpp"
#include "models/support/error.hpp"
#include "platform/cosim/failure_report.hpp"
#include "platform/cosim/rtl_accelerator.hpp"
#include "platform/regress/coverage/coverage.hpp"
#include "platform/regress/coverage/range_coverage.hpp"
#include "platform/simulation/testbench.hpp"

namespace isovp {
namespace {

CaseFailure illegal(const std::string& cause) {
  return {"an illegal program", "the program is illegal: " + cause};
}

}  // namespace

/// The hazard monitor, the GMP checker and coverage, for the runs that begin inside the image.
/// Other runs execute words that the host script wrote, which only lockstep can check.
class CaseRunner::Monitors final : public Observer {
 public:
  Monitors(const Machine& machine, const Image& image, const SimulationOptions& options)
      : hazards(machine, image),
        coverage(machine, image),
        ranges(machine),
        image_(image),
        all_(machine) {
    all_.attach(hazards);
    if (options.check) all_.attach(checker_.emplace(machine, options.rtl.compare));
    all_.attach(coverage);
  }

  void forget() {
    hazards.forget_memory();
    hazard.reset();
    mismatch.reset();
    operands.clear();
    take_bins();
  }

  Bins take_bins() {
    Bins bins = coverage.take();
    bins.merge(ranges.take());
    return bins;
  }

  void on_host_write(RamAddress address, const Value& value) override {
    all_.on_host_write(address, value);
  }
  void on_load(RamAddress address, const Value& value) override { all_.on_load(address, value); }
  void on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) override {
    all_.on_host_bytes(offset, bytes);
  }
  void on_start(RomAddress entry) override {
    in_image_ = entry < image_.words.size();
    all_.on_start(entry);
  }
  Verdict on_step(const Step& step) override {
    if (!in_image_) return Verdict::go_on;
    const Verdict verdict = all_.on_step(step);
    const Pipeline& pipeline = *all_.pipeline();
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      if (const Pipeline::Issue* issue = pipeline.issue_at(step.cycle, lane)) {
        operands[{step.pc, lane}] = {pipeline.ram().content(issue->a).value,
                                     pipeline.ram().content(issue->b).value};
      }
    }
    if (verdict == Verdict::go_on) return verdict;
    hazard = hazards.hazard();
    if (!hazard) mismatch = checker_->mismatch();
    return Verdict::stop;
  }
  void on_finish(Cycle cycles, Fault fault) override { all_.on_finish(cycles, fault); }

  HazardMonitor hazards;
  FunctionalCoverage coverage;
  RangeCoverage ranges;  ///< Attached on its own, since it counts the other runs too.
  // Unlike the monitors' own, these outlast the next start.
  std::optional<Hazard> hazard;
  std::optional<Mismatch> mismatch;
  decltype(CaseResult::operands) operands;

 private:
  const Image& image_;
  std::optional<Checker> checker_;
  ObserverList all_;
  bool in_image_ = false;
};

CaseRunner::CaseRunner(Machine machine, const SimulationOptions& options)
    : machine_(std::move(machine)),
      inject_(options.inject),
      fault_(options.rtl.power_up.fault),
      monitors_(std::make_unique<Monitors>(machine_, image_, options)),
      bench_(std::make_unique<Testbench>(sc_core::sc_gen_unique_name("bench"), machine_,
                                         Level::cosim, options.rtl, options.trace)) {
  bench_->accelerator().attach(monitors_->ranges);
  bench_->accelerator().attach(*monitors_);
}

CaseRunner::~CaseRunner() = default;

CaseResult CaseRunner::run(const Image& image, const HostScript& script, Cycle most_cycles) {
  image_ = image;
  RtlAccelerator& rtl = *bench_->rtl();
  first_cycle_ = rtl.elapsed();
  most_cycles_ = most_cycles;
  std::string refusal;
  try {
    bench_->run([&](Driver& driver) {
      rtl.power_up_at_reset({.seed = script.seed, .fault = fault_});
      rtl.set_back_pressure(std::nullopt);
      bench_->reset();
      rtl.inject_error(inject_);
      monitors_->forget();
      follow(script, driver);
    });
  } catch (const MachineError& error) {
    refusal = error.what();
  }
  return {verdict(refusal), monitors_->take_bins(), cycles_of_case(), monitors_->operands};
}

Cycle CaseRunner::cycles_of_case() const { return bench_->rtl()->elapsed() - first_cycle_; }

void CaseRunner::follow(const HostScript& script, Driver& driver) {
  bool overlaps = false;
  for (auto step = script.steps.begin(); step != script.steps.end();) {
    // A reset would wipe out a failure.
    if (bench_->rtl()->failure() || monitors_->hazard || monitors_->mismatch) return;
    overlaps = overlaps || step->kind == BusStep::Kind::overlap;
    if (overlaps && step->is_access()) {
      const auto end = std::find_if_not(step, script.steps.end(), std::mem_fn(&BusStep::is_access));
      access({std::exchange(step, end), end});
    } else {
      carry_out(*step, script.seed, driver);
      monitors_->coverage.on_host_step(*step++);
    }
  }
  carry_out({BusStep::Kind::finish}, script.seed, driver);
}

void CaseRunner::carry_out(const BusStep& step, std::uint32_t seed, Driver& driver) {
  using enum BusStep::Kind;
  switch (step.kind) {
    case load: return driver.load(image_);
    case start: return access(std::array{BusStep{write, reg::start, image_.entry("").address}});
    case finish:
      while ((driver.read_register(reg::status) & reg::status_busy) != 0) {
        if (cycles_of_case() > most_cycles_) throw MachineError("it takes too long");
      }
      return;
    case reset: bench_->reset(); return monitors_->hazards.forget_memory();
    case wait:
      return sc_core::wait(sc_core::sc_time::from_value(bench_->period().value() * step.value));
    case back_pressure: return bench_->rtl()->set_back_pressure(seed);
    case overlap: return;
    case read:
    case write:
    case write_some: return access({&step, 1});
  }
}

void CaseRunner::access(std::span<const BusStep> steps) {
  std::vector<AxiBeat> beats;
  for (const BusStep& step : steps) {
    beats.push_back({step.kind != BusStep::Kind::read, step.address, step.value,
                     static_cast<std::uint8_t>(step.strobes)});
  }
  bench_->rtl()->exchange(beats, [&](std::size_t index, const AxiAnswer& answer) {
    monitors_->coverage.on_host_access(steps[index], answer);
    monitors_->ranges.on_host_access(steps[index], answer.response == AxiResponse::okay);
  });
}

std::optional<CaseFailure> CaseRunner::verdict(const std::string& refusal) const {
  if (const auto& hazard = monitors_->hazard) {
    return illegal(fmt::format("{}\n  at {}", hazard->description, image_.describe(hazard->pc)));
  }
  if (const auto& failure = bench_->rtl()->failure()) {
    if (failure->kind == RtlFailure::Kind::unloaded_word) return illegal(failure->subject);
    return CaseFailure{failure->subject, failure_text(*failure, machine_, image_, "the test")};
  }
  if (const auto& mismatch = monitors_->mismatch) {
    const std::string signature = fmt::format("`{}` differs from GMP", mismatch->operation);
    return CaseFailure{
        signature,
        fmt::format("{} in both RTL and cycle model\n  at {}\n  expected {}\n  actual   {}",
                    signature, image_.describe(mismatch->pc), mismatch->expected,
                    mismatch->actual)};
  }
  return refusal.empty() ? std::nullopt : std::optional(illegal(refusal));
}

LineCoverage CaseRunner::line_coverage() const { return bench_->rtl()->line_coverage(); }

void CaseRunner::save_history(const std::string& path) const {
  bench_->rtl()->lockstep()->save_history(path);
}

void CaseRunner::close_traces() { bench_->close_waveforms(); }

}  // namespace isovp
