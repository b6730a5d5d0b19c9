#include "platform/simulation/rocc_bench.hpp"

#include <utility>

#include "platform/cosim/model_tracer.hpp"
#include "platform/simulation/model_level.hpp"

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
      accelerator_(make_model(machines.front(), options.level, clock_)),
      tracer_(make_tracer(*accelerator_, recorder_.get())),
      front_end_("front_end", *accelerator_, machines,
                 options.level == Level::cycle ? &clock_ : nullptr, listener),
      host_("host", Clock::period_of(host_mhz(machines.front().design)), options.host),
      // Lets the wave come to rest.
      thread_("thread", [this] { sc_core::wait(clock_.period.read()); }) {
  accelerator_->reset_n(reset_n_);
  accelerator_->irq(irq_);
  front_end_.irq(irq_);
  host_.attach(front_end_);
  host_.show_to_debugger(front_end_);
}

RoccBench::~RoccBench() = default;

HostResult RoccBench::run(Cycle max_cycles) {
  HostResult result;
  thread_.run([&] {
    if (!std::exchange(rom_is_loaded_, true)) front_end_.load_rom(image_.words);
    front_end_.set_limit(max_cycles);
    result = host_.run(front_end_.host_cycle(max_cycles));
  });
  return result;
}

void RoccBench::resume_waveforms_at(Cycle cycles) {
  if (tracer_) tracer_->resume_at(cycles);
}

void RoccBench::close_waveforms() {
  if (recorder_) recorder_->waveform().close();
}

}  // namespace isovp
