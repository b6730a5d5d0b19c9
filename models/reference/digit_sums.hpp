#pragma once

#include <algorithm>
#include <optional>

#include "models/types/value.hpp"

namespace isovp {

/// Checks a sum of radix-R words as one does on paper, which is much quicker than evaluating them.
class DigitSums {
 public:
  explicit DigitSums(const Representation& form) : form_(form), top_radix_(form.top_radix()) {}

  /// Whether it is a radix-R word with every digit below its radix, and is clearly below p.
  [[nodiscard]] bool is_plain(const Value& word) const {
    if (form_.form != Form::radix) return false;
    return is_narrow() ? is_plain_as<Limb>(word) : is_plain_as<Digit>(word);
  }

  /// Of three plain words, the k of a + b = sum + k·p. Nothing if there is none.
  [[nodiscard]] std::optional<bool> wraps(const Value& a, const Value& b, const Value& sum) const {
    return is_narrow() ? wraps_as<Limb>(a, b, sum) : wraps_as<Digit>(a, b, sum);
  }

 private:
  /// Whether a limb holds the sum of two digits.
  [[nodiscard]] bool is_narrow() const { return form_.digit_bits < limb_bits; }

  template <typename Number>
  [[nodiscard]] Number digit(const Value& word, unsigned index) const {
    if constexpr (sizeof(Number) == sizeof(Limb)) return word.limbs[index];
    return static_cast<Number>(form_.digit(word, index));
  }

  template <typename Number>
  [[nodiscard]] bool is_plain_as(const Value& word) const {
    const unsigned top = form_.digits - 1;
    Number largest = 0;
    for (unsigned i = 0; i < top; ++i) largest = std::max(largest, digit<Number>(word, i));
    // Only with the largest top digit can a word be p.
    return largest < form_.radix && digit<Number>(word, top) < top_radix_ - 1;
  }

  template <typename Number>
  [[nodiscard]] std::optional<bool> wraps_as(const Value& a, const Value& b,
                                             const Value& sum) const {
    const auto added = [&](unsigned i) { return digit<Number>(a, i) + digit<Number>(b, i); };
    const unsigned top = form_.digits - 1;
    // The top digit's carry is worth p + 1, so it also enters the lowest digit.
    const bool wraps = added(top) > digit<Number>(sum, top);
    Number carry = wraps;
    Number errors = 0;
    // It does not branch, as no predictor could tell the carries.
    for (unsigned i = 0; i < top; ++i) {
      const Number excess = added(i) + carry - digit<Number>(sum, i);
      carry = excess != 0;
      errors |= (excess ^ static_cast<Number>(form_.radix)) & -carry;
    }
    errors |= (added(top) + carry - digit<Number>(sum, top)) ^
              (static_cast<Number>(top_radix_) & -Number{wraps});
    return errors == 0 ? std::optional{wraps} : std::nullopt;
  }

  Representation form_;
  Digit top_radix_;
};

}  // namespace isovp
