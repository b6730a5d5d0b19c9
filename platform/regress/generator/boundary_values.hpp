#pragma once

#include <vector>

#include <gmpxx.h>

#include "models/types/value.hpp"
#include "platform/regress/generator/random_choices.hpp"

namespace isovp {

/// A number of `bits` bits with runs of segments that are 0, 1, all ones or those of p.
mpz_class segment_pattern(const mpz_class& p, unsigned bits, RandomChoices& random);

/// An element of Form::ffm whose digits are extreme, or one bit away from that.
mpz_class root_pattern(const Representation& form, RandomChoices& random);

/// Field elements whose words in this form provoke long carries and every correction.
std::vector<mpz_class> boundary_values(const Representation& form, std::size_t count,
                                       RandomChoices& random);

}  // namespace isovp
