#include "platform/regress/generator/boundary_values.hpp"

#include "models/design/prime.hpp"
#include "models/reference/integers.hpp"
#include "platform/regress/digit_sums.hpp"

namespace isovp {
namespace {

/// Long carries need runs of extreme digits, so a digit often takes after the one below it.
Value radix_word(const Representation& form, RandomChoices& random) {
  const unsigned stickiness = random.below(8);
  unsigned kind = random.below(6);
  Value value;
  for (unsigned i = 0; i < form.digits; ++i) {
    const Digit radix = digit_radix(form, i);
    const Digit high = random.bits();
    const Digit any = (high << limb_bits | random.bits()) % radix;
    if (random.below(8) >= stickiness) kind = random.below(6);
    form.set_digit(value, i, std::array<Digit, 6>{0, 1, radix - 2, radix - 1, any, any}.at(kind));
  }
  return value;
}

}  // namespace

mpz_class segment_pattern(const mpz_class& p, unsigned bits, RandomChoices& random) {
  const unsigned stickiness = random.below(8);
  unsigned kind = random.below(6);
  mpz_class word;
  for (unsigned at = 0; at < bits; at += segment_bits) {
    const auto of_p = static_cast<std::uint32_t>(mpz_class(p >> at).get_ui());
    if (random.below(8) >= stickiness) kind = random.below(6);
    const std::uint32_t any = random.word();
    word += mpz_class(std::array<std::uint32_t, 6>{0, 1, ~0U, of_p, any, any}.at(kind)) << at;
  }
  mpz_fdiv_r_2exp(word.get_mpz_t(), word.get_mpz_t(), bits);
  return word;
}

mpz_class root_pattern(const Representation& form, RandomChoices& random) {
  const mpz_class root = root_of(form);
  const auto digit = [&] {
    const mpz_class bit = mpz_class(1) << random.below(bits_of(root));
    return mpz_class(random.pick<mpz_class>({0, 0, 1, root - 1, root - 1, root - 2, bit,
                                             (root - 1) ^ bit, random.below(root)}) %
                     root);
  };
  const mpz_class upper = random.below(2) * root;
  const mpz_class middle = digit();
  return ((upper + middle) * root + digit()) % modulus(form);
}

std::vector<mpz_class> boundary_values(const Representation& form, std::size_t count,
                                       RandomChoices& random) {
  const mpz_class p = modulus(form);
  const mpz_class lowest_bit = element_of(form, {.limbs = {1}});
  std::vector<mpz_class> values;
  while (values.size() < count) {
    if (random.one_in(5)) {
      const auto plain = random.pick<mpz_class>({0, 1, 2, p - 1, p - 2, p / 2, p / 2 + 1});
      values.emplace_back(plain * lowest_bit % p);
    } else if (form.form == Form::radix) {
      values.push_back(element_of(form, radix_word(form, random)));
    } else if (form.form == Form::ffm) {
      values.push_back(root_pattern(form, random));
    } else if (!values.empty() && random.one_in(3)) {
      // With an earlier one it makes a sum beside p, or a difference beside 0.
      mpz_class earlier = random.pick(values);
      if (random.one_in(2)) earlier = -earlier;
      values.emplace_back((2 * p + earlier + random.pick({-1, 0, 1}) * lowest_bit) % p);
    } else {
      mpz_class word = segment_pattern(p, bits_of(p), random);
      if (word >= p) mpz_clrbit(word.get_mpz_t(), bits_of(p) - 1);
      values.emplace_back(word * lowest_bit % p);
    }
  }
  return values;
}

}  // namespace isovp
