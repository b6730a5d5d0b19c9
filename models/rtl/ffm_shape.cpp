#include "models/rtl/ffm_shape.hpp"

#include <algorithm>

#include "models/design/multipliers.hpp"
#include "models/reference/integers.hpp"
#include "models/support/integers.hpp"

namespace isovp {

FfmShape::FfmShape(const Machine& machine)
    : has_digits(machine.representation.form == Form::ffm),
      negates(multiplier_of(machine.design).negates_top_digit),
      uses_dsps(multiplier_of(machine.design).uses_dsps),
      divisor(from_converted(machine.representation, machine.representation.root)),
      factor_bits(bits_of(has_digits ? divisor : machine.prime.value)),
      twos(static_cast<unsigned>(mpz_scan1(divisor.get_mpz_t(), 0))) {
  const mpz_class& p = machine.prime.value;
  places = bits_of(has_digits ? p : p * p) - twos;
  reciprocal = (mpz_class(1) << places) / (divisor >> twos);
  while (piece_bits < widest_operand() && cycles_with(piece_bits) > machine.design.mul.latency)
    ++piece_bits;
}

unsigned FfmShape::widest_operand() const {
  return std::max({factor_bits, places, bits_of(reciprocal)});
}

unsigned FfmShape::cycles_with(unsigned bits) const {
  const auto product = [&](unsigned x_bits, unsigned y_bits) {
    return divided_up(x_bits, bits) * divided_up(y_bits, bits) + 2;
  };
  const unsigned odd_bits = bits_of(divisor) - twos;
  const unsigned quotient_bits = places - odd_bits + 1;
  const unsigned division = product(places, bits_of(reciprocal)) +
                            product(std::min(quotient_bits, odd_bits + 1), odd_bits) + 1;
  // The first cycle takes the operands, and the last ones are carries and corrections.
  return has_digits ? 1 + 4 * product(factor_bits, factor_bits) + 2 * division + 3
                    : 1 + product(factor_bits, factor_bits) + division + 2;
}

}  // namespace isovp
