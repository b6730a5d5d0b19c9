#pragma once

#include <string>

#include "platform/simulation/hosts/hosted_simulation.hpp"

namespace isovp {

struct HostProgramResult {
  Machine machine;
  Footprint footprint;
  HostedRun run;
};

/// Whether a file is an ELF file, by its name or its first bytes.
bool is_host_program(const std::string& path);

/// Runs an ELF file on the design's RISC-V host. A design without a host gets one, with the
/// accelerator on its bus.
///
/// Throws InputError, CheckError and MachineError; the program's own exit code is a result.
HostProgramResult run_host_program(const std::string& path, const MachineChoice& choice,
                                   const std::string& firmware, const SimulationOptions& options);

}  // namespace isovp
