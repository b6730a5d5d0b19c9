#pragma once

#include "models/isa/prime.hpp"
#include "models/types/machine.hpp"

namespace isovp {

/// Derives the number representation, the units and their timing.
Machine elaborate(const Design& design, const Prime& prime);

}  // namespace isovp
