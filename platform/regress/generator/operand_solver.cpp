#include "platform/regress/generator/operand_solver.hpp"

#include <optional>

#include "models/reference/integers.hpp"
#include "platform/regress/digit_sums.hpp"
#include "platform/regress/generator/boundary_values.hpp"

namespace isovp {
namespace {

using SolvedPair = std::array<SolvedOperand, 2>;
using NumberPair = std::array<mpz_class, 2>;

/// Two numbers from 0 to `most` whose sum or difference is `total`, or as near to it as can be.
NumberPair split_total(OpKind kind, mpz_class total, const mpz_class& most, RandomChoices& random) {
  if (kind == OpKind::sub) total += most;
  total = std::clamp<mpz_class>(total, 0, 2 * most);
  const mpz_class least_a = std::max<mpz_class>(total - most, 0);
  const mpz_class a = least_a + random.below(mpz_class(std::min(total, most) - least_a + 1));
  const mpz_class b = total - a;
  return {a, kind == OpKind::sub ? most - b : b};
}

mpz_class with_bit_flipped(mpz_class number, unsigned bits, RandomChoices& random) {
  mpz_combit(number.get_mpz_t(), random.below(bits));
  return number;
}

/// The x with a * x = product, if a has an inverse.
std::optional<mpz_class> solve_factor(const mpz_class& a, const mpz_class& product,
                                      const mpz_class& modulus) {
  mpz_class x;
  if (mpz_invert(x.get_mpz_t(), a.get_mpz_t(), modulus.get_mpz_t()) == 0) return std::nullopt;
  x *= product;
  mpz_mod(x.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  return x;
}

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

/// For EFFM, FFM1 and FFM2. It draws a result or a remainder, and solves for operand B.
class FfmSolver {
 public:
  FfmSolver(const Representation& form, RandomChoices& random)
      : form_(form), random_(random), p_(modulus(form)), root_(root_of(form)) {}

  SolvedPair sum(OpKind kind) {
    if (form_.form == Form::binary) return MontgomerySolver(form_, random_).sum(kind);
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

SolvedPair solve_with(auto solver, OpKind kind) {
  if (kind == OpKind::mul) return solver.product();
  return kind == OpKind::convert ? solver.conversion() : solver.sum(kind);
}

}  // namespace

SolvedPair solve_operands(const Representation& form, OpKind kind, RandomChoices& random) {
  if (form.form == Form::radix) return solve_with(RadixSolver(form, random), kind);
  if (form.form == Form::reduced_montgomery)
    return solve_with(MontgomerySolver(form, random), kind);
  if (kind == OpKind::invert) return QuadraticSolver(form, random).inversion();
  if (form.form == Form::montgomery) return solve_with(QuadraticSolver(form, random), kind);
  return solve_with(FfmSolver(form, random), kind);
}

}  // namespace isovp
