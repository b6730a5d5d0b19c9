#include "models/arith/radix_arithmetic.hpp"

#include "models/arith/radix_ifma.hpp"
#include "models/arith/radix_kernel.hpp"

namespace isovp {
namespace {

/// The representation with R = 2^twos * 3^threes.
constexpr Representation smooth(unsigned twos, unsigned threes, unsigned digits, unsigned weight) {
  Digit radix = Digit{1} << twos;
  for (unsigned i = 0; i < threes; ++i) radix *= 3;
  return {.digits = digits, .digit_bits = bit_length(radix), .radix = radix, .wrap_weight = weight};
}

constexpr Representation p434 = smooth(36, 23, 6, 3);
constexpr Representation p503 = smooth(25, 16, 10, 3);
constexpr Representation p610 = smooth(51, 32, 6, 2);
constexpr Representation p751 = smooth(31, 20, 12, 3);

}  // namespace

std::string radix_obstacle(const Representation& representation) {
  using std::to_string;
  const unsigned digits = representation.digits;
  const unsigned digit_bits = representation.digit_bits;
  const Digit radix = representation.radix;
  const unsigned weight = representation.wrap_weight;
  if (digits < 2) return "a value needs at least 2 digits";
  if (digit_bits != bit_length(radix)) return "the digit width is not the bit length of the radix";
  if (weight == 0 || radix % weight != 0) return "the wrap weight does not divide the radix";
  if (digits > max_limbs || representation.limbs() > max_limbs) {
    return to_string(digits) + " digits of " + to_string(digit_bits) + " bits do not fit in " +
           to_string(max_limbs) + " limbs of 64 bits";
  }
  // The second level's quotients must be small beside the moduli for one correction to do.
  const Digit top_radix = representation.top_radix();
  if (const unsigned least = guard_bits(representation) + 2; top_radix >> least == 0) {
    return "the radix is too small for two levels of reduction: over the wrap weight it must be "
           "at least 2^" +
           to_string(least);
  }
  if (const unsigned needed = Barrett::estimate_bits(top_radix, first_level_bits(representation));
      needed >= digit_capacity) {
    return "digits of " + to_string(digit_bits) + " bits are too wide: a quotient estimate needs " +
           to_string(needed) + " bits, and the limit is " + to_string(digit_capacity - 1);
  }
  return {};
}

std::unique_ptr<Arithmetic> make_radix_arithmetic(const Representation& representation) {
  return with_ifma_multiplier(make_portable_radix_arithmetic(representation), representation);
}

std::unique_ptr<Arithmetic> make_portable_radix_arithmetic(const Representation& representation) {
  if (representation == p434) return std::make_unique<RadixKernel<FixedShape<p434>>>();
  if (representation == p503) return std::make_unique<RadixKernel<FixedShape<p503>>>();
  if (representation == p610) return std::make_unique<RadixKernel<FixedShape<p610>>>();
  if (representation == p751) return std::make_unique<RadixKernel<FixedShape<p751>>>();
  return std::make_unique<RadixKernel<RuntimeShape>>(RuntimeShape{representation});
}

}  // namespace isovp
