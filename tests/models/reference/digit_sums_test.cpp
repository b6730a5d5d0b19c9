#include "models/reference/digit_sums.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/operands.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

/// What the digits spell, however large they are.
mpz_class spelled(const Representation& form, const Value& value) {
  const auto integer = [](Digit digit) -> mpz_class {
    return (mpz_class{static_cast<Limb>(digit >> limb_bits)} << limb_bits) +
           static_cast<Limb>(digit);
  };
  mpz_class number;
  for (unsigned i = form.digits; i-- > 0;)
    number = number * integer(form.radix) + integer(form.digit(value, i));
  return number;
}

TEST_CASE("plain words are below p, and their digits show whether a sum is right") {
  const Representation form = GENERATE(from_range(sike_representations));
  const DigitSums sums(form);
  const mpz_class p = modulus(form);
  std::mt19937_64 rng{seed()};
  unsigned right = 0;
  unsigned wrong = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::array words = {edge_biased_element(form, rng), edge_biased_element(form, rng), Value{}};
    words[2] = to_digits(form, spelled(form, words[0]) + spelled(form, words[1]));
    // A carry too many or too few, or a digit that overflows its type in the sum.
    const std::array<Digit, 5> errors = {1, -Digit{1}, form.radix, -form.radix,
                                         Digit{1} << (form.limbs_per_digit() * limb_bits - 1)};
    const auto index = static_cast<unsigned>(rng() % form.digits);
    const Digit error = errors[rng() % errors.size()];
    for (Value& word : words) {
      if (rng() % 4 == 0) form.set_digit(word, index, form.digit(word, index) + error);
    }

    if (!std::ranges::all_of(words, [&](const Value& word) { return sums.is_plain(word); }))
      continue;
    CAPTURE(seed(), form.digit_bits, trial);
    for (const Value& word : words) REQUIRE(spelled(form, word) < p);
    const mpz_class excess =
        spelled(form, words[0]) + spelled(form, words[1]) - spelled(form, words[2]);
    const std::optional<bool> wraps = sums.wraps(words[0], words[1], words[2]);
    REQUIRE(wraps.has_value() == (excess == 0 || excess == p));
    if (wraps) REQUIRE(*wraps == (excess == p));
    ++(wraps ? right : wrong);
  }
  CHECK(right > 200);
  CHECK(wrong > 50);
}

}  // namespace
}  // namespace isovp::test
