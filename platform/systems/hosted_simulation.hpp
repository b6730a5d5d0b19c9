#pragma once

#include "models/isa/image_file.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp {

class HostSystem;

/// One run of a program. `cycles` are the accelerator's, from the core's reset to its exit.
struct HostedRun : RunResult {
  int exit_code = 0;
  Bytes output{};  ///< Only a Cortex-M4 has an output port.
};

/// A RISC-V host with a program in its memory, and the accelerator that it drives.
class HostedSimulation {
 public:
  virtual ~HostedSimulation() = default;

  /// Runs the program from reset. Throws CheckError and MachineError.
  virtual HostedRun run() = 0;
  /// The same before all other runs, for work that no limit or figure is to count. Returns the
  /// exit code.
  virtual int prepare() = 0;
  /// After the last run: completes the traces, and throws InputError if --inject was past the end.
  virtual void finish() = 0;

  /// Before the first run. It slows the core several times.
  virtual void watch_host(HostWatcher watcher) = 0;
  /// For the program and its memory.
  virtual HostSystem& host() = 0;
};

}  // namespace isovp
