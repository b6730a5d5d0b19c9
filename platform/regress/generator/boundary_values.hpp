#pragma once

#include <vector>

#include <gmpxx.h>

#include "models/types/value.hpp"
#include "platform/regress/generator/random_choices.hpp"

namespace isovp {

/// A number of `bits` bits with runs of segments that are 0, 1, all ones or those of p.
mpz_class segment_pattern(const mpz_class& p, unsigned bits, RandomChoices& random);

/// Field elements whose words in this form provoke long carries and every correction.
std::vector<mpz_class> boundary_values(const Representation& form, std::size_t count,
                                       RandomChoices& random);

}  // namespace isovp
