#pragma once

#include <vector>

#include "models/design/machine.hpp"
#include "models/design/prime.hpp"

namespace isovp {

/// Derives the number representation, the units and their timing.
Machine elaborate(const Design& design, const Prime& prime);

/// The same, also for a lone multiplier. That gets the smallest memories, which stand in where the
/// RTL's package and a saved test expect some.
Machine elaborate_hardware(const Design& design, const Prime& prime);

/// The machines that an accelerator can become: this one first, and if the design is
/// reconfigurable, one for each other prime in its [digits]. Throws InputError.
std::vector<Machine> configurations_of(const Machine& machine);

}  // namespace isovp
