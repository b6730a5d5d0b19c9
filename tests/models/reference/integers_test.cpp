
#include "models/reference/residues.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/operands.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {

/// R = 6 and p = 71.
constexpr Representation toy = representation_of(1, 1, 3, 3);

TEST_CASE("integers go to digits and back") {
  CHECK(modulus(toy) == 71);
  CHECK(digits_text(toy, to_digits(toy, 50)) == "2,2,1");
  CHECK(digits_text(toy, to_digits(toy, -1)) == "4,5,1");
  CHECK(digits_text(toy, to_digits(toy, 71)) == "0,0,0");
  CHECK(from_digits(toy, value_of(toy, {6, 5, 1})) == 72);
  CHECK(from_converted(toy, value_of(toy, {6, 5, 1})) == 0156);
  CHECK(digits_text(p434, to_digits(p434, mpz_class{1} << 70)) == "400000000000000000,0,0,0,0,0");
}

TEST_CASE("each breach of the invariant is named") {
  CHECK(invariant_breach(toy, value_of(toy, {6, 4, 1})).empty());
  CHECK(invariant_breach(toy, value_of(toy, {5, 5, 1})).empty());
  CHECK(invariant_breach(toy, value_of(toy, {7, 0, 0})) == "digit 0 is above the radix");
  CHECK(invariant_breach(toy, value_of(toy, {0, 6, 0})) == "digit 1 is not below the radix");
  CHECK(invariant_breach(toy, value_of(toy, {0, 0, 2})) == "digit 2 is not below the top radix");
  CHECK(invariant_breach(toy, value_of(toy, {6, 5, 1})) == "the value is above p");
}

TEST_CASE("little-endian bytes are padded and cut to length") {
  CHECK(from_little_endian(Bytes{0x34, 0x12, 0}) == 0x1234);
  CHECK(from_little_endian({}) == 0);
  CHECK(to_little_endian(0x1234, 3) == Bytes{0x34, 0x12, 0});
  CHECK(to_little_endian(0x1234, 1) == Bytes{0x34});
  CHECK(to_little_endian(0, 2) == Bytes{0, 0});
}

TEST_CASE("the checker's limb arithmetic agrees with plain integers") {
  const Representation form = GENERATE(from_range(all_representations));
  const Residues field{form};
  const mpz_class p = modulus(form);
  std::mt19937_64 rng{seed()};
  for (int trial = 0; trial < 1000; ++trial) {
    const auto draw = trial % 4 == 0 ? uniform_element : edge_biased_element;
    const Value a = draw(form, rng);
    const Value b = draw(form, rng);
    CAPTURE(seed(), form.digit_bits, digits_text(form, a), digits_text(form, b));
    const mpz_class x = from_digits(form, a);
    const mpz_class y = from_digits(form, b);
    Residue left;
    Residue right;
    Residue out;
    REQUIRE(field.read(a, left));
    REQUIRE(field.read(b, right));
    REQUIRE(field.integer(left) == mpz_class{x % p});
    field.add(left, right, out);
    REQUIRE(field.integer(out) == mpz_class{(x + y) % p});
    field.sub(left, right, out);
    REQUIRE(field.integer(out) == mpz_class{(x + p - y) % p});
    field.mul(left, right, out);
    REQUIRE(field.integer(out) == mpz_class{x * y % p});
    REQUIRE(field.is_product(left, right, out));
    for (const mpz_class& error :
         {mpz_class{1}, mpz_class{p - 1}, from_digits(form, draw(form, rng))}) {
      REQUIRE(field.is_product(left, right, field.reduce(x * y + error)) == (error % p == 0));
      REQUIRE(field.is_sum(left, right, field.reduce(x + y + error)) == (error % p == 0));
      REQUIRE(field.is_sum_of_products(left, right, right, right,
                                       field.reduce((x + y) * y + error)) == (error % p == 0));
    }

    Value nudged = a;
    const auto index = static_cast<unsigned>(rng() % form.digits);
    form.set_digit(nudged, index, form.digit(a, index) + 1);
    REQUIRE(field.read(nudged, out) == invariant_breach(form, nudged).empty());
  }
}

}  // namespace isovp::test
