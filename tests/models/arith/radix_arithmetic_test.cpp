#include "models/arith/radix_arithmetic.hpp"

#include <fstream>
#include <sstream>

#include "models/arith/radix_kernel.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/operands.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

Value apply(const Arithmetic& units, const std::string& operation, const Value& a, const Value& b) {
  Value out;
  if (operation == "add") units.add(a, b, out);
  if (operation == "sub") units.sub(a, b, out);
  if (operation == "mul") units.mul(a, b, out);
  if (operation == "convert") units.convert(a, out);
  return out;
}

Value parse_digits(const Representation& form, const std::string& text) {
  std::istringstream stream{text};
  std::vector<Digit> digits;
  for (std::string hex; std::getline(stream, hex, ',');) {
    Digit& digit = digits.emplace_back();
    for (const char place : hex) digit = digit << 4 | std::stoul(std::string{place}, nullptr, 16);
  }
  REQUIRE(digits.size() == form.digits);
  return value_of(form, digits);
}

/// Requires the value, the invariant, and the exact integer from the converter.
void require_element(const Representation& form, const Arithmetic& units, const Value& result,
                     const mpz_class& expected) {
  const mpz_class reduced = from_digits(form, to_digits(form, expected));
  CAPTURE(digits_text(form, result));
  REQUIRE(invariant_breach(form, result).empty());
  REQUIRE(mpz_class{from_digits(form, result) % modulus(form)} == reduced);
  const Value converted = apply(units, "convert", result, {});
  REQUIRE(from_converted(form, converted) == reduced);
  for (unsigned i = 0; i < form.digits; ++i) {
    REQUIRE(bit_length(form.digit(converted, i)) <= form.digit_bits);
  }
}

}  // namespace

TEST_CASE("every unit agrees with GMP and keeps the invariant") {
  const Representation form = GENERATE(from_range(all_representations));
  CAPTURE(seed(), form.digits, form.digit_bits, radix_obstacle(form));
  REQUIRE(radix_obstacle(form).empty());
  const auto units = make_radix_arithmetic(form);
  std::mt19937_64 rng{seed()};
  for (int trial = 0; trial < 1000; ++trial) {
    const auto draw = trial % 8 == 0 ? uniform_element : edge_biased_element;
    const Value a = draw(form, rng);
    const Value b = draw(form, rng);
    const mpz_class x = from_digits(form, a);
    const mpz_class y = from_digits(form, b);
    CAPTURE(digits_text(form, a), digits_text(form, b));
    require_element(form, *units, a, x);
    require_element(form, *units, apply(*units, "add", a, b), x + y);
    require_element(form, *units, apply(*units, "sub", a, b), x - y);
    require_element(form, *units, apply(*units, "mul", a, b), x * y);
  }
}

TEST_CASE("every corner vector gives its value") {
  const auto [name, form, vectors] = GENERATE(table<std::string, Representation, int>(
      {{"p434", p434, 210}, {"p503", p503, 233}, {"p610", p610, 210}, {"p751", p751, 245}}));
  const auto units = make_radix_arithmetic(form);
  std::ifstream file{ISOVP_SOURCE_DIR "/tests/data/corners/" + name + ".txt"};
  int seen = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    std::string operation, a, b, expected;
    std::istringstream{line} >> operation >> a >> b >> expected;
    INFO(line);
    require_element(form, *units,
                    apply(*units, operation, parse_digits(form, a), parse_digits(form, b)),
                    mpz_class{expected, 16});
    ++seen;
  }
  CHECK(seen == vectors);
}

TEST_CASE("run-time and compile-time shapes agree digit for digit") {
  const Representation form = GENERATE(from_range(sike_representations));
  const std::string operation = GENERATE("add", "sub", "mul", "convert");
  const auto fixed = make_radix_arithmetic(form);
  const RadixKernel<RuntimeShape> general{RuntimeShape{form}};
  REQUIRE(dynamic_cast<const RadixKernel<RuntimeShape>*>(fixed.get()) == nullptr);
  std::mt19937_64 rng{seed()};
  for (int trial = 0; trial < 1000; ++trial) {
    const Value a = edge_biased_element(form, rng);
    const Value b = edge_biased_element(form, rng);
    CAPTURE(seed(), operation, digits_text(form, a), digits_text(form, b));
    REQUIRE(apply(*fixed, operation, a, b) == apply(general, operation, a, b));
  }
}

TEST_CASE("the units write only the representation's limbs, even for garbage") {
  const Representation form = GENERATE(from_range(all_representations));
  const auto units = make_radix_arithmetic(form);
  std::mt19937_64 rng{seed()};
  Value out;
  out.limbs.fill(0xbad);
  for (int trial = 0; trial < 100; ++trial) {
    const Value a = garbage_word(form, rng);
    const Value b = garbage_word(form, rng);
    units->add(a, b, out);
    units->sub(a, b, out);
    units->mul(a, b, out);
    units->convert(a, out);
  }
  for (unsigned i = form.limbs(); i < max_limbs; ++i) CHECK(out.limbs[i] == 0xbad);
}

TEST_CASE("a representation beyond the units' limits is named as such") {
  using Catch::Contains;
  Representation wrong_width = p751;
  wrong_width.digit_bits = 64;
  CHECK_THAT(radix_obstacle({}), Contains("at least 2 digits"));
  CHECK_THAT(radix_obstacle(representation_of(31, 20, 1, 3)), Contains("at least 2 digits"));
  CHECK_THAT(radix_obstacle(wrong_width), Contains("bit length"));
  CHECK_THAT(radix_obstacle(representation_of(31, 20, 12, 0)), Contains("does not divide"));
  CHECK_THAT(radix_obstacle(representation_of(31, 20, 12, 5)), Contains("does not divide"));
  CHECK_THAT(radix_obstacle(representation_of(31, 20, 21, 3)), Contains("20 limbs"));
  CHECK_THAT(radix_obstacle(representation_of(36, 23, 11, 3)), Contains("20 limbs"));
  CHECK_THAT(radix_obstacle(representation_of(4, 1, 3, 3)), Contains("too small"));
  CHECK_THAT(radix_obstacle(representation_of(65, 37, 2, 1)), Contains("too wide"));
}

TEST_CASE("the multiplier that this processor gets gives the portable one's digits") {
  std::vector<Representation> forms(all_representations.begin(), all_representations.end());
  // The corners of what the vector path takes.
  forms.insert(forms.end(), {representation_of(26, 23, 16, 3), representation_of(52, 6, 8, 2),
                             representation_of(24, 2, 9, 1), representation_of(27, 22, 15, 4)});
  std::mt19937_64 rng{seed()};
  for (const Representation& form : forms) {
    CAPTURE(seed(), form.digits, form.digit_bits);
    REQUIRE(radix_obstacle(form).empty());
    const auto chosen = make_radix_arithmetic(form);
    const auto portable = make_portable_radix_arithmetic(form);
    for (int trial = 0; trial < 20'000; ++trial) {
      const Value a = (trial % 2 == 0 ? uniform_element : edge_biased_element)(form, rng);
      const Value b = (trial % 3 == 0 ? uniform_element : edge_biased_element)(form, rng);
      if (apply(*chosen, "mul", a, b) != apply(*portable, "mul", a, b))
        FAIL(digits_text(form, a) << " times " << digits_text(form, b));
    }
  }
}

}  // namespace isovp::test
