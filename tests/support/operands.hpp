#pragma once

#include <array>
#include <random>
#include <vector>

#include "models/reference/integers.hpp"

namespace isovp::test {

/// The representation with R = 2^twos * base^power.
constexpr Representation representation_of(unsigned twos, unsigned power, unsigned digits,
                                           unsigned wrap_weight, unsigned base = 3) {
  Representation form{.digits = digits, .radix = Digit{1} << twos, .wrap_weight = wrap_weight};
  for (unsigned i = 0; i < power; ++i) form.radix *= base;
  while (form.radix >> form.digit_bits != 0) ++form.digit_bits;
  return form;
}

inline constexpr Representation p434 = representation_of(36, 23, 6, 3);
inline constexpr Representation p503 = representation_of(25, 16, 10, 3);
inline constexpr Representation p610 = representation_of(51, 32, 6, 2);
inline constexpr Representation p751 = representation_of(31, 20, 12, 3);

/// In the order of sike_parameter_sets().
inline constexpr std::array sike_representations = {p434, p503, p610, p751};

/// The SIKE primes, then shapes at the limits of the units. Not every modulus here is prime.
inline constexpr std::array all_representations = {
    p434,
    p503,
    p610,
    p751,
    representation_of(47, 30, 8, 48),    // p751 again, with a large weight.
    representation_of(19, 12, 20, 768),  // The most digits.
    representation_of(32, 20, 5, 3),     // Digits that fill one limb.
    representation_of(33, 20, 10, 6),    // Digits one bit over a limb, in all the limbs.
    representation_of(64, 37, 2, 1),     // The widest digits, and the fewest.
    representation_of(1, 40, 3, 1, 7),   // An odd part above 64 bits.
    representation_of(40, 0, 4, 2),      // An odd part of 1.
    representation_of(32, 0, 4, 1),      // A modulus of whole limbs, all ones.
    representation_of(2, 1, 2, 1),       // Tiny.
    representation_of(5, 1, 3, 3),       // The smallest top radix for its digits and weight.
};

/// The word with these digits, least significant first. They need not obey the invariant.
inline Value value_of(const Representation& form, const std::vector<Digit>& digits) {
  Value value;
  for (unsigned i = 0; i < digits.size(); ++i) form.set_digit(value, i, digits[i]);
  return value;
}

inline Digit random_digit(std::mt19937_64& rng) {
  const Digit high = rng();
  return high << limb_bits | rng();
}

/// An element that obeys the invariant, with many digits at 0, 1, R - 1 and, in digit 0, R.
///
/// A digit often takes after the one below it, since long carries need runs of equal digits.
inline Value edge_biased_element(const Representation& form, std::mt19937_64& rng) {
  const auto stickiness = rng() % 8;
  Value value;
  do {
    std::size_t kind = rng();
    for (unsigned i = 0; i < form.digits; ++i) {
      const Digit radix = i + 1 == form.digits ? form.top_radix() : form.radix;
      const std::array<Digit, 6> choices = {
          0, 1, radix - 2, radix - 1, i == 0 ? radix : radix - 1, random_digit(rng) % radix};
      if (i == 1 || rng() % 8 >= stickiness) kind = rng();
      form.set_digit(value, i, choices[kind % choices.size()]);
    }
  } while (!invariant_breach(form, value).empty());
  return value;
}

/// An element with uniform canonical digits.
inline Value uniform_element(const Representation& form, std::mt19937_64& rng) {
  Value value;
  for (unsigned i = 0; i < form.digits; ++i) {
    const Digit radix = i + 1 == form.digits ? form.top_radix() : form.radix;
    form.set_digit(value, i, random_digit(rng) % radix);
  }
  return value;
}

/// Any bits at all in the representation's limbs.
inline Value garbage_word(const Representation& form, std::mt19937_64& rng) {
  Value value;
  for (unsigned i = 0; i < form.limbs(); ++i) value.limbs[i] = rng() % 2 == 0 ? rng() : ~Limb{0};
  return value;
}

}  // namespace isovp::test
