#pragma once

#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmpxx.h>

#include "models/support/text.hpp"
#include "models/types/value.hpp"

namespace isovp {

/// "next_bit" gives "NextBit".
inline std::string camel_case(std::string_view name) {
  std::string text;
  for (const std::string_view word : split(name, '_')) {
    text += static_cast<char>(std::toupper(word.front()));
    text += word.substr(1);
  }
  return text;
}

/// The body of a SystemVerilog package of constants.
class Package {
 public:
  void heading(std::string_view comment) { text_ += fmt::format("\n  // {}\n", comment); }
  void number(std::string_view name, unsigned value) {
    text_ += fmt::format("  localparam int {} = {};\n", name, value);
  }
  void bits(std::string_view name, unsigned width, Digit value) {
    text_ +=
        fmt::format("  localparam logic [{}:0] {} = {}'h{:x};\n", width - 1, name, width, value);
  }
  void wide(std::string_view name, unsigned width, const mpz_class& value) {
    text_ += fmt::format("  localparam logic [{}:0] {} = {}'h{};\n", width - 1, name, width,
                         value.get_str(16));
  }
  /// Number k is [32*k +: 32], since not every tool takes an array as a parameter.
  void numbers(std::string_view name, const std::vector<unsigned>& values) {
    text_ += fmt::format("  localparam logic [{}:0] {} = {{32'd{}}};\n", 32 * values.size() - 1,
                         name, fmt::join(values.rbegin(), values.rend(), ", 32'd"));
  }
  /// Entry k is [width*k +: width].
  void table(std::string_view name, unsigned width, const std::vector<mpz_class>& entries) {
    text_ += fmt::format("  localparam logic [{}:0] {} = {{", width * entries.size() - 1, name);
    for (std::size_t k = entries.size(); k-- > 0;)
      text_ += fmt::format("\n    {}'h{}{}", width, entries[k].get_str(16), k > 0 ? "," : "};\n");
  }
  void verbatim(std::string_view lines) { text_ += lines; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace isovp
