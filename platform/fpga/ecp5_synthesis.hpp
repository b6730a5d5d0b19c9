#pragma once

#include <filesystem>
#include <string>

#include "platform/fpga/board_clock.hpp"

namespace isovp {

/// A board's top level in the cells of the ECP5. The files are in the cache.
struct Ecp5Netlist {
  std::filesystem::path json;  ///< For nextpnr.
  std::filesystem::path verilog;
};

/// Takes minutes unless the cache has the result. `rtl_directory` is as in rtl_sources(). Throws
/// InputError, also for a design that does not fit.
Ecp5Netlist synthesize_for_ecp5(const Machine& machine, const std::string& rtl_directory,
                                const BoardDescription& board, const ClockSetting& clock);

}  // namespace isovp
