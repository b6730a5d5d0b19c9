#pragma once

#include <vector>

#include "models/design/machine.hpp"
#include "models/isa/places.hpp"
#include "platform/regress/generator/random_choices.hpp"
#include "platform/regress/host_script.hpp"

namespace isovp {

/// The memory that a program uses. Its last two ROM words are free in any case.
struct ProgramFootprint {
  std::vector<RamAddress> words;  ///< Worth reading back.
  RamAddress spare_word = 0;      ///< Free to overwrite.
  ByteRange window;               ///< It may wrap round the buffer's end.
};

/// A host that runs the program among good and bad accesses, faults, limits and resets.
HostScript random_host_script(const Machine& machine, const ProgramFootprint& footprint,
                              RandomChoices& random);

}  // namespace isovp
