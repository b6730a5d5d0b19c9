#pragma once

#include "models/support/source.hpp"
#include "platform/fpga/board_description.hpp"

namespace isovp {

/// What a board.toml says, without the board's other files and its pins. Throws InputError.
BoardDescription parse_board(const Source& source);

}  // namespace isovp
