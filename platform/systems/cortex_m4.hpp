#pragma once

#include <functional>
#include <string>

#include "platform/systems/hosted_simulation.hpp"

namespace isovp {

/// Whether isovp-cortex-m4 has been built, and is in its place.
bool can_run_cortex_m4();

/// Starts isovp-cortex-m4 for each run of one program. --inject counts through all of them.
class CortexM4 {
 public:
  /// An empty `elf` is the built-in SIKE. Throws InputError.
  CortexM4(Machine machine, SimulationOptions options, std::string elf);

  /// Runs from reset to the breakpoint instruction, and counts the cycles of the function `timed`,
  /// or of all. Errors begin with `activity`.
  HostedRun run(const std::string& activity, const std::string& timed = "", const Bytes& input = {},
                const std::function<void(Cycle)>& on_progress = {});

  void require_injection_done() const;

  /// Gets one step for each function, after a run.
  HostWatcher watcher;

 private:
  Machine machine_;
  SimulationOptions options_;
  std::string elf_;
  std::uint64_t field_operations_ = 0;
  bool has_run_ = false;
};

/// Runs an ELF file once, without input.
HostedRun run_on_cortex_m4(const std::string& path, const Machine& machine,
                           const SimulationOptions& options, const HostWatcher& watcher = {});

}  // namespace isovp
