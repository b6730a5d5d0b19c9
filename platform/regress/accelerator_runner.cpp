#include <span>

#include <fmt/format.h>

#include "models/bus/map/register_map.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "models/support/error.hpp"
#include "platform/cosim/failure_report.hpp"
#include "platform/cosim/rtl_accelerator.hpp"
#include "platform/regress/case_monitors.hpp"
#include "platform/regress/rocc_host.hpp"
#include "platform/simulation/testbench.hpp"

namespace isovp {
namespace {

class AcceleratorRunner final : public CaseRunner, RoccListener {
 public:
  AcceleratorRunner(const Machine& machine, const SimulationOptions& options);

  CaseResult run(const Image& image, const HostScript& script, Cycle most_cycles) override;
  [[nodiscard]] LineCoverage line_coverage() const override {
    return bench_->rtl()->line_coverage();
  }
  void save_history(const std::string& path) const override {
    bench_->rtl()->lockstep()->save_history(path);
  }
  void close_traces() override { bench_->close_waveforms(); }
  [[nodiscard]] const Machine& machine() const override { return first_machine_; }

 private:
  void follow(const HostScript& script, Driver& driver);
  void carry_out(const BusStep& step, const HostScript& script, Driver& driver);
  void access(std::span<const BusStep> steps);
  void reset_hardware();
  void on_prime(const Machine& machine) override;
  std::string unreadable(const Port& output) override {
    return monitors_->hazards.unreadable(output);
  }
  [[nodiscard]] Cycle cycles_of_case() const;
  [[nodiscard]] std::optional<CaseFailure> verdict(const std::string& refusal) const;

  Machine first_machine_;
  Machine machine_;  ///< With the present prime.
  std::uint64_t inject_;
  unsigned fault_;
  Cycle first_cycle_ = 0;
  Cycle most_cycles_ = 0;
  Image image_;
  std::unique_ptr<CaseMonitors> monitors_;
  std::unique_ptr<Testbench> bench_;
  std::optional<RoccHost> rocc_;
};

AcceleratorRunner::AcceleratorRunner(const Machine& machine, const SimulationOptions& options)
    : first_machine_(machine),
      machine_(machine),
      inject_(options.inject),
      fault_(options.rtl.power_up.fault),
      monitors_(std::make_unique<CaseMonitors>(machine_, image_, options)),
      bench_(std::make_unique<Testbench>(sc_core::sc_gen_unique_name("bench"), machine_,
                                         Level::cosim, options.rtl, options.trace)) {
  bench_->accelerator().attach(monitors_->ranges);
  bench_->accelerator().attach(*monitors_);
  if (has_rocc_rtl(machine.design))
    rocc_.emplace(*bench_->rtl(), bench_->driver(), static_cast<RoccListener&>(*this));
}

CaseResult AcceleratorRunner::run(const Image& image, const HostScript& script, Cycle most_cycles) {
  image_ = image;
  RtlAccelerator& rtl = *bench_->rtl();
  first_cycle_ = rtl.elapsed();
  most_cycles_ = most_cycles;
  std::string refusal;
  try {
    bench_->run([&](Driver& driver) {
      rtl.power_up_at_reset({.seed = script.seed, .fault = fault_});
      rtl.set_back_pressure(std::nullopt);
      reset_hardware();
      monitors_->forget();
      if (rocc_) rocc_->choose_prime(script);
      rtl.inject_error(inject_);
      follow(script, driver);
    });
  } catch (const MachineError& error) {
    refusal = error.what();
  }
  Bins bins = monitors_->take_bins();
  if (rocc_) bins.merge(rocc_->take_bins());
  return {verdict(refusal), bins, cycles_of_case(), monitors_->operands};
}

Cycle AcceleratorRunner::cycles_of_case() const { return bench_->rtl()->elapsed() - first_cycle_; }

void AcceleratorRunner::follow(const HostScript& script, Driver& driver) {
  bool overlaps = false;
  for (auto step = script.steps.begin(); step != script.steps.end();) {
    // A reset would wipe out a failure.
    if (bench_->rtl()->failure() || monitors_->hazard || monitors_->mismatch) return;
    overlaps = overlaps || step->kind == BusStep::Kind::overlap;
    if (overlaps && step->is_access()) {
      const auto end = std::find_if_not(step, script.steps.end(), std::mem_fn(&BusStep::is_access));
      access({std::exchange(step, end), end});
    } else {
      monitors_->coverage->on_host_step(*step);
      carry_out(*step++, script, driver);
    }
  }
  carry_out({BusStep::Kind::finish}, script, driver);
}

void AcceleratorRunner::carry_out(const BusStep& step, const HostScript& script, Driver& driver) {
  using enum BusStep::Kind;
  switch (step.kind) {
    case load: return driver.load(image_);
    case start: return access(std::array{BusStep{write, reg::start, image_.entry("").address}});
    case finish:
      while ((driver.read_register(reg::status) & reg::status_busy) != 0) {
        if (cycles_of_case() > most_cycles_) throw MachineError("it takes too long");
      }
      return;
    case reset:
      reset_hardware();
      if (rocc_) rocc_->choose_prime(script);
      return;
    case wait:
      return sc_core::wait(sc_core::sc_time::from_value(bench_->period().value() * step.value));
    case back_pressure: return bench_->rtl()->set_back_pressure(script.seed);
    case overlap: return;
    case read:
    case write:
    case write_some: return access({&step, 1});
    case memory:
    case rocc:
      if (!rocc_) throw MachineError("the design has no RoCC front end in its RTL");
      return rocc_->carry_out(step);
    case read64:
    case write64: throw MachineError("only a lone multiplier has a port of 64 bits");
  }
}

void AcceleratorRunner::reset_hardware() {
  bench_->reset();
  monitors_->hazards.forget_memory();
  if (rocc_) rocc_->follow_reset();
}

void AcceleratorRunner::on_prime(const Machine& machine) {
  machine_ = machine;
  monitors_->follow_prime();
}

void AcceleratorRunner::access(std::span<const BusStep> steps) {
  std::vector<AxiBeat> beats;
  for (const BusStep& step : steps) {
    beats.push_back({step.kind != BusStep::Kind::read, step.address, step.value,
                     static_cast<std::uint8_t>(step.strobes)});
  }
  bench_->rtl()->exchange(beats, [&](std::size_t index, const AxiAnswer& answer) {
    monitors_->coverage->on_host_access(steps[index], answer);
    monitors_->ranges.on_host_access(steps[index], answer.response == AxiResponse::okay);
  });
}

std::optional<CaseFailure> AcceleratorRunner::verdict(const std::string& refusal) const {
  if (const auto& hazard = monitors_->hazard) {
    return illegal_program(
        fmt::format("{}\n  at {}", hazard->description, image_.describe(hazard->pc)));
  }
  if (const auto& failure = bench_->rtl()->failure()) {
    if (failure->kind == RtlFailure::Kind::unloaded_word) return illegal_program(failure->subject);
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
  return refusal.empty() ? std::nullopt : std::optional(illegal_program(refusal));
}

}  // namespace

std::unique_ptr<CaseRunner> make_accelerator_runner(const Machine& machine,
                                                    const SimulationOptions& options) {
  return std::make_unique<AcceleratorRunner>(machine, options);
}

}  // namespace isovp
