#pragma once

#include "models/design/machine.hpp"
#include "models/rtl/package.hpp"

namespace isovp {

/// Adds the constants of every family of units, since tools look up names in unused modules too.
/// Those of another family than the machine's have harmless values.
void add_unit_parameters(Package& package, const Machine& machine);

/// The part of them that the reconfigurable units have.
void add_cgrha_parameters(Package& package, const Machine& machine);

}  // namespace isovp
