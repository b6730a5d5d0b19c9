#pragma once

#include "models/types/word.hpp"

namespace isovp {

/// What a clock may offer beside its edges, so that a long `wait` wakes no module. It must be the
/// clock of one accelerator alone. With any other clock the model wakes on every edge.
class SkippingClock {
 public:
  /// On an edge: the next `edges` need not be signalled. The clock may signal some all the same.
  virtual void skip(Cycle edges) = 0;
  /// How many of them have passed unsignalled before the present time.
  [[nodiscard]] virtual Cycle skipped() const = 0;

 protected:
  ~SkippingClock() = default;
};

}  // namespace isovp
