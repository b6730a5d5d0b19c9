#include "firmware/toolchain/syntax/integer_operators.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/design/prime.hpp"
#include "models/support/error.hpp"
#include "models/support/integers.hpp"

namespace isovp::syntax {
namespace {

void require_bits(const mpz_class& bits) {
  if (bits <= max_integer_bits) return;
  throw InputError(fmt::format("this integer would have more than {} bits", max_integer_bits));
}

mpz_class floor_divide(const mpz_class& a, const mpz_class& b) {
  if (b == 0) throw InputError("division by zero");
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  return quotient;
}

mpz_class integer_power(const mpz_class& base, const mpz_class& exponent) {
  // The powers of 0, 1 and -1 do not grow: only the exponent's parity counts.
  if (not_negative(exponent) > 2 && abs(base) <= 1) return integer_power(base, 2 - exponent % 2);
  require_bits(exponent * (bits_of(base) - 1));
  mpz_class result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
  return result;
}

}  // namespace

mpz_class not_negative(const mpz_class& count) {
  if (count < 0) throw InputError("an exponent or shift cannot be negative");
  return count;
}

std::optional<mpz_class> on_integers(Operator op, const mpz_class& a, const mpz_class& b) {
  const auto truth = [](bool holds) { return mpz_class(holds ? 1 : 0); };
  switch (op) {
    case Operator::equal: return truth(a == b);
    case Operator::unequal: return truth(a != b);
    case Operator::less: return truth(a < b);
    case Operator::at_most: return truth(a <= b);
    case Operator::greater: return truth(a > b);
    case Operator::at_least: return truth(a >= b);
    case Operator::bit_and: return a & b;
    case Operator::shift_left:
      if (not_negative(b) == 0 || a == 0) return a;
      require_bits(b + bits_of(a));
      return a << b.get_ui();
    case Operator::shift_right:
      return a >> std::min<mpz_class>(not_negative(b), bits_of(a)).get_ui();
    case Operator::add: return a + b;
    case Operator::subtract: return a - b;
    case Operator::multiply: require_bits(bits_of(a) + bits_of(b)); return a * b;
    case Operator::divide: return floor_divide(a, b);
    case Operator::remainder: return a - b * floor_divide(a, b);
    case Operator::power: return integer_power(a, b);
    default: return std::nullopt;
  }
}

}  // namespace isovp::syntax
