#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "models/types/embedded_file.hpp"

namespace isovp {

/// The scripts and the SystemVerilog of this folder, by their paths in it.
std::span<const EmbeddedFile> embedded_fpga();

inline std::string_view fpga_file(std::string_view name) {
  const std::span<const EmbeddedFile> files = embedded_fpga();
  const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
  if (found == files.end()) throw std::logic_error(std::string(name) + " is not built in");
  return found->text;
}

}  // namespace isovp
