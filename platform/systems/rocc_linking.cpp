#include "platform/systems/rocc_linking.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "firmware/host/cgrha/sike_set.h"
#include "firmware/toolchain/headers/rom_symbols.hpp"
#include "models/design/prime.hpp"
#include "models/reference/sike_derivation.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

template <typename T>
void fill_variable(const ElfFile& program, const ElfSymbol& variable, HostMemory& memory,
                   const std::vector<T>& content) {
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(content.data()),
                        content.size() * sizeof(T));
  if (bytes.size() > variable.size) {
    throw InputError(fmt::format("{}: {} has {}, and the ROM needs {}", program.name(),
                                 variable.name, counted(variable.size, "byte"), bytes.size()));
  }
  try {
    memory.write(variable.address, bytes);
  } catch (const MachineError& error) {
    throw InputError(fmt::format("{}: {}: {}", program.name(), variable.name, error.what()));
  }
}

cgrha_integer host_integer(const mpz_class& number) {
  cgrha_integer integer{};
  for (mp_size_t i = 0; i < std::ssize(integer.limbs); ++i)
    integer.limbs[i] = mpz_getlimbn(number.get_mpz_t(), i);
  return integer;
}

sike_set host_set(const SikeParameters& sike) {
  if (std::max({sike.key2_bytes(), sike.key3_bytes(), sike.message_bytes,
                sike.shared_secret_bytes}) > SIKE_MOST_KEY_BYTES) {
    throw InputError(fmt::format("the host's SIKE takes keys of {} bytes at most, too few for {}",
                                 SIKE_MOST_KEY_BYTES, sike.name));
  }
  sike_set set{.prime_bits = bits_of(sike.p),
               .e2 = sike.e2,
               .e3 = sike.e3,
               .key2_bits = sike.key2_bits,
               .key3_bits = sike.key3_bits,
               .fp_bytes = sike.fp_bytes,
               .message_bytes = sike.message_bytes,
               .secret_bytes = sike.shared_secret_bytes,
               .prime = host_integer(sike.p),
               .basis2 = {},
               .basis3 = {}};
  const auto copy = [](const Basis& basis, cgrha_integer* next) {
    for (const auto& [re, im] : basis) {
      *next++ = host_integer(re);
      *next++ = host_integer(im);
    }
  };
  copy(sike.basis2, set.basis2);
  copy(sike.basis3, set.basis3);
  return set;
}

std::vector<sike_set> host_sets(const std::vector<Machine>& machines) {
  std::vector<sike_set> sets = {host_set(sike_parameters_for(machines.front().prime))};
  for (const SikeParameters& sike : sike_parameter_sets()) {
    if (std::ranges::count(std::span(machines).subspan(1), sike.p,
                           [](const Machine& machine) { return machine.prime.value; }) != 0)
      sets.push_back(host_set(sike));
  }
  return sets;
}

}  // namespace

void link_to_rom(const ElfFile& program, HostMemory& memory, const std::vector<Machine>& machines,
                 const Image& image) {
  const std::vector<RomSymbol> symbols = rom_symbols(machines.front(), image);
  for (const ElfSymbol& variable : program.symbols()) {
    if (variable.name == "cgrha_expected_rom" &&
        variable.address != rom_checksum(machines.front(), image)) {
      throw InputError(fmt::format(
          "{} was compiled with the header of another ROM; give the same microcode as --firmware, "
          "and the same design and prime as to `asm --header`",
          program.name()));
    }
    for (const std::string_view prefix : {"cgrha_rom_", "cgrha_optional_"}) {
      if (!variable.name.starts_with(prefix)) continue;
      const std::string name = variable.name.substr(prefix.size());
      const auto symbol = std::ranges::find(symbols, name, &RomSymbol::name);
      if (symbol != symbols.end()) {
        fill_variable(program, variable, memory, symbol->content);
      } else if (prefix == "cgrha_rom_") {
        throw InputError(fmt::format(
            "{} needs '{}' in the ROM, which the firmware lacks; rocc.uc has what SIKE needs",
            program.name(), name));
      }
    }
  }
  if (const ElfSymbol* sets = program.find("cgrha_sike_sets"))
    fill_variable(program, *sets, memory, host_sets(machines));
}

}  // namespace isovp
