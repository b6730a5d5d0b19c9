#include "models/reference/integers.hpp"
#include "platform/regress/generator/boundary_values.hpp"
#include "platform/regress/generator/solvers/solvers.hpp"

namespace isovp {
namespace {

/// For Su and Bai's units, whose words are below 2p.
class QuadraticSolver {
 public:
  QuadraticSolver(const Representation& form, RandomChoices& random)
      : random_(random), p_(modulus(form)), lowest_bit_(element_of(form, {.limbs = {1}})) {}

  /// The pattern shows in the plain sum or difference, or after its correction by 2p.
  SolvedPair sum(OpKind kind) {
    const mpz_class offset = random_.pick<mpz_class>({0, 2 * p_, power()});
    const mpz_class total = pattern() + (kind == OpKind::add ? offset : -offset);
    const NumberPair words = split_total(kind, total, 2 * p_ - 1, random_);
    return {operand_of(words[0]), operand_of(words[1])};
  }

  /// A result exceeds p only by a tiny fraction of p, so half of the solved ones are small.
  SolvedPair product() {
    const SolvedOperand a = operand_of(rare_word());
    const mpz_class word = random_.one_in(2) ? pattern() : mpz_class(random_.word());
    const std::optional<mpz_class> b = solve_factor(a.element, word * lowest_bit_, p_);
    if (!b || random_.one_in(3)) return {a, operand_of(rare_word())};
    return {a, {*b, random_.one_in(2)}};
  }

  /// Near p, the one result that the converter must reduce.
  SolvedPair conversion() {
    const mpz_class near_p = with_bit_flipped(p_, bits_of(p_), random_);
    return {{{random_.one_in(8) ? 0 : mpz_class(near_p % p_), random_.one_in(2)}, {}}};
  }

  SolvedPair inversion() { return {operand_of(rare_word()), {}}; }

 private:
  [[nodiscard]] mpz_class power() const { return mpz_class(2) << bits_of(p_); }
  mpz_class pattern() { return segment_pattern(2 * p_, bits_of(p_) + 1, random_); }

  /// 1 takes Kaliski's algorithm the fewest rounds, and the top bit of p alone the most.
  mpz_class rare_word() {
    const auto word =
        random_.pick<mpz_class>({0, 1, p_ - 1, power() / 4, pattern() % p_, pattern() % p_,
                                 random_.below(p_), random_.below(p_)});
    return word + random_.below(2) * p_;
  }

  [[nodiscard]] SolvedOperand operand_of(const mpz_class& word) const {
    return {word * lowest_bit_ % p_, word >= p_};
  }

  RandomChoices& random_;
  mpz_class p_;
  mpz_class lowest_bit_;
};

}  // namespace

SolvedPair solve_for_quadratic(const Representation& form, OpKind kind, RandomChoices& random) {
  if (kind == OpKind::invert) return QuadraticSolver(form, random).inversion();
  return solve_with(QuadraticSolver(form, random), kind);
}

}  // namespace isovp
