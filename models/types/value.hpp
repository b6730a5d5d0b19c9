#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace isovp {

using Bytes = std::vector<std::uint8_t>;
using Limb = std::uint64_t;
using Digit = __uint128_t;

inline constexpr unsigned limb_bits = 64;
inline constexpr unsigned max_limbs = 20;

/// One RAM word. A Representation says which limbs hold which digit; all other bits are zero.
struct Value {
  std::array<Limb, max_limbs> limbs{};

  bool operator==(const Value&) const = default;
};

/// How a RAM word holds an element of F_p, where p + 1 = radix^digits / wrap_weight.
///
/// Digits are stored least significant first, each in whole limbs. An element obeys the lazy
/// invariant: digit 0 is at most the radix, the top digit is below top_radix(), the others are
/// below the radix, and the value is at most p. A converted word uses the same digits in base
/// 2^digit_bits, and is below p.
struct Representation {
  unsigned digits = 0;
  unsigned digit_bits = 0;  ///< The bit length of the radix.
  Digit radix = 0;
  unsigned wrap_weight = 1;  ///< radix^digits mod p, the paper's 1/f'. It divides the radix.

  bool operator==(const Representation&) const = default;

  [[nodiscard]] constexpr Digit top_radix() const { return radix / wrap_weight; }
  [[nodiscard]] constexpr unsigned limbs_per_digit() const {
    return (digit_bits + limb_bits - 1) / limb_bits;
  }
  [[nodiscard]] constexpr unsigned limbs() const { return digits * limbs_per_digit(); }

  [[nodiscard]] constexpr Digit digit(const Value& value, unsigned index) const {
    if (limbs_per_digit() == 1) return value.limbs[index];
    return value.limbs[2 * index] | Digit{value.limbs[2 * index + 1]} << limb_bits;
  }
  constexpr void set_digit(Value& value, unsigned index, Digit content) const {
    value.limbs[index * limbs_per_digit()] = static_cast<Limb>(content);
    if (limbs_per_digit() == 2)
      value.limbs[2 * index + 1] = static_cast<Limb>(content >> limb_bits);
  }
};

}  // namespace isovp
