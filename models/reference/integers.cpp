#include "models/reference/integers.hpp"

#include <algorithm>

namespace isovp {
namespace {

constexpr int least_significant_first = -1;
constexpr int native_byte_order = 0;

mpz_class evaluate(const Representation& representation, const Value& value,
                   const mpz_class& base) {
  mpz_class sum;
  for (unsigned i = representation.digits; i-- > 0;) {
    sum = sum * base + to_integer(representation.digit(value, i));
  }
  return sum;
}

}  // namespace

Digit to_digit(const mpz_class& number) {
  Digit digit = 0;
  mpz_export(&digit, nullptr, least_significant_first, sizeof digit, native_byte_order, 0,
             number.get_mpz_t());
  return digit;
}

mpz_class to_integer(Digit digit) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), 1, least_significant_first, sizeof digit, native_byte_order, 0,
             &digit);
  return number;
}

std::string hex_text(const mpz_class& number) { return "0x" + number.get_str(16); }

mpz_class modulus(const Representation& representation) {
  mpz_class power;
  mpz_pow_ui(power.get_mpz_t(), to_integer(representation.radix).get_mpz_t(),
             representation.digits);
  return power / representation.wrap_weight - 1;
}

Value to_digits(const Representation& representation, const mpz_class& number) {
  const mpz_class radix = to_integer(representation.radix);
  mpz_class rest;
  mpz_mod(rest.get_mpz_t(), number.get_mpz_t(), modulus(representation).get_mpz_t());
  Value value;
  for (unsigned i = 0; i < representation.digits; ++i) {
    representation.set_digit(value, i, to_digit(rest % radix));
    rest /= radix;
  }
  return value;
}

mpz_class from_digits(const Representation& representation, const Value& value) {
  return evaluate(representation, value, to_integer(representation.radix));
}

mpz_class from_converted(const Representation& representation, const Value& value) {
  return evaluate(representation, value, mpz_class{1} << representation.digit_bits);
}

std::string invariant_breach(const Representation& representation, const Value& value) {
  const unsigned top = representation.digits - 1;
  if (representation.digit(value, 0) > representation.radix) return "digit 0 is above the radix";
  for (unsigned i = 1; i < top; ++i) {
    if (representation.digit(value, i) >= representation.radix) {
      return "digit " + std::to_string(i) + " is not below the radix";
    }
  }
  if (representation.digit(value, top) >= representation.top_radix()) {
    return "digit " + std::to_string(top) + " is not below the top radix";
  }
  if (from_digits(representation, value) > modulus(representation)) return "the value is above p";
  return {};
}

std::string digits_text(const Representation& representation, const Value& value) {
  std::string text;
  for (unsigned i = 0; i < representation.digits; ++i) {
    if (i > 0) text += ',';
    text += to_integer(representation.digit(value, i)).get_str(16);
  }
  return text;
}

mpz_class from_little_endian(std::span<const std::uint8_t> bytes) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), bytes.size(), least_significant_first, 1, native_byte_order, 0,
             bytes.data());
  return number;
}

Bytes to_little_endian(const mpz_class& number, std::size_t length) {
  Bytes bytes(std::max(length, mpz_sizeinbase(number.get_mpz_t(), 256)));
  mpz_export(bytes.data(), nullptr, least_significant_first, 1, native_byte_order, 0,
             number.get_mpz_t());
  bytes.resize(length);
  return bytes;
}

}  // namespace isovp
