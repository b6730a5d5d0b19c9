#pragma once

#include "models/design/machine.hpp"

namespace isovp {

/// The sizes and times of Su and Bai's units in the RTL.
struct QmmShape {
  QmmShape() = default;
  /// The machine must have those units, for F_p² and on shared ports.
  explicit QmmShape(const Machine& machine);

  unsigned data_rows = 1;  ///< Those of a RAM word's rows that a value below 2p reaches.
  unsigned batches = 2;    ///< Of a multiplicand. The quotient pipeline needs two.
  unsigned rounds = 2;     ///< Of a product: one more than the Montgomery factor has digits.
  unsigned least_mul_latency = 0;

  // From an operation's first load to its store.
  unsigned sum_delay = 2;
  unsigned whole_sum_delay = 3;  ///< In F_p².
  unsigned select_delay = 2;
};

}  // namespace isovp
