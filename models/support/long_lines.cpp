#include "models/support/long_lines.hpp"

#include <fmt/format.h>

namespace isovp {

std::string with_long_lines_cut(std::string_view text) {
  constexpr std::size_t longest = 2000;
  constexpr std::size_t kept = 300;
  std::string shorter;
  while (!text.empty()) {
    const std::size_t end = text.find('\n');
    const std::string_view line = text.substr(0, end == std::string_view::npos ? end : end + 1);
    shorter += line.size() <= longest
                   ? std::string(line)
                   : fmt::format("{}[{} more bytes]{}", line.substr(0, kept),
                                 line.size() - 2 * kept, line.substr(line.size() - kept));
    text.remove_prefix(line.size());
  }
  return shorter;
}

}  // namespace isovp
