#pragma once

#include <map>
#include <optional>

#include "models/design/machine.hpp"
#include "models/types/observer.hpp"

namespace isovp {

/// Finds each `compare` whose two ranges differ in a single bit. Observers do not see the buffer,
/// so it knows only the bytes that a `store` has written.
class CompareCoverage {
 public:
  /// Follows a run. For such a `compare`, it gives that bit's place within its byte.
  std::optional<unsigned> see(const Step& step, const Machine& machine);

 private:
  [[nodiscard]] std::optional<unsigned> single_difference(const Word& compare, unsigned size) const;

  std::map<RamAddress, Value> converted_;
  std::map<unsigned, std::uint8_t> stored_;
  unsigned cursor_ = 0;
};

}  // namespace isovp
