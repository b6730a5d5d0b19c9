#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "models/types/word.hpp"

namespace isovp {

/// A RAM whose overwritten contents stay in place for `depth` more writes, so that an operation
/// in flight can refer to its operands and need not copy them.
template <typename T>
class VersionedRam {
 public:
  /// Names one content of a word. Unlike a pointer, it also holds in a copy of the RAM.
  using Version = std::uint32_t;

  VersionedRam(unsigned words, unsigned depth)
      : cells_(words + depth + 1), live_(words), spare_(depth + 1) {
    std::iota(live_.begin(), live_.end(), 0);
    std::iota(spare_.begin(), spare_.end(), words);
  }

  const T& operator[](RamAddress address) const { return cells_[live_[address]]; }
  [[nodiscard]] Version version_of(RamAddress address) const { return live_[address]; }
  [[nodiscard]] const T& content(Version version) const { return cells_[version]; }

  /// Gives the word a new cell, which the caller must fill.
  T& overwrite(RamAddress address) {
    std::swap(live_[address], spare_[oldest_]);
    if (++oldest_ == spare_.size()) oldest_ = 0;
    return cells_[live_[address]];
  }

  /// The word's cell, to be changed. With `apart`, what has already read the word keeps the old
  /// one.
  T& amend(RamAddress address, bool apart) {
    if (apart) {
      cells_.push_back(T(cells_[live_[address]]));
      live_[address] = static_cast<Version>(cells_.size() - 1);
    }
    return cells_[live_[address]];
  }

 private:
  std::vector<T> cells_;
  std::vector<Version> live_;
  std::vector<Version> spare_;
  std::size_t oldest_ = 0;
};

}  // namespace isovp
