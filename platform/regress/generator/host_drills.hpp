#pragma once

#include "platform/regress/generator/random_choices.hpp"
#include "platform/regress/plan.hpp"

// Drills in which the host does the work. It writes its own ROM words, so they may stand anywhere,
// be illegal, or run for longer than LIMIT lets them.

namespace isovp {

/// Overlapping accesses with each bit of an address flipped, and with each pattern of strobes.
Plan bus_drill(const Machine& machine, RandomChoices& random);

/// Each bit of LIMIT, and of the counts of `wait`, `call` and `call_times`.
Plan count_drill(const Machine& machine, RandomChoices& random);

/// Calls and jumps all over the ROM, and words of random bits.
Plan rom_drill(const Machine& machine, RandomChoices& random);

/// The number register against operands that differ from it in one bit. It needs branches.
Plan number_drill(const Machine& machine, RandomChoices& random);

/// Runs words for shared ports that are a bit or two away from a legal one.
Plan transfer_word_drill(const Machine& machine, RandomChoices& random);

}  // namespace isovp
