#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <gmpxx.h>

#include "models/types/value.hpp"

namespace isovp {

mpz_class to_integer(Digit digit);
Digit to_digit(const mpz_class& number);

/// The number with a 0x prefix.
std::string hex_text(const mpz_class& number);

mpz_class modulus(const Representation& representation);

/// The canonical word for `number` mod p. The number may be negative.
Value to_digits(const Representation& representation, const mpz_class& number);

/// The element that a word means, without any Montgomery factor. It need not be reduced: where
/// the digits have weights, it is their plain sum.
mpz_class from_digits(const Representation& representation, const Value& value);

/// The same, fully reduced.
inline mpz_class element_of(const Representation& representation, const Value& value) {
  return from_digits(representation, value) % modulus(representation);
}

/// The integer in a word that the converter wrote.
mpz_class from_converted(const Representation& representation, const Value& value);

/// How `value` breaks its form's invariant, such as "digit 3 is not below the radix"; or empty.
std::string invariant_breach(const Representation& representation, const Value& value);

/// Comma-separated hex digits, least significant first.
std::string digits_text(const Representation& representation, const Value& value);

mpz_class from_little_endian(std::span<const std::uint8_t> bytes);

/// The low `length` bytes of a number that is not negative.
Bytes to_little_endian(const mpz_class& number, std::size_t length);

}  // namespace isovp
