#include <fmt/format.h>

#include "models/bus/map/multiplier_registers.h"
#include "models/bus/transaction.hpp"
#include "models/reference/integers.hpp"
#include "platform/cosim/rtl_multiplier.hpp"
#include "platform/regress/case_runner.hpp"
#include "platform/regress/coverage/carry_coverage.hpp"

namespace isovp {
namespace {

constexpr const char* start_waits = "port: START waits for a product";
constexpr const char* read_waits = "port: a read waits for its product";
constexpr const char* read_at_once = "port: a read finds its product ready";
constexpr const char* early_operand = "port: an operand is written during a product";
constexpr const char* bad_read = "port: a read is refused";
constexpr const char* bad_write = "port: a write is refused";

/// A test is only the host's steps. They take no time of the kernel's, so it never runs.
class MultiplierRunner final : public CaseRunner {
 public:
  MultiplierRunner(const Machine& machine, const SimulationOptions& options)
      : machine_(machine),
        options_(options),
        library_(machine,
                 {options.rtl.directory, options.trace.wants_waveform(), options.rtl.coverage}),
        carries_(make_carry_coverage(machine_.representation)) {
    if (options.trace.wants_waveform()) recorder_.emplace(options.trace, machine.design.clock_mhz);
  }

  CaseResult run(const Image& /*image*/, const HostScript& script, Cycle /*most_cycles*/) override {
    // A waveform declares its signals once, so it shows the first case.
    WaveRecorder* const recorder = recorder_ && !multiplier_ ? &*recorder_ : nullptr;
    multiplier_ =
        std::make_unique<RtlMultiplier>(sc_core::sc_gen_unique_name("multiplier"), machine_,
                                        library_, PowerUp{.seed = script.seed}, true, recorder);
    multiplier_->inject_error(options_.inject);
    multiplier_->on_product = [this](const Multiplication& done) { see_product(done); };
    result_ = {};
    result_.bins = carries_->all_bins();
    std::erase_if(result_.bins, [](const auto& bin) { return !bin.first.starts_with("mul:"); });
    for (const char* name :
         {start_waits, read_waits, read_at_once, early_operand, bad_read, bad_write})
      result_.bins[name];
    now_ = sc_core::SC_ZERO_TIME;
    ready_from_ = 0;
    try {
      for (const BusStep& step : script.steps) carry_out(step);
      multiplier_->settle(now_);
    } catch (const MultiplierFailure& failure) {
      result_.failure = {failure.subject, failure.what()};
    } catch (const MachineError& error) {
      result_.failure = illegal_program(error.what());
    }
    result_.cycles = cycle();
    return result_;
  }

  [[nodiscard]] LineCoverage line_coverage() const override { return multiplier_->line_coverage(); }
  void close_traces() override {
    if (recorder_) recorder_->waveform().close();
  }
  [[nodiscard]] const Machine& machine() const override { return machine_; }

 private:
  [[nodiscard]] Cycle cycle() const { return now_.value() / multiplier_->period().value(); }
  void pass(Cycle cycles) {
    now_ += sc_core::sc_time::from_value(cycles * multiplier_->period().value());
  }

  void carry_out(const BusStep& step) {
    using enum BusStep::Kind;
    if (step.kind == wait) return pass(step.value);
    if (step.kind != read64 && step.kind != write64)
      throw MachineError("a lone multiplier takes only the steps read64, write64 and wait");

    const bool is_busy = cycle() < ready_from_;
    const bool reads = step.kind == read64;
    Limb data = step.wide[0];
    Transaction txn(reads ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND, step.address, &data,
                    sizeof data);
    multiplier_->b_transport(txn, now_);
    if (txn.is_response_error()) {
      result_.bins[reads ? bad_read : bad_write] = true;
      return pass(machine_.design.multiplier_access_cycles);
    }
    if (step.address == MULTIPLIER_START) {
      result_.bins[start_waits] |= is_busy;
      ready_from_ = cycle() + machine_.design.mul.latency;
    } else if (step.address >= MULTIPLIER_PRODUCT) {
      result_.bins[is_busy ? read_waits : read_at_once] = true;
    } else {
      result_.bins[early_operand] |= is_busy && !reads;
    }
  }

  void see_product(const Multiplication& done) {
    const Representation& form = machine_.representation;
    const mpz_class expected =
        from_digits(form, done.a) * from_digits(form, done.b) % machine_.prime.value;
    if (options_.check && from_digits(form, done.product) != expected) {
      throw MultiplierFailure(
          "`mul` differs from GMP",
          fmt::format("`mul` differs from GMP in both RTL and model\n  expected {}",
                      hex_text(expected)));
    }
    carries_->see(OpKind::mul, done.a, done.b, done.product, result_.bins);
  }

  Machine machine_;
  SimulationOptions options_;
  RtlLibrary library_;
  std::unique_ptr<CarryCoverage> carries_;
  std::optional<WaveRecorder> recorder_;
  std::unique_ptr<RtlMultiplier> multiplier_;

  CaseResult result_;
  sc_core::sc_time now_;
  Cycle ready_from_ = 0;
};

}  // namespace

std::unique_ptr<CaseRunner> make_multiplier_runner(const Machine& machine,
                                                   const SimulationOptions& options) {
  return std::make_unique<MultiplierRunner>(machine, options);
}

}  // namespace isovp
