#pragma once

#include <string>
#include <string_view>

namespace isovp {

/// Leaves out the middle of each line of more than 2,000 bytes. An error message has such a line
/// when it quotes a huge input.
std::string with_long_lines_cut(std::string_view text);

}  // namespace isovp
