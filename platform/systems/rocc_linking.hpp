#pragma once

#include <vector>

#include "models/design/machine.hpp"
#include "models/isa/image.hpp"
#include "platform/hosts/riscv/coprocessor.hpp"
#include "platform/soc/elf_file.hpp"

namespace isovp {

/// Fills in what a loaded program leaves to the loader: its variables cgrha_rom_NAME and
/// cgrha_optional_NAME from the image's symbols, and cgrha_sike_sets. `machines` are the
/// configurations. Throws InputError if the program was written for another ROM.
void link_to_rom(const ElfFile& program, HostMemory& memory, const std::vector<Machine>& machines,
                 const Image& image);

}  // namespace isovp
