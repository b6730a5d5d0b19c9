#include "models/reference/integers.hpp"
#include "platform/regress/digit_sums.hpp"
#include "platform/regress/generator/boundary_values.hpp"
#include "platform/regress/generator/solvers/solvers.hpp"

namespace isovp {
namespace {

/// For EFFM, FFM1 and FFM2. It draws a result or a remainder, and solves for operand B.
class FfmSolver {
 public:
  FfmSolver(const Representation& form, RandomChoices& random)
      : form_(form), random_(random), p_(modulus(form)), root_(root_of(form)) {}

  SolvedPair sum(OpKind kind) {
    if (form_.form == Form::binary) return solve_for_mont(form_, kind, random_);
    const mpz_class a = random_.one_in(2) ? pattern() : random_.below(p_);
    const mpz_class result = pattern();
    return {{{a}, {mpz_class(kind == OpKind::add ? p_ + result - a : p_ + a - result) % p_}}};
  }

  SolvedPair product() {
    for (;;) {
      const mpz_class a = random_.below(p_);
      std::optional<mpz_class> b;
      if (random_.one_in(8)) return {{{pattern()}, {pattern()}}};
      if (form_.form == Form::binary && random_.one_in(4)) {
        // At or just below a multiple of the divisor, the estimate's last bit decides.
        if (random_.one_in(3)) return factors_of_multiple(a);
        b = solve_factor(a, random_.pick({1, -1}), root_);
      } else {
        b = solve_factor(a, pattern(), p_);
      }
      if (b && *b < p_) return {{{a}, {*b}}};
    }
  }

  SolvedPair conversion() { return {{{pattern()}, {}}}; }

 private:
  /// One has the divisor's factors of two, and the other its odd part.
  SolvedPair factors_of_multiple(const mpz_class& a) {
    const mp_bitcnt_t twos = mpz_scan1(root_.get_mpz_t(), 0);
    const mpz_class b = random_.below(p_);
    return {{{a >> twos << twos}, {b - b % (root_ >> twos)}}};
  }

  mpz_class pattern() {
    return form_.form == Form::ffm ? root_pattern(form_, random_)
                                   : segment_pattern(p_, bits_of(p_), random_) % p_;
  }

  const Representation& form_;
  RandomChoices& random_;
  mpz_class p_;
  mpz_class root_;
};

}  // namespace

SolvedPair solve_for_ffm(const Representation& form, OpKind kind, RandomChoices& random) {
  return solve_with(FfmSolver(form, random), kind);
}

}  // namespace isovp
