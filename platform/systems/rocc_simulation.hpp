#pragma once

#include <functional>
#include <memory>

#include "platform/hosts/riscv/rocc_front_end.hpp"
#include "platform/soc/elf_file.hpp"
#include "platform/systems/hosted_simulation.hpp"

namespace isovp {

/// A host with the accelerator on its RoCC port. `routine_cycles` has the entries that ran.
class RoccSimulation : public HostedSimulation {
 public:
  /// The observer must outlive the simulation.
  virtual void attach(Observer& observer) = 0;
  virtual void watch_tasks(RoccFrontEnd::TaskWatcher watcher) = 0;
};

/// Throws InputError if the options, or the program, do not suit the machine and its ROM.
std::unique_ptr<RoccSimulation> make_rocc_simulation(const StoredImage& rom, ElfFile program,
                                                     const SimulationOptions& options);

}  // namespace isovp
