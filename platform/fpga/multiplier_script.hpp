#pragma once

#include <string>

#include "models/design/machine.hpp"

namespace isovp {

/// What the testbench of a lone multiplier plays: a chain of products that begins at the field's
/// edges. GMP gives their values, and the model the cycles of each access.
struct MultiplierScript {
  static constexpr unsigned products = 32;

  explicit MultiplierScript(const Machine& machine);

  std::string text;  ///< For $readmemh.
  std::size_t steps = 0;
  Cycle cycles = 0;
};

}  // namespace isovp
