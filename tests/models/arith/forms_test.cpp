#include "tests/support/forms.hpp"

#include "models/arith/arithmetic.hpp"
#include "models/arith/barrett_division.hpp"
#include "models/design/multipliers.hpp"
#include "models/reference/residues.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/operands.hpp"
#include "tests/support/seed.hpp"

// A test named for a printed error shows that the units are right where the printed step is not.
// docs/montgomery.md and docs/ffm.md list the errors.

namespace isovp::test {
namespace {

const std::string p771 = "2*2^386*3^242-1";
const std::vector<std::string> montgomery_primes = {
    "p434",       "p503",       "p610",       "p751",          "5*2^248-1",
    "65*2^376-1", "27*2^500-1", "95*2^128-1", "32823*2^240-1", "32835*2^1008-1"};

/// One multiplier with its other units, on one prime.
struct Field {
  Field(const std::string& algorithm, const std::string& prime)
      : Field(algorithm, form_for(algorithm, prime)) {}
  Field(const std::string& algorithm, const Representation& representation)
      : form(representation),
        p(modulus(form)),
        units(multiplier_of(design_with(algorithm)).make_arithmetic(form)) {}

  [[nodiscard]] mpz_class element(const Value& word) const { return from_digits(form, word) % p; }

  /// Also accepts p, for the word that is another zero.
  [[nodiscard]] Value word(const mpz_class& number) const {
    return number == p ? word_of(integer_in(to_digits(form, -1)) + 1) : to_digits(form, number);
  }

  [[nodiscard]] Value mul(const Value& a, const Value& b) const {
    Value out;
    units->mul(a, b, out);
    return out;
  }

  [[nodiscard]] bool holds(const Value& result, const mpz_class& expected) const {
    return invariant_breach(form, result).empty() && (element(result) - expected) % p == 0;
  }

  void require_product(const mpz_class& a, const mpz_class& b) const {
    CAPTURE(a, b);
    REQUIRE(holds(mul(word(a), word(b)), a * b));
  }

  Representation form;
  mpz_class p;
  std::unique_ptr<Arithmetic> units;
};

using Choice = std::pair<std::string, std::string>;

std::vector<Choice> all_choices() {
  std::vector<Choice> choices;
  choices.reserve(montgomery_primes.size());
  for (const std::string& prime : montgomery_primes) choices.emplace_back("montgomery", prime);
  for (const char* algorithm : {"effm", "ffm1", "ffm2"}) {
    for (const char* prime : {p771.c_str(), "p610", "2^127-1", "2*(2^81*3^70)^2-1", "7"}) {
      choices.emplace_back(algorithm, prime);
    }
  }
  for (const char* prime :
       {"p434", "p503", "p751", "2*3^132+1", "2^50*3^49-1", "1*2^654*3^233-1", "3"}) {
    choices.emplace_back("ffm2", prime);
  }
  return choices;
}

TEST_CASE("every form's units agree with GMP on edge-biased operands") {
  const Choice choice = GENERATE(from_range(all_choices()));
  const Field field(choice.first, choice.second);
  const Residues residues(field.form);
  std::mt19937_64 rng{seed()};
  for (int trial = 0; trial < 300; ++trial) {
    const Value a = edge_biased_word(field.form, rng);
    const Value b = edge_biased_word(field.form, rng);
    const mpz_class x = field.element(a);
    const mpz_class y = field.element(b);
    CAPTURE(seed(), choice.first, choice.second, trial, x, y);
    Value out;
    field.units->add(a, b, out);
    REQUIRE(field.holds(out, x + y));
    field.units->sub(a, b, out);
    REQUIRE(field.holds(out, x - y));
    REQUIRE(field.holds(field.mul(a, b), x * y));
    field.units->mul_fp2(0, a, b, b, b, out);
    REQUIRE(field.holds(out, x * y - y * y));
    field.units->mul_fp2(1, a, b, b, a, out);
    REQUIRE(field.holds(out, x * x + y * y));
    field.units->convert(a, out);
    REQUIRE(from_converted(field.form, out) == x);

    Residue residue;
    REQUIRE(residues.read(a, residue));
    REQUIRE(residues.integer(residue) == x);
    const Residue other = residues.reduce(y);
    for (const mpz_class& error : {mpz_class{0}, mpz_class{1}, mpz_class{field.p - 1}, x}) {
      const auto plus_error = [&](const mpz_class& right) {
        return residues.reduce(right + error);
      };
      REQUIRE(residues.is_sum(residue, other, plus_error(x + y)) == (error == 0));
      REQUIRE(residues.is_product(residue, other, plus_error(x * y)) == (error == 0));
      REQUIRE(residues.is_sum_of_products(residue, other, other, other, plus_error((x + y) * y)) ==
              (error == 0));
    }
    REQUIRE(field.holds(to_digits(field.form, -x), -x));
  }
}

TEST_CASE("in every form, garbage is judged alike twice and stays within the word") {
  const Choice choice = GENERATE(from_range(all_choices()));
  const Field field(choice.first, choice.second);
  const Residues residues(field.form);
  std::mt19937_64 rng{seed()};
  for (int trial = 0; trial < 10; ++trial) {
    CAPTURE(seed(), choice.first, choice.second, trial);
    const Value a = garbage_word(field.form, rng);
    Value b = edge_biased_word(field.form, rng);
    b.limbs[rng() % field.form.limbs()] += 1;
    Residue residue;
    for (const Value& word : {a, b}) {
      REQUIRE(residues.read(word, residue) == invariant_breach(field.form, word).empty());
    }
    Value out;
    field.units->add(a, b, out);
    field.units->sub(b, a, out);
    field.units->mul(a, a, out);
    field.units->mul_fp2(0, a, a, b, a, out);
    field.units->convert(a, out);
    field.units->invert(a, out);
    REQUIRE(mpz_size(integer_in(out).get_mpz_t()) <= field.form.limbs());
  }
}

// Su and Bai.

/// Algorithm 1, row by row as it is printed.
mpz_class sigma_by_rows(const Field& field, const mpz_class& a, const mpz_class& b,
                        const mpz_class& c, const mpz_class& d) {
  const mpz_class radix = mpz_class{1} << limb_bits;
  mpz_class sum;
  mpz_class delayed;
  for (unsigned place = 0; place <= field.form.montgomery_bits; place += limb_bits) {
    const mpz_class quotient = sum % radix;
    sum = sum / radix + delayed * ((field.p + 1) / radix / radix) + (b >> place) % radix * a +
          (d >> place) % radix * c;
    delayed = quotient;
  }
  return sum + delayed * ((field.p + 1) / radix);
}

TEST_CASE("sigma gives the bits of Algorithm 1, without Algorithm 2's last shift") {
  const Field field("montgomery", GENERATE(from_range(montgomery_primes)));
  std::mt19937_64 rng{seed()};
  for (int trial = 0; trial < 100; ++trial) {
    CAPTURE(seed(), field.p, trial);
    std::array<Value, 4> words;
    for (Value& word : words) word = edge_biased_word(field.form, rng);
    const mpz_class a0 = integer_in(words[0]);
    const mpz_class a1 = integer_in(words[1]);
    const mpz_class b0 = integer_in(words[2]);
    const mpz_class b1 = integer_in(words[3]);
    REQUIRE(integer_in(field.mul(words[0], words[2])) == sigma_by_rows(field, a0, b0, 0, 0));
    Value out;
    field.units->mul_fp2(0, words[0], words[1], words[2], words[3], out);
    REQUIRE(integer_in(out) == sigma_by_rows(field, a0, b0, 2 * field.p - a1, b1));
    field.units->mul_fp2(1, words[0], words[1], words[2], words[3], out);
    REQUIRE(integer_in(out) == sigma_by_rows(field, a0, b1, a1, b0));
    // Equation 15, whose middle term must take off z0 and z2.
    const auto [x0, x1, y0, y1] = std::array{field.element(words[0]), field.element(words[1]),
                                             field.element(words[2]), field.element(words[3])};
    REQUIRE(field.holds(out, (x0 + x1) * (y0 + y1) - x0 * y0 - x1 * y1));
  }
}

TEST_CASE("the Montgomery factors are those of Table 2") {
  CHECK(form_for("montgomery", "p434").montgomery_bits == 8 * 64);
  CHECK(form_for("montgomery", "p503").montgomery_bits == 9 * 64);
  CHECK(form_for("montgomery", "p610").montgomery_bits == 11 * 64);
  CHECK(form_for("montgomery", "p751").montgomery_bits == 13 * 64);
}

TEST_CASE("Kaliski's inversion ends, starts k at 0 and has the right sign") {
  const Field field("montgomery", GENERATE(from_range(montgomery_primes)));
  const mpz_class top_bit = mpz_class{1} << (mpz_sizeinbase(field.p.get_mpz_t(), 2) - 1);
  // The word 1 needs the fewest rounds, and meets u = v in the last; the top bit needs the most.
  std::vector<Value> words = {word_of(1), word_of(top_bit), word_of(field.p + 1),
                              word_of(2 * field.p - 1)};
  std::mt19937_64 rng{seed()};
  for (int trial = 0; trial < 40; ++trial) words.push_back(edge_biased_word(field.form, rng));
  words.insert(words.end(), {word_of(0), word_of(field.p)});
  for (const Value& word : words) {
    CAPTURE(seed(), field.p, integer_in(word));
    mpz_class expected = field.element(word);
    if (expected != 0) mpz_invert(expected.get_mpz_t(), expected.get_mpz_t(), field.p.get_mpz_t());
    Value out;
    field.units->invert(word, out);
    REQUIRE(field.holds(out, expected));
  }
}

// Liu, Ni, Liu, Liu and O'Neill.

Natural natural(const mpz_class& number) {
  return Natural{std::span{mpz_limbs_read(number.get_mpz_t()), mpz_size(number.get_mpz_t())}};
}

TEST_CASE("Barrett division mends lines 1, 5 and 7 and the range of Algorithm 3") {
  const Representation form = form_for("ffm1", GENERATE(as<std::string>{}, p771, "p610"));
  const mpz_class root = integer_in(form.root);
  const BarrettDivision by_root(natural(root), natural(modulus(form)));
  const auto require_exact = [&](const mpz_class& input) {
    CAPTURE(seed(), root, input);
    const BarrettDivision::Result result = by_root.divide(natural(input));
    REQUIRE((result.quotient == natural(input / root)));
    REQUIRE((result.remainder == natural(input % root)));
  };
  SECTION("line 1 keeps the low bits, not the input mod P") { require_exact(root * root - 1); }
  SECTION("line 5 corrects a remainder that equals P") { require_exact(root); }
  SECTION("line 7 raises the quotient") { require_exact(root + 1); }
  SECTION("the input runs up to 2R^2 - 1") { require_exact(2 * root * root - 1); }
  SECTION("one correction is enough") {
    std::mt19937_64 rng{seed()};
    for (int trial = 0; trial < 1000; ++trial) {
      require_exact(edge_biased_below(2 * root, rng) * root + edge_biased_below(root, rng));
    }
  }
}

TEST_CASE("Barrett division takes as many places as its largest input has above the shift") {
  const auto places = [](const std::string& algorithm, const std::string& prime) {
    const Representation form = form_for(algorithm, prime);
    const mpz_class p = modulus(form);
    return BarrettDivision(Natural{form.root.limbs},
                           natural(form.form == Form::ffm ? p : mpz_class{p * p}))
        .places();
  };
  CHECK(places("ffm1", p771) == 578);
  CHECK(places("ffm1", "p610") == 458);
  CHECK(places("ffm2", "p434") == 651);
  CHECK(places("ffm2", "p751") == 1130);
  CHECK(places("ffm2", p771) == 1155);
}

TEST_CASE("EFFM and FFM1 mend Algorithms 1 and 4") {
  const Field field(GENERATE(as<std::string>{}, "effm", "ffm1"),
                    GENERATE(as<std::string>{}, p771, "p610"));
  const mpz_class r = integer_in(field.form.root);
  SECTION("the quotient goes to the next digit, not the remainder") {
    field.require_product(r - 1, r - 2);
    field.require_product((r - 1) * r, r - 2);
  }
  SECTION("the middle coefficient is not left at 0") { field.require_product(2 * r, 3); }
  SECTION("operands and result are negated") {
    field.require_product(r * r + 5, 7);
    field.require_product(r * r + 5, r * r + 7);
  }
  SECTION("the whole coefficient of R^2 is halved, as it is not in Equation 3") {
    field.require_product(r * r, 6);
  }
  SECTION("the last line's sum is carried") {
    field.require_product(r * r - 1, r * r - r - 1);
    // Only a product that lands on 1 or R^2 carries all the way.
    std::mt19937_64 rng{seed()};
    for (int trial = 0; trial < 200; ++trial) {
      const mpz_class a = edge_biased_below(field.p - 1, rng) + 1;
      mpz_class inverse;
      mpz_invert(inverse.get_mpz_t(), a.get_mpz_t(), field.p.get_mpz_t());
      field.require_product(a, inverse);
      field.require_product(a, inverse * r * r % field.p);
    }
  }
}

TEST_CASE("FFM1 can give zero as p, which converts to 0") {
  const Field field("ffm1", p771);
  const Value product = field.mul(field.word(0), field.word(field.p - 1));
  CHECK(from_digits(field.form, product) == field.p);
  Value plain;
  field.units->convert(product, plain);
  CHECK(plain == Value{});
}

TEST_CASE("FFM2 subtracts p from a sum that equals it, as line 5 of Algorithm 5 does not") {
  const Field field("ffm2", "p751");
  CHECK(field.mul(word_of(field.p), word_of(1)) == Value{});
}

/// The count of pairs of operands, up to `largest`, whose product is wrong.
long wrong_products(const Field& field, long largest) {
  const Residues residues(field.form);
  const long p = field.p.get_si();
  std::vector<Value> words;
  for (long number = 0; number <= largest; ++number) words.push_back(field.word(number));
  long wrong = 0;
  for (long a = 0; a <= largest; ++a) {
    for (long b = 0; b <= largest; ++b) {
      Residue product;
      const bool is_element = residues.read(field.mul(words[a], words[b]), product);
      if (!is_element || product[0] != static_cast<Limb>(a * b % p)) ++wrong;
    }
  }
  return wrong;
}

TEST_CASE("the FFM multipliers are right for all pairs of operands of two small primes") {
  const long p = GENERATE(71, 647);
  CHECK(wrong_products({"effm", std::to_string(p)}, p) == 0);
  CHECK(wrong_products({"ffm1", std::to_string(p)}, p) == 0);
  CHECK(wrong_products({"ffm2", std::to_string(p)}, p - 1) == 0);
}

TEST_CASE("FFM2 takes the quotient from the remainder if p - 1 divides, against section 4.1.2") {
  // 433 is 1 mod 4, so no design has it.
  const Representation form{.digits = 1,
                            .digit_bits = limb_bits,
                            .form = Form::binary,
                            .prime = word_of(433),
                            .root = word_of(432)};
  CHECK(wrong_products({"ffm2", form}, 432) == 0);
}

}  // namespace
}  // namespace isovp::test
