#pragma once

#include <vector>

#include "models/support/source.hpp"

namespace isovp {

/// The names that mean nothing where they stand, in a .uc file and the user's files that it
/// imports. The compiler sees only what an entry reaches; this also reads routines that nothing
/// calls and branches that are not taken.
std::vector<Diagnostic> find_unknown_names(const Source& main);

}  // namespace isovp
