#pragma once

#include "models/arith/wide.hpp"

namespace isovp {

/// The types are as narrow as the caller knows the numbers to be, since g++ is slow with a Digit.
template <typename Quotient = Digit, typename Remainder = Digit>
struct Division {
  Quotient quotient;
  Remainder remainder;
};

/// Improved Barrett reduction: exact division of inputs below 2^input_bits by a fixed modulus.
///
/// The modulus is 2^x times an odd part. The input's low x bits bypass the subtraction, which is
/// therefore only as wide as twice the odd part.
class Barrett {
 public:
  /// The modulus has 2 to 126 bits, and estimate_bits() must be below 128.
  constexpr Barrett(Digit modulus, unsigned input_bits)
      : dropped_bits_(bit_length(modulus) - 2),
        estimate_bits_(estimate_bits(modulus, input_bits)),
        bypass_bits_(trailing_zeros(modulus)),
        rest_bits_(bit_length(modulus) - bypass_bits_ + 1),
        odd_part_(modulus >> bypass_bits_),
        reciprocal_(power_of_two_over(input_bits + 1, modulus)) {}

  /// The binary places of the quotient's estimate. Both its factors fit in as many bits.
  static constexpr unsigned estimate_bits(Digit modulus, unsigned input_bits) {
    return input_bits - bit_length(modulus) + 3;
  }

  template <typename Result = Division<>>
  [[nodiscard]] constexpr Result divide(const Wide& input) const {
    const Digit quotient = estimate(input.bits_from(dropped_bits_));
    return rest_bits_ < limb_bits ? correct<Result, Limb>(input, quotient)
                                  : correct<Result, Digit>(input, quotient);
  }

 private:
  /// The quotient, or one less.
  [[nodiscard]] constexpr Digit estimate(Digit leading) const {
    if (2 * estimate_bits_ <= limb_bits)
      return low_limb(leading) * low_limb(reciprocal_) >> estimate_bits_;
    if (estimate_bits_ >= limb_bits && 2 * estimate_bits_ <= 3 * limb_bits)
      return middle_limbs_of_product(leading, reciprocal_) >> (estimate_bits_ - limb_bits);
    return wide_product(leading, reciprocal_).bits_from(estimate_bits_);
  }

  /// Finds the remainder, in a `Rest` of more than rest_bits_, and mends a short quotient.
  template <typename Result, typename Rest>
  [[nodiscard]] constexpr Result correct(const Wide& input, Digit quotient) const {
    using Quotient = decltype(Result::quotient);
    using Remainder = decltype(Result::remainder);
    const auto odd_part = static_cast<Rest>(odd_part_);
    const Rest rest = low_bits(
        static_cast<Rest>(input.bits_from(bypass_bits_)) - static_cast<Rest>(quotient) * odd_part,
        rest_bits_);
    const Limb missing = is_below(odd_part - 1, rest);
    return {.quotient = static_cast<Quotient>(quotient) + missing,
            .remainder = static_cast<Remainder>(rest - missing * odd_part) << bypass_bits_ |
                         low_bits(static_cast<Remainder>(input.low), bypass_bits_)};
  }

  /// floor(2^exponent / divisor), by long division.
  static constexpr Digit power_of_two_over(unsigned exponent, Digit divisor) {
    Division<> result{.quotient = 0, .remainder = 1};
    for (unsigned bit = 0; bit < exponent; ++bit) {
      result.quotient = 2 * result.quotient + 2 * result.remainder / divisor;
      result.remainder = 2 * result.remainder % divisor;
    }
    return result.quotient;
  }

  unsigned dropped_bits_;
  unsigned estimate_bits_;
  unsigned bypass_bits_;
  unsigned rest_bits_;
  Digit odd_part_;
  Digit reciprocal_;
};

}  // namespace isovp
