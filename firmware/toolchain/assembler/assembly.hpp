#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/design/machine.hpp"
#include "models/isa/image.hpp"

namespace isovp {

inline const std::vector<std::string> assembly_directives = {
    "entry", "routine", "in", "out", "decode", "const", "name", "prime", "public"};
/// What a datapath word is made of, with `read` for the first lane.
inline const std::vector<std::string> datapath_mnemonics = {"read",    "write",  "start",
                                                            "abandon", "return", "nop"};

/// Reads hand-scheduled code, as docs/assembly.md describes it. It checks what fits a word, and
/// leaves the timing to the author. Throws InputError.
Image assemble(const Source& source, const Machine& machine);

/// The prime that a `.prime` directive names; nothing if there is none.
std::optional<Prime> prime_of_assembly(const Source& source);

/// One word as assembly, without its label.
std::string word_text(const Image& image, RomAddress pc, const Machine& machine);

/// Text that assembles to the same words, constants, entries and public memory.
std::string disassemble(const Image& image, const Machine& machine);

}  // namespace isovp
