#include "platform/simulation/testbench.hpp"

#include <utility>

#include "models/cycle/cycle_accelerator.hpp"
#include "models/support/error.hpp"
#include "models/tlm/tlm_accelerator.hpp"
#include "platform/cosim/model_tracer.hpp"
#include "platform/cosim/rtl_accelerator.hpp"
#include "platform/fpga/board_accelerator.hpp"
#include "platform/simulation/bus_host.hpp"

namespace isovp {

void require_level_for(Level level, const RtlOptions& rtl, const TraceOptions& trace) {
  if (!rtl.directory.empty() && !runs_rtl(level))
    throw InputError("--rtl needs --level rtl or --level cosim");
  if (trace.wants_waveform() && level == Level::tlm)
    throw InputError("the tlm level has no clock and so no waveform; use --level cycle");
}

struct Testbench::Parts {
  Parts(const Machine& machine, Level chosen, const RtlOptions& rtl, const TraceOptions& trace,
        const BoardOptions& connection)
      : level(chosen), rtl_options(rtl) {
    require_level_for(level, rtl, trace);
    if (level == Level::board) {
      if (!trace.files.empty())
        throw InputError("--trace cannot see into a board; use --level rtl");
      board = std::make_shared<Board>(machine, connection);
    }
    if (runs_rtl(level)) {
      library.emplace(machine, RtlBuild{rtl.directory, trace.wants_waveform(), rtl.coverage});
    }
    if (trace.wants_waveform()) {
      recorder = std::make_unique<WaveRecorder>(trace, machine.design.clock_mhz);
    }
  }

  Level level;
  RtlOptions rtl_options;
  std::optional<RtlLibrary> library;
  std::shared_ptr<Board> board;
  std::unique_ptr<WaveRecorder> recorder;
};

Testbench::Testbench(const sc_core::sc_module_name& name, const Machine& machine, Level level,
                     const RtlOptions& rtl, const TraceOptions& trace, const BoardOptions& board)
    : Testbench(name, machine, Parts(machine, level, rtl, trace, board)) {}

Testbench::Testbench(const sc_core::sc_module_name& name, const Machine& machine, Parts parts)
    : sc_module(name),
      clock_("clock", machine.design.clock_mhz,
             runs_rtl(parts.level) || parts.recorder ? Clock::Edges::both : Clock::Edges::rising),
      needs_wave_(parts.level != Level::tlm && parts.level != Level::board),
      recorder_(std::move(parts.recorder)),
      accelerator_(make_accelerator(machine, parts)),
      driver_("driver", accelerator_->machine()),
      thread_("thread", [this] {
        clock_.stop();
        sc_core::wait(period());  // Lets the wave come to rest.
      }) {
  accelerator_->reset_n(reset_n_);
  accelerator_->irq(irq_);
  driver_.irq(irq_);
}

Testbench::~Testbench() = default;

std::unique_ptr<Accelerator> Testbench::make_accelerator(const Machine& machine,
                                                         const Parts& parts) {
  if (runs_rtl(parts.level)) {
    using enum RtlAccelerator::Company;
    auto model = std::make_unique<RtlAccelerator>(
        "accelerator", machine, *parts.library, parts.rtl_options,
        parts.level == Level::cosim ? lockstep : alone, recorder_.get());
    model->clk(clock_.wave);
    rtl_ = model.get();
    return model;
  }
  if (parts.level == Level::board) {
    auto model = std::make_unique<BoardAccelerator>("accelerator", machine, parts.board);
    model->clock_period(clock_.period);
    return model;
  }
  if (parts.level == Level::tlm) {
    auto model = std::make_unique<TlmAccelerator>("accelerator", machine);
    model->clock_period(clock_.period);
    return model;
  }
  auto model = std::make_unique<CycleAccelerator>("accelerator", machine);
  model->clk(clock_.wave);
  if (recorder_) tracer_ = std::make_unique<ModelTracer>("tracer", *model, *recorder_);
  return model;
}

BusHost& Testbench::add_host(const HostOptions& options) {
  if (host_) return *host_;
  host_ = std::make_unique<BusHost>(sc_core::sc_gen_unique_name("soc"), *accelerator_, driver_,
                                    irq_, options);
  if (needs_wave_) host_->gate(clock_);
  return *host_;
}

void Testbench::before_end_of_elaboration() {
  if (host_) return driver_.socket.bind(host_->side_socket);
  driver_.socket.bind(accelerator_->socket);
}

void Testbench::resume_waveforms_at(Cycle cycles) {
  if (tracer_) tracer_->resume_at(cycles);
  if (rtl_ != nullptr) rtl_->core().resume_at(cycles);
}

void Testbench::close_waveforms() {
  if (recorder_) recorder_->waveform().close();
}

void Testbench::run(const std::function<void(Driver&)>& job) {
  thread_.run([&] {
    if (needs_wave_) {
      clock_.start();
      sc_core::wait(clock_.wave.posedge_event());
    }
    if (!reset_n_.read()) reset();
    job(driver_);
  });
}

void Testbench::reset() {
  reset_n_.write(false);
  sc_core::wait(2 * period());
  reset_n_.write(true);
  sc_core::wait(period());
}

}  // namespace isovp
