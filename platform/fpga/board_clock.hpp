#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "models/design/design.hpp"
#include "platform/fpga/board_description.hpp"

namespace isovp {

/// One setting of a board's clock generator.
struct ClockSetting {
  double mhz = 0;
  std::map<std::string, unsigned> parameters{};  ///< For isovp_board_pkg.
};

/// The fastest that the board makes without passing `mhz`. Throws InputError if `mhz` is outside
/// the generator's range.
ClockSetting clock_setting(const BoardDescription& board, double mhz);

/// That for a design, with a whole number of clocks for each bit of the serial line. Throws
/// InputError if the board cannot come near the clock or the rate.
ClockSetting board_clock(const BoardDescription& board, const Design& design, std::uint64_t baud);

}  // namespace isovp
