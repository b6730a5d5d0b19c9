#include "platform/simulation/rocc_bench.hpp"

#include <utility>

#include "models/cycle/cycle_accelerator.hpp"
#include "models/tlm/tlm_accelerator.hpp"
#include "platform/cosim/model_tracer.hpp"

namespace isovp {

RoccBench::RoccBench(const sc_core::sc_module_name& name, const std::vector<Machine>& machines,
                     const Image& image, const SimulationOptions& options, RoccListener& listener)
    : sc_module(name),
      image_(image),
      clock_("clock", machines.front().design.clock_mhz,
             options.trace.wants_waveform() ? Clock::Edges::both : Clock::Edges::rising),
      recorder_(
          options.trace.wants_waveform()
              ? std::make_unique<WaveRecorder>(options.trace, machines.front().design.clock_mhz)
              : nullptr),
      accelerator_(make_accelerator(machines.front(), options.level)),
      front_end_("front_end", *accelerator_, machines,
                 options.level == Level::cycle ? &clock_ : nullptr, listener),
      host_("host", Clock::period_of(host_mhz(machines.front().design)), options.host) {
  accelerator_->reset_n(reset_n_);
  accelerator_->irq(irq_);
  front_end_.irq(irq_);
  host_.attach(front_end_);
  host_.show_to_debugger(front_end_);
  SC_THREAD(host_thread);
}

RoccBench::~RoccBench() = default;

std::unique_ptr<RegisterTarget> RoccBench::make_accelerator(const Machine& machine, Level level) {
  if (level == Level::tlm) {
    auto model = std::make_unique<TlmAccelerator>("accelerator", machine);
    model->clock_period(clock_.period);
    return model;
  }
  auto model = std::make_unique<CycleAccelerator>("accelerator", machine);
  model->clk(clock_.wave);
  if (recorder_) tracer_ = std::make_unique<ModelTracer>("tracer", *model, *recorder_);
  return model;
}

HostResult RoccBench::run(Cycle max_cycles) {
  wanted_limit_ = max_cycles;
  if (sc_core::sc_start_of_simulation_invoked()) run_wanted_.notify(sc_core::SC_ZERO_TIME);
  sc_core::sc_start();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return result_;
}

void RoccBench::host_thread() {
  front_end_.load_rom(image_.words);
  for (;;) {
    while (!wanted_limit_) wait(run_wanted_);
    const Cycle limit = *std::exchange(wanted_limit_, std::nullopt);
    try {
      front_end_.set_limit(limit);
      result_ = host_.run(front_end_.host_cycle(limit));
    } catch (...) {
      failure_ = std::current_exception();
    }
    // Lets the wave come to rest.
    wait(clock_.period.read());
    sc_core::sc_pause();
  }
}

void RoccBench::resume_waveforms_at(Cycle cycles) {
  if (tracer_) tracer_->resume_at(cycles);
}

void RoccBench::close_waveforms() {
  if (recorder_) recorder_->waveform().close();
}

}  // namespace isovp
