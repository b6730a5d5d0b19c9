#include "models/isa/elaborate.hpp"

#include <fmt/format.h>

#include "models/design/datapath.hpp"
#include "models/design/multipliers.hpp"
#include "models/isa/encoding.hpp"
#include "models/support/error.hpp"

namespace isovp {
namespace {

/// The size of the ROM's window in the register map.
constexpr unsigned most_rom_bytes = 1 << 24;

}  // namespace

Machine elaborate(const Design& design, const Prime& prime) {
  if (!design.system().runs_microcode) {
    throw InputError(fmt::format(
        "the design {} has {}, and so no ROM or microcode; it serves kem, keygen, "
        "encaps, decaps, kat, sweep and bench, and run and profile with an ELF file",
        design.name, !design.system().has_accelerator ? "no accelerator" : "only a multiplier"));
  }
  Machine machine{design, prime, find_representation(design, prime)};
  build_datapath(machine);
  machine.word_bits = Encoding(machine).layout().bits;
  if (design.rom_words > most_rom_bytes / machine.rom_stride()) {
    throw InputError(fmt::format("rom.words is {}, and the bus has room for {} words of {} bits",
                                 design.rom_words, most_rom_bytes / machine.rom_stride(),
                                 machine.word_bits));
  }
  return machine;
}

Machine elaborate_hardware(const Design& design, const Prime& prime) {
  if (design.system().kind != SystemKind::lone_multiplier) return elaborate(design, prime);
  Design accelerator = design;
  accelerator.host_link = HostLink::none;
  accelerator.ram_words = accelerator.rom_words = 2;
  accelerator.mul.interval = design.mul.latency;
  Machine machine = elaborate(accelerator, prime);
  machine.design.host_link = design.host_link;
  return machine;
}

std::vector<Machine> configurations_of(const Machine& machine) {
  std::vector<Machine> machines = {machine};
  for (const auto& [name, digits] : machine.design.digits) {
    if (const Prime prime = parse_prime(name);
        machine.design.reconfigurable && prime.value != machine.prime.value)
      machines.push_back(elaborate(machine.design, prime));
  }
  return machines;
}

}  // namespace isovp
