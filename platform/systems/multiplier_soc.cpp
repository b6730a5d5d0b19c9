#include "platform/systems/multiplier_soc.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "firmware/host/riscv/memory_map.h"
#include "models/isa/elaborate.hpp"
#include "models/reference/integers.hpp"
#include "models/reference/residues.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/cosim/rtl_multiplier.hpp"
#include "platform/hosts/riscv/clock_ratio.hpp"
#include "platform/hosts/riscv/host_system.hpp"
#include "platform/simulation/job_thread.hpp"
#include "platform/systems/multiplier_traces.hpp"

namespace isovp {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

/// Every run begins and ends on an edge of the multiplier's clock, and no time passes between runs.
class MultiplierSoc final : public sc_core::sc_module, public HostedSimulation {
 public:
  MultiplierSoc(const sc_core::sc_module_name& name, Machine machine, ElfFile program,
                SimulationOptions options, const std::optional<RtlLibrary>& library)
      : sc_module(name),
        machine_(std::move(machine)),
        options_(std::move(options)),
        field_(machine_.representation),
        traces_(machine_, options_.trace),
        multiplier_(make_multiplier(library)),
        host_("host", machine_.design, options_.host) {
    multiplier_->inject_error(options_.inject);
    multiplier_->on_product = [this](const Multiplication& done) { on_product(done); };
    host_.map(ISOVP_ACCELERATOR, ISOVP_ACCELERATOR_BYTES, multiplier_->socket);
    host_.load(std::move(program));
    if (!traces_.tracks().is_wanted()) return;
    watchers_.emplace_back([this](HostStep step) {
      step.stalled = 0;  // The multiplier's own track shows that.
      traces_.tracks().add(step);
    });
  }

  void watch_host(HostWatcher watcher) override { watchers_.push_back(std::move(watcher)); }
  HostSystem& host() override { return host_; }
  int prepare() override { return run_within(SimulationOptions{}.max_cycles).exit_code; }
  HostedRun run() override { return run_within(options_.max_cycles); }

  void finish() override {
    require_injection_within(options_.inject, products_);
    traces_.close();
  }

 private:
  std::unique_ptr<MultiplierTarget> make_multiplier(const std::optional<RtlLibrary>& library) {
    if (library) {
      return std::make_unique<RtlMultiplier>("multiplier", machine_, *library,
                                             options_.rtl.power_up, options_.level == Level::cosim,
                                             traces_.recorder());
    }
    if (options_.level == Level::tlm)
      return std::make_unique<TlmMultiplier>("multiplier", machine_);
    auto model = std::make_unique<CycleMultiplier>("multiplier", machine_);
    traces_.follow(*model);
    return model;
  }

  HostedRun run_within(Cycle limit) {
    if (!watchers_.empty())
      host_.watch([this](const HostStep& step, auto...) { on_instruction(step); });
    traces_.begin_run();
    result_ = {};
    thread_.run([&] { run_program(limit); });
    return result_;
  }

  void run_program(Cycle limit) {
    began_ = sc_time_stamp();
    const HostResult ran = host_.run(ClockRatio(machine_.design).to_host(limit));
    // A product that the program has left unread is checked too.
    sc_time rest;
    multiplier_->settle(rest);
    wait(rest);

    result_.exit_code = ran.exit_code;
    result_.cycles = cycle_at(sc_time_stamp() - began_);
    const Cycle busy = result_.operations[OpKind::mul] * machine_.design.mul.latency;
    result_.host = {ran.instructions, result_.cycles - busy};
  }

  [[nodiscard]] Cycle cycle_at(const sc_time& time) const {
    return time.value() / multiplier_->period().value();
  }

  void on_product(const Multiplication& done) {
    ++products_;
    ++result_.operations.by_kind[static_cast<unsigned>(OpKind::mul)];
    traces_.add(done);
    if (!options_.check) return;
    Residue a;
    Residue b;
    Residue product;
    if (!field_.read(done.a, a) || !field_.read(done.b, b))
      throw MachineError("an operand of the multiplier is not below p in " + describe(done));
    if (!field_.read(done.product, product) || !field_.is_product(a, b, product)) {
      field_.mul(a, b, product);
      throw CheckError(
          "`mul` differs from GMP in " + describe(done) +
          expected_and_actual(hex_text(field_.integer(product)),
                              hex_text(from_digits(machine_.representation, done.product))));
    }
    ++result_.operations.checked;
  }

  [[nodiscard]] std::string describe(const Multiplication& done) const {
    const Representation& form = machine_.representation;
    return fmt::format(
        "product {}, begun in cycle {} (design {}, {}, level {})\n  operand a    {}\n"
        "  operand b    {}",
        products_, done.cycle, machine_.design.name, machine_.prime.name, name_of(options_.level),
        hex_text(from_digits(form, done.a)), hex_text(from_digits(form, done.b)));
  }

  void on_instruction(HostStep step) {
    step.begin += cycle_at(began_);
    for (const HostWatcher& watcher : watchers_) watcher(step);
  }

  Machine machine_;
  SimulationOptions options_;
  Residues field_;
  MultiplierTraces traces_;
  std::unique_ptr<MultiplierTarget> multiplier_;
  HostSystem host_;
  std::vector<HostWatcher> watchers_;

  JobThread thread_{"thread", [this] { traces_.tracks().flush(); }};
  sc_time began_;
  HostedRun result_;
  std::uint64_t products_ = 0;  ///< Of all runs.
};

}  // namespace

std::unique_ptr<HostedSimulation> make_multiplier_soc(const Machine& machine, ElfFile program,
                                                      const SimulationOptions& options) {
  require_hosted_options(machine.design, options);
  std::optional<RtlLibrary> library;
  if (runs_rtl(options.level)) {
    library.emplace(elaborate_hardware(machine.design, machine.prime),
                    RtlBuild{options.rtl.directory, options.trace.wants_waveform()});
  }
  return std::make_unique<MultiplierSoc>(sc_core::sc_gen_unique_name("soc"), machine,
                                         std::move(program), options, library);
}

}  // namespace isovp
