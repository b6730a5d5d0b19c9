#include "models/reference/integers.hpp"
#include "platform/regress/generator/boundary_values.hpp"
#include "platform/regress/generator/solvers/solvers.hpp"

namespace isovp {
namespace {

/// For the forms whose word is one binary number: an element, or that times 2^bits.
class MontgomerySolver {
 public:
  MontgomerySolver(const Representation& form, RandomChoices& random)
      : random_(random),
        p_(modulus(form)),
        bits_(bits_of(p_)),
        power_(mpz_class(1) << bits_),
        lowest_bit_(element_of(form, {.limbs = {1}})) {}

  /// The pattern shows in the plain sum or difference, or after its correction by p.
  SolvedPair sum(OpKind kind) {
    const mpz_class total =
        pattern() + (kind == OpKind::add ? random_.pick<mpz_class>({0, p_, power_})
                                         : random_.pick<mpz_class>({0, -p_, -power_}));
    return operands_of(split_total(kind, total, p_ - 1, random_));
  }

  /// The pattern shows in a half of the plain product t, in the multiple of p that clears its low
  /// half, or in the result before or after its correction.
  SolvedPair product() {
    for (;;) {
      const mpz_class a = random_.below(p_) | 1;
      std::optional<mpz_class> b;
      switch (random_.below(6)) {
        case 0: b = solve_factor(a, pattern(), power_); break;
        case 1: return with_high_half(segment_pattern(p_, 2 * bits_, random_));
        case 2: b = solve_factor(a, -pattern() * p_, power_); break;
        case 3: return operands_of({near_p(), near_p()});
        default: b = solve_factor(a, pattern() * power_, p_); break;
      }
      if (a < p_ && b && *b < p_) return operands_of({a, *b});
    }
  }

  SolvedPair conversion() { return {{{pattern() % p_}, {}}}; }

 private:
  mpz_class pattern() {
    const mpz_class number = segment_pattern(p_, bits_, random_);
    return random_.one_in(3) ? with_bit_flipped(number, bits_, random_) : number;
  }

  /// Operands whose plain product is just above `product`, less the top bits that p² rules out.
  SolvedPair with_high_half(mpz_class product) {
    const mpz_class most = p_ - 1;
    while (product > most * most) mpz_clrbit(product.get_mpz_t(), bits_of(product) - 1);
    const mpz_class a = most - random_.below(mpz_class(most - product / most + 1)) / 2;
    return operands_of({a, (product + a - 1) / a});
  }

  mpz_class near_p() { return p_ - 1 - random_.below(mpz_class(p_ / 64 + 1)); }

  [[nodiscard]] SolvedPair operands_of(const NumberPair& words) const {
    return {{{words[0] * lowest_bit_ % p_}, {words[1] * lowest_bit_ % p_}}};
  }

  RandomChoices& random_;
  mpz_class p_;
  unsigned bits_;
  mpz_class power_;
  mpz_class lowest_bit_;
};

}  // namespace

SolvedPair solve_for_mont(const Representation& form, OpKind kind, RandomChoices& random) {
  return solve_with(MontgomerySolver(form, random), kind);
}

}  // namespace isovp
