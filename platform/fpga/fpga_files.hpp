#pragma once

#include "models/types/embedded_file.hpp"

namespace isovp {

/// The scripts and the SystemVerilog of this folder, by their paths in it.
std::span<const EmbeddedFile> embedded_fpga();

inline std::string_view fpga_file(std::string_view name) {
  return embedded_text(embedded_fpga(), name);
}

}  // namespace isovp
