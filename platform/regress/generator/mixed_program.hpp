#pragma once

#include "platform/regress/generator/random_choices.hpp"
#include "platform/regress/plan.hpp"

namespace isovp {

/// A legal program of all kinds of words, and a host that makes life hard for it.
Plan mixed_program(const Machine& machine, RandomChoices& random);

}  // namespace isovp
