#pragma once

#include <string>

#include "models/design/machine.hpp"

namespace isovp {

/// The SystemVerilog package `isovp_pkg`: the machine's sizes, its instruction set and the
/// register map. Throws as require_rtl_support() does for any units.
std::string rtl_package_text(const Machine& machine);

}  // namespace isovp
