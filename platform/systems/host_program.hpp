#pragma once

#include <string>

#include "platform/systems/hosted_simulation.hpp"

namespace isovp {

/// Whether a file is an ELF file, by its name or its first bytes.
bool is_host_program(const std::string& path);

/// For a profile. Either may be absent.
struct HostWatch {
  Observer* accelerator = nullptr;  ///< Where there is a ROM.
  HostWatcher host{};               ///< A Cortex-M4 gives one step for each function.
};

/// Runs an ELF file on the processor of any kind of system. An accelerator without a host gets a
/// RISC-V core, with itself on the bus. A system that runs no microcode needs no image in `rom`.
///
/// Throws InputError, CheckError and MachineError; the program's own exit code is a result.
HostedRun run_host_program(const std::string& path, const StoredImage& rom,
                           const SimulationOptions& options, const HostWatch& watch = {});

}  // namespace isovp
