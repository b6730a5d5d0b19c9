#pragma once

#include <functional>
#include <memory>

#include "models/bus/accelerator.hpp"
#include "platform/cosim/rtl_options.hpp"
#include "platform/driver/driver.hpp"
#include "platform/fpga/board_options.hpp"
#include "platform/simulation/job_thread.hpp"
#include "platform/simulation/level.hpp"
#include "platform/soc/clock.hpp"
#include "traces/trace_options.hpp"

namespace isovp {

class BusHost;
class ModelTracer;
class RtlAccelerator;
class WaveRecorder;
struct HostOptions;

/// Throws InputError if the level cannot use this RTL or give these traces.
void require_level_for(Level level, const RtlOptions& rtl, const TraceOptions& trace);

/// An accelerator with its clock, reset and driver, which plain code can call into.
///
/// SystemC elaborates once: a process must make all its testbenches before it runs the first.
class Testbench final : public sc_core::sc_module {
 public:
  /// Throws InputError if the level cannot run this machine or give these traces.
  Testbench(const sc_core::sc_module_name& name, const Machine& machine, Level level,
            const RtlOptions& rtl = {}, const TraceOptions& trace = {},
            const BoardOptions& board = {});
  ~Testbench() override;

  /// Simulates until `job`, run in the host's thread, has returned. Its exceptions come out here.
  void run(const std::function<void(Driver&)>& job);

  /// Puts the accelerator on the bus of a RISC-V host, which a job can then run. The first call
  /// must come before the first job.
  BusHost& add_host(const HostOptions& options);

  /// For a job to call: holds the reset for two cycles.
  void reset();

  Accelerator& accelerator() { return *accelerator_; }
  Driver& driver() { return driver_; }
  /// The clock, for a job that stops it while the accelerator is idle. Null at a level without
  /// edges.
  Clock* wave() { return needs_wave_ ? &clock_ : nullptr; }
  /// Null at the levels without RTL.
  RtlAccelerator* rtl() { return rtl_; }
  /// After the clock has stood still: the next run begins after so many cycles, as --trace-window
  /// counts them.
  void resume_waveforms_at(Cycle cycles);
  /// Completes the waveforms, after the last job. Throws InputError if one could not be written.
  void close_waveforms();
  [[nodiscard]] sc_core::sc_time period() const { return clock_.period.read(); }

 private:
  /// The parts whose construction can fail. They are made first, since SystemC cannot recover from
  /// an exception in a module's constructor.
  struct Parts;
  Testbench(const sc_core::sc_module_name& name, const Machine& machine, Parts parts);

  std::unique_ptr<Accelerator> make_accelerator(const Machine& machine, const Parts& parts);
  void before_end_of_elaboration() override;

  Clock clock_;
  sc_core::sc_signal<bool> reset_n_{"reset_n"};
  sc_core::sc_signal<bool> irq_{"irq"};
  bool needs_wave_;
  std::unique_ptr<WaveRecorder> recorder_;
  RtlAccelerator* rtl_ = nullptr;
  std::unique_ptr<ModelTracer> tracer_;
  std::unique_ptr<Accelerator> accelerator_;
  Driver driver_;
  std::unique_ptr<BusHost> host_;
  JobThread thread_;
};

}  // namespace isovp
