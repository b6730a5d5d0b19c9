#pragma once

#include "platform/regress/generator/random_choices.hpp"
#include "platform/regress/plan.hpp"

namespace isovp {

// Tests of the ports that a RISC-V core drives. They load no program.

/// Requests of every kind and size for a RoCC front end, each with a look at what it has done.
Plan rocc_drill(const Machine& machine, RandomChoices& random);

/// Products on a lone multiplier, with accesses that meet them at every time.
Plan multiplier_drill(const Machine& machine, RandomChoices& random);

}  // namespace isovp
