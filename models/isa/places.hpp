#pragma once

#include <compare>

namespace isovp {

struct ByteRange {
  unsigned offset = 0;
  unsigned length = 0;

  bool operator==(const ByteRange&) const = default;
  [[nodiscard]] unsigned end() const { return offset + length; }
};

struct SourceLine {
  unsigned file = 0;  ///< An index into Image::sources.
  unsigned line = 0;  ///< From 1; 0 if unknown.

  auto operator<=>(const SourceLine&) const = default;
};

}  // namespace isovp
