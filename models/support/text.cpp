#include "models/support/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/error.hpp"

namespace isovp {
namespace {

bool is_space(unsigned char c) { return std::isspace(c) != 0; }
bool is_hex_digit(unsigned char c) { return std::isxdigit(c) != 0; }
bool is_decimal_digit(unsigned char c) { return std::isdigit(c) != 0; }

bool skip_hex_prefix(std::string_view& text) {
  const bool present = text.starts_with("0x") || text.starts_with("0X");
  if (present) text.remove_prefix(2);
  return present;
}

/// An edit adds, drops or replaces a letter, or swaps two neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  std::vector<std::size_t> before_last = row;
  for (std::size_t i = 0; i < a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({last[j] + (a[i] == b[j] ? 0 : 1), last[j + 1] + 1, row[j] + 1});
      if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j])
        row[j + 1] = std::min(row[j + 1], before_last[j - 1] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size())))
    words.emplace_back(text.begin(), std::ranges::find_if(text, is_space));
  return words;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::optional<mpz_class> parse_hex_integer(std::string_view text) {
  skip_hex_prefix(text);
  if (text.empty() || !std::ranges::all_of(text, is_hex_digit)) return std::nullopt;
  return mpz_class(std::string(text), 16);
}

std::optional<mpz_class> parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const bool hex = skip_hex_prefix(text);
  if (text.empty() || !std::ranges::all_of(text, hex ? is_hex_digit : is_decimal_digit)) {
    return std::nullopt;
  }
  const mpz_class magnitude(std::string(text), hex ? 16 : 10);
  return negative ? mpz_class(-magnitude) : magnitude;
}

std::optional<double> parse_real(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

Bytes parse_hex_bytes(std::string_view text, std::string_view what) {
  text = trim(text);
  skip_hex_prefix(text);
  std::string digits(text);
  std::erase_if(digits, is_space);
  if (const auto bad = std::ranges::find_if_not(digits, is_hex_digit); bad != digits.end()) {
    throw InputError(fmt::format("{} is not hex: digit {} is {:?}", what, bad - digits.begin() + 1,
                                 std::string(1, *bad)));
  }
  if (digits.size() % 2 != 0) {
    throw InputError(fmt::format("{} has an odd number of hex digits ({})", what, digits.size()));
  }
  Bytes bytes(digits.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::uint8_t>(std::stoul(digits.substr(2 * i, 2), nullptr, 16));
  }
  return bytes;
}

std::string hex_text(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:02X}", fmt::join(bytes, ""));
}

std::string expected_and_actual(std::string_view expected, std::string_view actual) {
  return fmt::format("\n  expected     {}\n  actual       {}", expected, actual);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string did_you_mean(std::string_view mistyped, const std::vector<std::string>& choices) {
  constexpr std::size_t longest_name = 100;
  if (mistyped.empty() || mistyped.size() > longest_name) return "";
  const std::string lower = lower_case(mistyped);
  std::size_t too_far = std::min((lower.size() + 2) / 3 + 1, lower.size());
  std::string text;
  for (const std::string& choice : choices) {
    if (choice == mistyped) return "";
    if (choice.size() >= lower.size() + too_far) continue;
    if (const std::size_t distance = edit_distance(lower, lower_case(choice)); distance < too_far) {
      too_far = distance;
      text = fmt::format("; did you mean '{}'?", choice);
    }
  }
  return text;
}

std::string suggestion(std::string_view mistyped, const std::vector<std::string>& choices) {
  constexpr std::size_t longest_list = 12;
  std::string nearest = did_you_mean(mistyped, choices);
  if (!nearest.empty() || choices.empty() || choices.size() > longest_list) return nearest;
  return fmt::format("; choose from {}", fmt::join(choices, ", "));
}

}  // namespace isovp
