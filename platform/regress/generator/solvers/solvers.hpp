#pragma once

#include <algorithm>
#include <optional>

#include "platform/regress/generator/operand_solver.hpp"

// The solver of each family of units, and what they have in common.

namespace isovp {

SolvedPair solve_for_radix(const Representation& form, OpKind kind, RandomChoices& random);
SolvedPair solve_for_mont(const Representation& form, OpKind kind, RandomChoices& random);
SolvedPair solve_for_quadratic(const Representation& form, OpKind kind, RandomChoices& random);
SolvedPair solve_for_ffm(const Representation& form, OpKind kind, RandomChoices& random);

SolvedPair solve_with(auto solver, OpKind kind) {
  if (kind == OpKind::mul) return solver.product();
  return kind == OpKind::convert ? solver.conversion() : solver.sum(kind);
}

using NumberPair = std::array<mpz_class, 2>;

/// Two numbers from 0 to `most` whose sum or difference is `total`, or as near to it as can be.
inline NumberPair split_total(OpKind kind, mpz_class total, const mpz_class& most,
                              RandomChoices& random) {
  if (kind == OpKind::sub) total += most;
  total = std::clamp<mpz_class>(total, 0, 2 * most);
  const mpz_class least_a = std::max<mpz_class>(total - most, 0);
  const mpz_class a = least_a + random.below(mpz_class(std::min(total, most) - least_a + 1));
  const mpz_class b = total - a;
  return {a, kind == OpKind::sub ? most - b : b};
}

inline mpz_class with_bit_flipped(mpz_class number, unsigned bits, RandomChoices& random) {
  mpz_combit(number.get_mpz_t(), random.below(bits));
  return number;
}

/// The x with a * x = product, if a has an inverse.
inline std::optional<mpz_class> solve_factor(const mpz_class& a, const mpz_class& product,
                                             const mpz_class& modulus) {
  mpz_class x;
  if (mpz_invert(x.get_mpz_t(), a.get_mpz_t(), modulus.get_mpz_t()) == 0) return std::nullopt;
  x *= product;
  mpz_mod(x.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  return x;
}

}  // namespace isovp
