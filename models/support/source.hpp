#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/support/error.hpp"

namespace isovp {

/// A text file that a user wrote, without byte-order mark and carriage returns.
class Source {
 public:
  Source(std::string name, std::string_view text);
  static Source read(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] unsigned line_count() const { return static_cast<unsigned>(line_starts_.size()); }

  /// Lines and columns count from 1. A line past the end is empty.
  [[nodiscard]] std::string_view line(unsigned number) const;

  /// Its text is "file:line:column: message", then the line with a caret under the column.
  [[nodiscard]] Diagnostic diagnostic(unsigned number, unsigned column,
                                      std::string_view message) const;
  /// For a whole line. Its text is "file:line: message", and its column the first that is not
  /// blank.
  [[nodiscard]] Diagnostic diagnostic(unsigned number, std::string_view message) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

}  // namespace isovp
