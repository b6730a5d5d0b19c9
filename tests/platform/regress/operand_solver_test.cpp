#include "platform/regress/generator/operand_solver.hpp"

#include "models/reference/integers.hpp"
#include "platform/regress/coverage/carry_coverage.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

std::vector<std::string> bins_that_are(bool reached, const Bins& bins) {
  std::vector<std::string> names;
  for (const auto& [name, state] : bins) {
    if (state == reached) names.push_back(name);
  }
  return names;
}

Value word_of(const Representation& form, const SolvedOperand& operand) {
  if (!operand.is_lazy) return to_digits(form, operand.element);
  if (form.form == Form::montgomery) {
    Value word = to_digits(form, operand.element);
    const mpz_class p = modulus(form);
    mpn_add(word.limbs.data(), word.limbs.data(), form.limbs(), mpz_limbs_read(p.get_mpz_t()),
            static_cast<mp_size_t>(mpz_size(p.get_mpz_t())));
    return word;
  }
  Value word = to_digits(form, operand.element - 1);
  form.set_digit(word, 0, form.digit(word, 0) + 1);
  return word;
}

TEST_CASE("solved operands are legal, and reach every carry bin of any prime") {
  using Choice = std::pair<std::string, std::string>;
  const auto [design, prime] =
      GENERATE(Choice{"falu", "p434"}, Choice{"falu", "p503"}, Choice{"falu", "p751"},
               Choice{"falu", "2^51*3^32-1"}, Choice{"mont", "2^31-1"}, Choice{"mont", "2^64+13"},
               Choice{"mont", "2^128-159"}, Choice{"mont", "p256"}, Choice{"mont", "sqisign1"},
               Choice{"mont", "csidh512"}, Choice{"ffm1", "p610"}, Choice{"ffm2", "p434"},
               Choice{"ffm2", "2*3^30+1"}, Choice{"qmm2", "p434"}, Choice{"qmm2", "5*2^248-1"});
  CAPTURE(seed(), design, prime);
  const Representation form = load_machine({design, prime, {}}).representation;
  const auto coverage = make_carry_coverage(form);
  Bins bins = coverage->all_bins();
  RandomChoices random(seed(), 0);
  for (const OpKind kind : {OpKind::add, OpKind::sub, OpKind::mul}) {
    for (unsigned trial = 0; trial < 3000; ++trial) {
      const auto [a, b] = solve_operands(form, kind, random);
      const Value a_word = word_of(form, a);
      const Value b_word = word_of(form, b);
      REQUIRE(invariant_breach(form, a_word).empty());
      REQUIRE(invariant_breach(form, b_word).empty());
      coverage->see(kind, a_word, b_word, to_digits(form, a.element * b.element), bins);
    }
  }
  const std::vector<std::string> missed = bins_that_are(false, bins);
  CAPTURE(missed);
  CHECK(missed.empty());
}

/// The example of docs/arithmetic.md: p = 71, in three digits of radix 6.
TEST_CASE("carry bins follow each digit's carry") {
  const Representation form{.digits = 3, .digit_bits = 3, .radix = 6, .wrap_weight = 3};
  const auto reached = [&](OpKind kind, const Value& a, const Value& b) {
    const auto coverage = make_carry_coverage(form);
    Bins bins = coverage->all_bins();
    coverage->see(kind, a, b, {}, bins);
    return bins_that_are(true, bins);
  };
  using Names = std::vector<std::string>;
  CHECK(reached(OpKind::add, {{6, 0, 0}}, {{6, 4, 1}}) ==
        Names{"add: digit 0 gives a carry of two", "add: digit 1 turns a carry of two into one",
              "add: digit 2 passes a carry"});
  CHECK(reached(OpKind::sub, {{0, 0, 1}}, {{6, 5, 0}}) ==
        Names{"sub: digit 0 gives a carry of two", "sub: digit 1 gives a carry of two",
              "sub: digit 2 turns a carry of two into one"});
  CHECK(reached(OpKind::add, {{1, 1, 0}}, {{2, 2, 1}}).empty());
}

TEST_CASE("coverage names the cases that a prime cannot reach") {
  const auto out_of_reach = [](const std::string& design, const std::string& prime) {
    return make_carry_coverage(load_machine({design, prime, {}}).representation)->out_of_reach();
  };
  CHECK(out_of_reach("falu", "p434").empty());
  CHECK(out_of_reach("mont", "p256").empty());
  CHECK_THAT(out_of_reach("mont", "2^64+13").at(0), Catch::Contains("longer than p"));
  const Representation two_digits{.digits = 2, .digit_bits = 3, .radix = 6};
  CHECK_THAT(make_carry_coverage(two_digits)->out_of_reach().at(0),
             Catch::Contains("middle digit"));
}

}  // namespace
}  // namespace isovp::test
