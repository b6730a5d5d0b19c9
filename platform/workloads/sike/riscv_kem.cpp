// The built-in SIKE programs of the two systems with a RISC-V host.

#include <algorithm>

#include <fmt/format.h>

#include "embedded/multiplier_programs.hpp"
#include "embedded/rocc_programs.hpp"
#include "models/reference/sike_derivation.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/systems/multiplier_soc.hpp"
#include "platform/workloads/sike/hosted_kem.hpp"

namespace isovp {
namespace {

ElfFile sike_program(const Machine& machine, const std::string& firmware) {
  const std::vector<std::string> names = {"paper", "software"};
  if (std::ranges::count(names, firmware) == 0) {
    if (names_a_file(firmware)) {
      ElfFile program(firmware, read_file(firmware));
      require_built_for(program, sike_parameters_for(machine.prime));
      return program;
    }
    throw InputError(fmt::format("the design {} has no firmware '{}'{}", machine.design.name,
                                 firmware, suggestion(firmware, names)));
  }
  const std::string name = fmt::format("sike_{}_{}.elf", firmware, machine.prime.name);
  for (const EmbeddedFile& file : multiplier_programs()) {
    if (file.name == name) return {name, file.text};
  }
  throw InputError(fmt::format(
      "the design {} runs SIKE in C, {}", machine.design.name,
      multiplier_programs().empty()
          ? "and this isovp was built without riscv64-unknown-elf-gcc"
          : "which is built for p434, p503, p610 and p751, not for " + machine.prime.name));
}

}  // namespace

std::unique_ptr<KemEngine> make_multiplier_kem(const Machine& machine, const std::string& firmware,
                                               const SimulationOptions& options) {
  require_hosted_options(machine.design, options);
  return std::make_unique<HostedKem>(machine, options, Footprint{},
                                     [machine, options, program = sike_program(machine, firmware)] {
                                       return make_multiplier_soc(machine, program, options);
                                     });
}

std::unique_ptr<KemEngine> make_rocc_kem(const StoredImage& rom, const SimulationOptions& options,
                                         const std::function<void(RoccSimulation&)>& on_made) {
  require_hosted_options(rom.machine.design, options);
  if (rocc_programs().empty()) {
    throw InputError(fmt::format(
        "the design {} runs SIKE in C, and this isovp was built without riscv64-unknown-elf-gcc",
        rom.machine.design.name));
  }
  return std::make_unique<HostedKem>(rom.machine, options, footprint_of(rom.image), [=] {
    const EmbeddedFile& file = rocc_programs().front();
    auto simulation = make_rocc_simulation(rom, {std::string(file.name), file.text}, options);
    if (on_made) on_made(*simulation);
    return simulation;
  });
}

}  // namespace isovp
