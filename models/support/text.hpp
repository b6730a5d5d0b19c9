#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gmpxx.h>

#include "models/types/value.hpp"

namespace isovp {

std::string_view trim(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// What stands between runs of white space.
std::vector<std::string_view> split_words(std::string_view text);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

std::string lower_case(std::string_view text);

/// A decimal or 0x hex integer, with an optional minus sign.
std::optional<mpz_class> parse_integer(std::string_view text);

/// A finite decimal number, such as 155.8 or 1e3.
std::optional<double> parse_real(std::string_view text);

/// A hex integer, with or without 0x.
std::optional<mpz_class> parse_hex_integer(std::string_view text);

/// Hex in either case, with any white space and an optional 0x. `what` names it in errors.
Bytes parse_hex_bytes(std::string_view text, std::string_view what);

/// Upper case, as known-answer files have it.
std::string hex_text(std::span<const std::uint8_t> bytes);

/// Such as "1 cycle" and "2 cycles".
std::string counted(std::uint64_t count, std::string_view noun);

/// Two lines that go on from a mismatch's first.
std::string expected_and_actual(std::string_view expected, std::string_view actual);

/// "; did you mean 'x'?" for a near miss, else nothing.
std::string did_you_mean(std::string_view mistyped, const std::vector<std::string>& choices);

/// The same, or else the choices if they are few.
std::string suggestion(std::string_view mistyped, const std::vector<std::string>& choices);

}  // namespace isovp
