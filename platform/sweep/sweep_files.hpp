#pragma once

#include "models/types/embedded_file.hpp"

namespace isovp {

std::span<const EmbeddedFile> embedded_sweep();

/// A file of this folder that CMakeLists.txt embeds.
inline std::string_view sweep_file(std::string_view name) {
  return embedded_text(embedded_sweep(), name);
}

}  // namespace isovp
