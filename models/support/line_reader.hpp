#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>

#include "models/support/source.hpp"

namespace isovp {

/// Reads the text of a pipe or a terminal as Source reads a file, but a line at a time.
class LineReader {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{16} << 20;

  /// The stream must outlive the reader.
  LineReader(std::istream& stream, std::string name) : stream_(stream), name_(std::move(name)) {}

  /// Nothing at the end. Throws InputError for a line that is too long, or is no text.
  std::optional<std::string> next();

  /// Of the latest line, such as "standard input:3".
  [[nodiscard]] std::string place() const;

 private:
  std::optional<Source> read_to_line_feed();

  std::istream& stream_;
  std::string name_;
  std::size_t number_ = 0;
  std::optional<Source> piece_;  ///< Has several lines if they end in a carriage return alone.
  unsigned lines_taken_ = 0;     ///< Of that piece.
};

}  // namespace isovp
