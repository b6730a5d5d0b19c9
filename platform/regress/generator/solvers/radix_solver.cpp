#include "models/reference/integers.hpp"
#include "platform/regress/digit_sums.hpp"
#include "platform/regress/generator/solvers/solvers.hpp"

namespace isovp {
namespace {

class RadixSolver {
 public:
  RadixSolver(const Representation& form, RandomChoices& random)
      : form_(form), random_(random), p_(modulus(form)) {}

  /// Each digit's plain sum or difference is drawn from the values that the adder looks for.
  SolvedPair sum(OpKind kind) {
    const unsigned digits_passing_two =
        random_.one_in(2) ? random_.between(1, form_.digits - 1) : 0;
    std::array<Value, 2> words{};
    for (unsigned k = 0; k < form_.digits; ++k) {
      const mpz_class radix = radix_of(form_, k);
      const bool may_be_lazy = k == 0 && (digits_passing_two > 0 || random_.one_in(4));
      const mpz_class most = may_be_lazy ? radix : radix - 1;
      // Counted as a sum, whose digit carries from `radix` on. A difference is its mirror image.
      mpz_class total = 2 * most;
      const bool receives_two = k > 0 && k == digits_passing_two;
      if (receives_two && !random_.one_in(4)) {
        total = radix - 2;
      } else if (k >= digits_passing_two) {
        total = random_.pick<mpz_class>({radix - 2, radix - 1, radix - 1, radix, total, 0,
                                         random_.below(total), random_.below(total)});
      }
      if (kind == OpKind::sub) total = most - total;
      if (receives_two ? !random_.one_in(4) : k + 1 >= digits_passing_two && random_.one_in(3))
        total = with_bit_flipped(total, form_.digit_bits + 1, random_);
      const NumberPair digits = split_total(kind, total, most, random_);
      for (const unsigned side : {0, 1}) form_.set_digit(words[side], k, to_digit(digits[side]));
    }
    return {operand_of(words[0]), operand_of(words[1])};
  }

  SolvedPair product() {
    const mpz_class a = any_element();
    if (random_.one_in(4)) return {{{a}, {factor_for_coefficient(a)}}};
    if (random_.one_in(8)) return {operand_of(rare_word()), operand_of(rare_word())};
    return {{{a}, {*solve_factor(a, element_of(form_, rare_word()), p_)}}};
  }

  /// Near p, the one word that the converter must reduce.
  SolvedPair conversion() {
    Value word = to_digits(form_, -1);
    ++word.limbs[0];
    const unsigned k = random_.below(form_.digits);
    const mpz_class largest = radix_of(form_, k) - 1;
    mpz_class digit = largest;
    while (digit >= largest) digit = with_bit_flipped(largest, form_.digit_bits, random_);
    form_.set_digit(word, k, to_digit(digit));
    return {operand_of(word), {}};
  }

 private:
  mpz_class any_element() { return 1 + random_.below(mpz_class(p_ - 1)); }

  [[nodiscard]] SolvedOperand operand_of(const Value& word) const {
    return {element_of(form_, word), form_.digit(word, 0) == form_.radix};
  }

  /// A product's digit is 0 where a carry has passed, and one above the adder's plain sum where a
  /// carry has stopped.
  Value rare_word() {
    Value word;
    for (unsigned k = 0; k < form_.digits; ++k) {
      const mpz_class radix = radix_of(form_, k);
      const mpz_class one_bit_off = with_bit_flipped(radix - 1, form_.digit_bits, random_);
      const auto digit = random_.pick<mpz_class>(
          {0, 0, 0, 1, random_.below(64), radix - 1, radix - 1 - random_.below(64), one_bit_off,
           one_bit_off + 1, one_bit_off + 1, with_bit_flipped(0, form_.digit_bits, random_),
           random_.below(radix)});
      form_.set_digit(word, k, to_digit(abs(digit) % radix));
    }
    return word;
  }

  /// Puts one raw coefficient at or just below a multiple of its radix, where Barrett's estimate
  /// of the quotient is decided by its last bit.
  mpz_class factor_for_coefficient(const mpz_class& a) {
    const Value a_word = to_digits(form_, a);
    Value b_word = to_digits(form_, any_element());
    form_.set_digit(b_word, 0, 0);
    const unsigned k = random_.below(form_.digits);
    const mpz_class wanted = random_.pick({0, -1}) - raw_coefficient(form_, a_word, b_word, k);
    const std::optional<mpz_class> lowest =
        solve_factor(to_integer(form_.digit(a_word, k)), wanted, radix_of(form_, k));
    form_.set_digit(b_word, 0, to_digit(lowest.value_or(0)));
    return element_of(form_, b_word);
  }

  const Representation& form_;
  RandomChoices& random_;
  mpz_class p_;
};

}  // namespace

SolvedPair solve_for_radix(const Representation& form, OpKind kind, RandomChoices& random) {
  return solve_with(RadixSolver(form, random), kind);
}

}  // namespace isovp
