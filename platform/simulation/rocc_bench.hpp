#pragma once

#include <memory>
#include <vector>

#include "platform/simulation/job_thread.hpp"
#include "platform/simulation/simulation.hpp"
#include "platform/soc/riscv/host_system.hpp"
#include "platform/soc/riscv/rocc_front_end.hpp"

namespace isovp {

class ModelTracer;
class WaveRecorder;

/// A host, a RoCC front end and an accelerator at the level tlm or cycle, which plain code can run.
///
/// SystemC elaborates once: a process must make all its benches before it runs the first.
class RoccBench final : public sc_core::sc_module {
 public:
  /// `machines` are the accelerator's configurations. Image and listener must outlive the bench.
  RoccBench(const sc_core::sc_module_name& name, const std::vector<Machine>& machines,
            const Image& image, const SimulationOptions& options, RoccListener& listener);
  ~RoccBench() override;

  /// Simulates until the program exits. Its exceptions come out here.
  HostResult run(Cycle max_cycles);

  HostSystem& host() { return host_; }
  Accelerator& accelerator() { return *accelerator_; }
  [[nodiscard]] const RoccFrontEnd& front_end() const { return front_end_; }

  /// The next routine begins after so many cycles, as a trace window counts them.
  void resume_waveforms_at(Cycle cycles);
  /// Throws InputError if one could not be written.
  void close_waveforms();

 private:
  const Image& image_;
  Clock clock_;
  sc_core::sc_signal<bool> reset_n_{"reset_n", true};
  sc_core::sc_signal<bool> irq_{"irq"};
  std::unique_ptr<WaveRecorder> recorder_;
  std::unique_ptr<RegisterTarget> accelerator_;
  std::unique_ptr<ModelTracer> tracer_;
  RoccFrontEnd front_end_;
  HostSystem host_;
  JobThread thread_;
  bool rom_is_loaded_ = false;
};

}  // namespace isovp
