#pragma once

#include <string>
#include <string_view>

#include "models/isa/source.hpp"
#include "models/types/design.hpp"

namespace isovp {

Design parse_design(const Source& source);

/// Applies one "KEY=VALUE", as given to --set.
void override_design(Design& design, std::string_view assignment);

/// A commented design file that parses back to `design`.
std::string design_text(const Design& design);

}  // namespace isovp
