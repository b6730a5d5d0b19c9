#pragma once

#include <bit>

#include "models/types/value.hpp"

namespace isovp {

inline constexpr unsigned digit_capacity = 2 * limb_bits;  ///< The bits of a Digit.

constexpr Limb low_limb(Digit number) { return static_cast<Limb>(number); }
constexpr Limb high_limb(Digit number) { return static_cast<Limb>(number >> limb_bits); }

constexpr unsigned bit_length(Digit number) {
  const Limb top = high_limb(number) != 0 ? high_limb(number) : low_limb(number);
  return (high_limb(number) != 0 ? 2 : 1) * limb_bits - std::countl_zero(top);
}

constexpr unsigned trailing_zeros(Digit number) {
  return low_limb(number) != 0 ? std::countr_zero(low_limb(number))
                               : limb_bits + std::countr_zero(high_limb(number));
}

/// `number` mod 2^count, for a count below 128.
constexpr Digit low_bits(Digit number, unsigned count) {
  return number & ((Digit{1} << count) - 1);
}

/// 1 if a < b, else 0. Digits must be below 2^127: the sign of their difference is used, since g++
/// turns a comparison of them into a branch that cannot be predicted.
constexpr Limb is_below(Limb a, Limb b) { return Limb{a < b}; }
constexpr Limb is_below(Digit a, Digit b) { return high_limb(a - b) >> (limb_bits - 1); }

/// An unsigned integer of 256 bits: room for a sum of products of digits.
struct Wide {
  Digit low = 0;
  Digit high = 0;

  /// The low 128 bits of this number shifted right by fewer than 128.
  [[nodiscard]] constexpr Digit bits_from(unsigned shift) const {
    return shift == 0 ? low : low >> shift | high << (digit_capacity - shift);
  }

  friend constexpr Wide operator+(const Wide& a, const Wide& b) {
    const Digit sum = a.low + b.low;
    return {.low = sum, .high = a.high + b.high + Limb{sum < a.low}};
  }
};

constexpr Wide wide_product(Digit a, Digit b) {
  const Digit bottom = Digit{low_limb(a)} * low_limb(b);
  const Digit left = Digit{high_limb(a)} * low_limb(b) + high_limb(bottom);
  const Digit right = Digit{low_limb(a)} * high_limb(b) + low_limb(left);
  return {.low = right << limb_bits | low_limb(bottom),
          .high = Digit{high_limb(a)} * high_limb(b) + high_limb(left) + high_limb(right)};
}

constexpr Wide operator*(const Wide& a, Limb b) {
  const Wide product = wide_product(a.low, b);
  return {.low = product.low, .high = product.high + a.high * b};
}

/// A running sum of products. Carries between its columns wait until total().
class ProductSum {
 public:
  constexpr void add(Limb a, Limb b) { bottom_.add(a, b); }

  constexpr void add(Digit a, Digit b) {
    bottom_.add(low_limb(a), low_limb(b));
    middle_.add(low_limb(a), high_limb(b));
    middle_.add(high_limb(a), low_limb(b));
    top_ += Digit{high_limb(a)} * high_limb(b);
  }

  [[nodiscard]] constexpr Wide total() const {
    return Wide{.low = bottom_.sum, .high = top_ + bottom_.overflows} +
           Wide{.low = middle_.sum << limb_bits,
                .high = Digit{middle_.overflows} << limb_bits | high_limb(middle_.sum)};
  }

 private:
  struct Column {
    Digit sum = 0;
    Limb overflows = 0;

    constexpr void add(Limb a, Limb b) {
      overflows += Limb{__builtin_add_overflow(sum, Digit{a} * b, &sum)};
    }
  };

  Column bottom_;
  Column middle_;
  Digit top_ = 0;
};

}  // namespace isovp
