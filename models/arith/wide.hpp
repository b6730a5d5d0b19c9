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

/// `number` mod 2^count, for a count below its width.
template <typename Number>
constexpr Number low_bits(Number number, unsigned count) {
  return number & ((Number{1} << count) - 1);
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

/// Bits 64 to 191 of a product of factors below 2^96.
constexpr Digit middle_limbs_of_product(Digit a, Digit b) {
  const Digit cross = Digit{high_limb(a)} * low_limb(b) + Digit{low_limb(a)} * high_limb(b);
  Limb low = high_limb(Digit{low_limb(a)} * low_limb(b));
  const Limb carry{__builtin_add_overflow(low, low_limb(cross), &low)};
  return Digit{high_limb(a) * high_limb(b) + high_limb(cross) + carry} << limb_bits | low;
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

  constexpr void scale(Limb factor) {
    bottom_.scale(factor);
    middle_.scale(factor);
    top_ *= factor;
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
    constexpr void scale(Limb factor) {
      const Digit lower = Digit{low_limb(sum)} * factor;
      const Digit upper = Digit{high_limb(sum)} * factor;
      Limb middle = high_limb(lower);
      const Limb carry{__builtin_add_overflow(middle, low_limb(upper), &middle)};
      overflows = overflows * factor + high_limb(upper) + carry;
      sum = Digit{middle} << limb_bits | low_limb(lower);
    }
  };

  Column bottom_;
  Column middle_;
  Digit top_ = 0;
};

}  // namespace isovp
