#pragma once

#include <map>
#include <string>

#include "platform/cosim/plugin/rtl_instance.hpp"

namespace isovp {

/// Whether each of Verilator's coverage points ran in any instance of its module. A point is named
/// as in "isovp_keccak.sv:81 else".
using LineCoverage = std::map<std::string, bool>;

/// Empty unless the library was built with coverage.
LineCoverage read_line_coverage(RtlInstance& instance);

}  // namespace isovp
