#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "models/types/word.hpp"

namespace isovp {

/// A RAM whose overwritten contents stay in place for `depth` more writes, so that an operation
/// in flight can point at its operands and need not copy them.
template <typename T>
class VersionedRam {
 public:
  VersionedRam(unsigned words, unsigned depth) : cells_(words + depth + 1) {
    for (T& cell : cells_) (live_.size() < words ? live_ : spare_).push_back(&cell);
  }
  VersionedRam(const VersionedRam&) = delete;
  VersionedRam& operator=(const VersionedRam&) = delete;

  const T& operator[](RamAddress address) const { return *live_[address]; }

  /// Gives the word a new cell, which the caller must fill.
  T& overwrite(RamAddress address) {
    std::swap(live_[address], spare_[oldest_]);
    if (++oldest_ == spare_.size()) oldest_ = 0;
    return *live_[address];
  }

 private:
  std::vector<T> cells_;
  std::vector<T*> live_;
  std::vector<T*> spare_;
  std::size_t oldest_ = 0;
};

}  // namespace isovp
