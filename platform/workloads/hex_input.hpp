#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "models/types/value.hpp"

namespace isovp {

/// The bytes of a file of hex or of raw bytes. The caller expects from `least` to `most` of them,
/// which helps to tell the forms apart; it must still check the length. Throws InputError.
Bytes parse_hex_or_raw(const std::string& name, std::string_view content, std::size_t least,
                       std::size_t most);

/// The value of an option that takes hex, or such a file. It reads the file once, since that may be
/// a pipe. Throws InputError.
class HexInput {
 public:
  HexInput(std::string option, std::string value);

  [[nodiscard]] const std::string& option() const { return option_; }
  [[nodiscard]] bool empty() const { return value_.empty(); }
  /// Empty unless the value names a file.
  [[nodiscard]] std::string file_content() const { return content_.value_or(""); }
  [[nodiscard]] Bytes bytes(std::size_t least, std::size_t most) const;

 private:
  std::string option_;
  std::string value_;
  std::optional<std::string> content_;
};

inline Bytes read_hex_or_raw(const std::string& option, const std::string& value, std::size_t least,
                             std::size_t most) {
  return HexInput(option, value).bytes(least, most);
}

inline Bytes read_hex_or_raw(const std::string& option, const std::string& value,
                             std::size_t length) {
  return read_hex_or_raw(option, value, length, length);
}

}  // namespace isovp
