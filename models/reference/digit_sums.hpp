#pragma once

#include <algorithm>
#include <optional>

#include "models/types/value.hpp"

namespace isovp {

/// Checks a sum of radix-R words as one does on paper, which is much quicker than evaluating them.
class DigitSums {
 public:
  explicit DigitSums(const Representation& form) : form_(form), top_radix_(form.top_radix()) {}

  /// The k of a + b = sum + k·p, if the digits show it and that all three are below p. Otherwise
  /// nothing, and the sum may still be right.
  [[nodiscard]] std::optional<bool> wraps(const Value& a, const Value& b, const Value& sum) const {
    if (form_.form != Form::radix) return std::nullopt;
    if (form_.digit_bits < limb_bits) {
      return wraps<Limb>(a, b, sum, [](const Value& value, unsigned i) { return value.limbs[i]; });
    }
    return wraps<Digit>(a, b, sum,
                        [&](const Value& value, unsigned i) { return form_.digit(value, i); });
  }

 private:
  /// The top digit's carry is worth p + 1, so it also enters the lowest digit.
  template <typename Number>
  std::optional<bool> wraps(const Value& a, const Value& b, const Value& sum, auto digit) const {
    const auto carry_of = [&](unsigned i) { return digit(a, i) + digit(b, i) > digit(sum, i); };
    // It does not branch, as no predictor could tell the carries.
    const auto errors_of = [&](unsigned i, bool carry_in, Number radix, Number bound) {
      const Number carried = radix & -Number{carry_of(i)};
      return ((digit(a, i) + digit(b, i) + carry_in) ^ (digit(sum, i) + carried)) |
             Number{std::max({digit(a, i), digit(b, i), digit(sum, i)}) >= bound};
    };
    const unsigned top = form_.digits - 1;
    const auto radix = static_cast<Number>(form_.radix);
    const auto top_radix = static_cast<Number>(top_radix_);
    bool carry = carry_of(top);
    Number errors = 0;
    for (unsigned i = 0; i < top; ++i) {
      errors |= errors_of(i, carry, radix, radix);
      carry = carry_of(i);
    }
    // Only with the largest top digit can a word be p.
    errors |= errors_of(top, carry, top_radix, top_radix - 1);
    return errors == 0 ? std::optional{carry_of(top)} : std::nullopt;
  }

  Representation form_;
  Digit top_radix_;
};

}  // namespace isovp
