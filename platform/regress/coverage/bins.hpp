#pragma once

#include <map>
#include <string>

namespace isovp {

/// Whether each bin, by name, was reached.
using Bins = std::map<std::string, bool>;

}  // namespace isovp
