#pragma once

#include <map>
#include <string>
#include <string_view>

namespace isovp {

/// The source module by the name of a cell. A LUT may merge the logic of several modules, so it is
/// listed only if it drives a signal of the source.
using CellModules = std::map<std::string, std::string, std::less<>>;

/// From the flat netlist that Yosys writes as JSON.
CellModules modules_of_cells(std::string_view netlist, const std::string& top);

}  // namespace isovp
