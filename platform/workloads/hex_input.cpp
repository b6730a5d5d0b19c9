#include "platform/workloads/hex_input.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/source.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

bool is_control(unsigned char c) { return std::iscntrl(c) != 0 && std::isspace(c) == 0; }
bool is_ascii(unsigned char c) { return c < 0x80; }

std::string without_comments(const Source& source) {
  std::string text;
  for (unsigned number = 1; number <= source.line_count(); ++number) {
    const std::string_view line = source.line(number);
    text += line.substr(0, line.find('#'));
  }
  return text;
}

/// In UTF-16, every other byte of hex is zero.
bool is_utf16(std::string_view content, std::size_t least) {
  return (content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff")) &&
         content.size() > 4 * least &&
         static_cast<std::size_t>(std::ranges::count(content, '\0')) > content.size() / 3;
}

/// Whether it is enough hex, with a few stray bytes such as a no-break space. A signed message may
/// have any length, so such a file would pass for raw bytes, and its signature for a bad one.
/// In a raw signature over half of the bytes are stray, so it is never taken for hex.
bool is_damaged_hex(std::string_view content, std::size_t least) {
  const auto count = [](std::string_view text, auto holds) {
    return static_cast<std::size_t>(std::ranges::count_if(text, holds));
  };
  const auto is_stray = [](unsigned char c) { return !is_ascii(c) || (c != 0 && is_control(c)); };
  return count(content, [](unsigned char c) { return std::isxdigit(c) != 0; }) >= 2 * least &&
         count(content.substr(0, least), is_stray) <= least / 8;
}

Bytes parse_hex_file(const Source& source, bool has_raw_length) try {
  return parse_hex_bytes(without_comments(source), source.name());
} catch (const InputError& error) {
  if (!has_raw_length) throw;
  throw InputError(fmt::format("{}; if these are raw bytes, they look like text: give them as hex",
                               error.what()));
}

Bytes read_hex_argument(const std::string& option, const std::string& value, std::size_t least) {
  if (value.find_first_of("./") != std::string::npos)
    throw InputError(fmt::format("{}: there is no file {}", option, value));
  try {
    return parse_hex_bytes(value, option);
  } catch (const InputError& error) {
    if (value.size() >= least) throw;
    throw InputError(fmt::format("{}, and there is no such file", error.what()));
  }
}

}  // namespace

Bytes parse_hex_or_raw(const std::string& name, std::string_view content, std::size_t least,
                       std::size_t most) {
  if (is_utf16(content, least)) throw InputError(name + " is UTF-16 text; save it as UTF-8");
  if (is_damaged_hex(content, least)) return parse_hex_file({name, content}, false);
  if (std::ranges::none_of(content, is_control)) {
    const Source source(name, content);
    const std::string text = without_comments(source);
    const bool fits_as_raw = least <= content.size() && content.size() <= most;
    const bool is_plain_text = std::ranges::all_of(source.text(), is_ascii) ||
                               (text.size() >= 2 * least && std::ranges::all_of(text, is_ascii));
    if (!fits_as_raw || is_plain_text) return parse_hex_file(source, content.size() == least);
  }
  return {content.begin(), content.end()};
}

HexInput::HexInput(std::string option, std::string value)
    : option_(std::move(option)), value_(std::move(value)) {
  std::error_code ignored;
  if (std::filesystem::exists(value_, ignored)) content_ = read_file(value_);
}

Bytes HexInput::bytes(std::size_t least, std::size_t most) const {
  return content_ ? parse_hex_or_raw(value_, *content_, least, most)
                  : read_hex_argument(option_, value_, least);
}

}  // namespace isovp
