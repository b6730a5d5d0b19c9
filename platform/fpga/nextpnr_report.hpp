#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "platform/fpga/cell_modules.hpp"
#include "platform/fpga/resources.hpp"

namespace isovp {

/// A stretch of a routed path within one source module.
struct RoutedLeg {
  std::string module;
  double logic_ns = 0;
  double wire_ns = 0;
};

struct RoutedDesign {
  Resources used;  ///< Here a block RAM has 18 Kib.
  double fmax_mhz = 0;
  std::vector<RoutedLeg> critical_path{};
};

/// From the file that nextpnr writes with --report.
RoutedDesign parse_nextpnr_report(std::string_view text, const CellModules& modules);

/// Follows the router through nextpnr's log.
struct RouterProgress {
  std::size_t connections = 0;
  std::size_t routed = 0;

  /// Whether the line has told of progress.
  bool read(std::string_view line);
};

}  // namespace isovp
