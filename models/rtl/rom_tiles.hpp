#pragma once

#include <algorithm>

#include "models/design/machine.hpp"

namespace isovp {

/// How isovp_program_rom cuts its memory into arrays, since Vivado limits one to a million bits.
/// A tile is as deep as a block RAM can be, so that only a deeper ROM needs a multiplexer.
struct RomTiles {
  explicit RomTiles(const Machine& machine)
      : words(std::min(machine.design.rom_words, 32'768U)),
        bits(words > 16'384 ? 16 : 32),
        columns((machine.word_bits + bits - 1) / bits) {}

  unsigned words;
  unsigned bits;
  unsigned columns;
};

}  // namespace isovp
