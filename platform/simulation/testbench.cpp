#include "platform/simulation/testbench.hpp"

#include <utility>

#include "models/cycle/cycle_accelerator.hpp"
#include "models/tlm/tlm_accelerator.hpp"

namespace isovp {

Testbench::Testbench(const sc_core::sc_module_name& name, const Machine& machine, Level level)
    : sc_module(name),
      clock_("clock", machine.design.clock_mhz),
      needs_wave_(level != Level::tlm),
      accelerator_(make_accelerator(machine, level)),
      driver_("driver", accelerator_->machine()) {
  accelerator_->reset_n(reset_n_);
  accelerator_->irq(irq_);
  driver_.irq(irq_);
  driver_.socket.bind(accelerator_->socket);
  SC_THREAD(host_thread);
}

std::unique_ptr<Accelerator> Testbench::make_accelerator(const Machine& machine, Level level) {
  if (level == Level::tlm) {
    auto model = std::make_unique<TlmAccelerator>("accelerator", machine);
    model->clock_period(clock_.period);
    return model;
  }
  auto model = std::make_unique<CycleAccelerator>("accelerator", machine);
  model->clk(clock_.wave);
  return model;
}

void Testbench::run(const std::function<void(Driver&)>& job) {
  job_ = &job;
  if (sc_core::sc_start_of_simulation_invoked()) job_given_.notify(sc_core::SC_ZERO_TIME);
  sc_core::sc_start();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Testbench::reset() {
  reset_n_.write(false);
  sc_core::wait(2 * period());
  reset_n_.write(true);
  sc_core::wait(period());
}

void Testbench::host_thread() {
  for (;;) {
    while (job_ == nullptr) wait(job_given_);
    if (needs_wave_) {
      clock_.start();
      wait(clock_.wave.posedge_event());
    }
    if (!reset_n_.read()) reset();
    try {
      (*job_)(driver_);
    } catch (...) {
      failure_ = std::current_exception();
    }
    job_ = nullptr;
    clock_.stop();
    // Lets the wave come to rest.
    wait(period());
    sc_core::sc_pause();
  }
}

}  // namespace isovp
