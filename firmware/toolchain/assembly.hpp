#pragma once

#include <string>

#include "models/isa/image.hpp"
#include "models/types/machine.hpp"

namespace isovp {

/// Reads hand-scheduled code, as docs/assembly.md describes it. It checks what fits a word, and
/// leaves the timing to the author. Throws InputError.
Image assemble(const Source& source, const Machine& machine);

/// Text that assembles to the same words, constants and entries.
std::string disassemble(const Image& image, const Machine& machine);

}  // namespace isovp
