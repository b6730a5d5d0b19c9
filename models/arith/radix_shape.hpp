#pragma once

#include <type_traits>

#include "models/arith/barrett.hpp"

namespace isovp {

/// Gamma: the bits that a raw coefficient needs beyond those of one product of digits.
constexpr unsigned guard_bits(const Representation& form) {
  return bit_length(Digit{form.digits - 1} * form.wrap_weight);
}

/// The input widths of the multiplier's first and second level of reduction.
constexpr unsigned first_level_bits(const Representation& form) {
  return 2 * form.digit_bits + guard_bits(form);
}
constexpr unsigned second_level_bits(const Representation& form) {
  return form.digit_bits + guard_bits(form) + 2;
}

/// One level of reduction. The top lane has a modulus of its own, and so its own constants.
struct ReductionLevel {
  constexpr ReductionLevel(const Representation& form, unsigned input_bits)
      : lower_lanes(form.radix, input_bits), top_lane(form.top_radix(), input_bits) {}

  Barrett lower_lanes;
  Barrett top_lane;
};

// A shape is a representation with its derived constants. The two kinds read alike, so the kernel
// is written once. `Lane` holds twice the radix, and `max_digits` sizes the kernel's arrays.

/// A shape that the compiler knows, so that it can unroll the lanes and fold the constants.
template <Representation Form>
struct FixedShape {
  using Lane = std::conditional_t<(Form.digit_bits < limb_bits), Limb, Digit>;
  static constexpr unsigned max_digits = Form.digits;

  static constexpr Representation form = Form;
  static constexpr Digit top_radix = Form.top_radix();
  static constexpr ReductionLevel first_level{Form, first_level_bits(Form)};
  static constexpr ReductionLevel second_level{Form, second_level_bits(Form)};
};

/// A shape for any representation.
struct RuntimeShape {
  using Lane = Digit;
  static constexpr unsigned max_digits = max_limbs;

  explicit RuntimeShape(const Representation& representation)
      : form(representation),
        top_radix(form.top_radix()),
        first_level(form, first_level_bits(form)),
        second_level(form, second_level_bits(form)) {}

  Representation form;
  Digit top_radix;
  ReductionLevel first_level;
  ReductionLevel second_level;
};

}  // namespace isovp
