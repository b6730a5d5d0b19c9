#pragma once

#include "models/reference/integers.hpp"

// The inner quantities of the units that the generator aims at and coverage counts.

namespace isovp {

/// The longest stretch of a Montgomery design's adder through which a carry ripples.
inline constexpr unsigned segment_bits = 32;

/// Whether a word may spell p.
inline bool has_two_zeros(const Representation& form) {
  return form.form == Form::radix || form.form == Form::ffm || form.form == Form::montgomery;
}

/// Of a radix-R word's digit k. The top digit has a smaller one.
inline Digit digit_radix(const Representation& form, unsigned k) {
  return k + 1 == form.digits ? form.top_radix() : form.radix;
}

inline mpz_class radix_of(const Representation& form, unsigned k) {
  return to_integer(digit_radix(form, k));
}

/// What the FFM multipliers divide by.
inline mpz_class root_of(const Representation& form) { return from_converted(form, form.root); }

/// Coefficient k of a radix-R product before any reduction, with the upper half wrapped round.
inline mpz_class raw_coefficient(const Representation& form, const Value& a, const Value& b,
                                 unsigned k) {
  mpz_class sum;
  for (unsigned i = 0; i < form.digits; ++i) {
    const unsigned j = (k + form.digits - i) % form.digits;
    sum += to_integer(form.digit(a, i)) * to_integer(form.digit(b, j)) *
           (i > k ? form.wrap_weight : 1);
  }
  return sum;
}

}  // namespace isovp
