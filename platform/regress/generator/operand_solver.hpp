#pragma once

#include <array>

#include <gmpxx.h>

#include "models/design/machine.hpp"
#include "platform/regress/generator/random_choices.hpp"

namespace isovp {

struct SolvedOperand {
  mpz_class element;
  /// It must be the element's other word: in radix-R digits with digit 0 at the radix, and in Su
  /// and Bai's form not below p.
  bool is_lazy = false;
};

using SolvedPair = std::array<SolvedOperand, 2>;

/// Operands A and B for which `kind` meets rare conditions in several digits at once: carries that
/// pass or just fail to, corrections at their limits, and values one bit away from those. It first
/// draws what the unit is to see inside, and then solves for the operands.
SolvedPair solve_operands(const Representation& form, OpKind kind, RandomChoices& random);

}  // namespace isovp
