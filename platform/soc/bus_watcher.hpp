#pragma once

#include <cstdint>
#include <span>

namespace isovp {

struct BusTransfer {
  bool is_write = false;
  std::uint32_t address = 0;
  std::span<const std::uint8_t> data;
};

/// Hears of each of a driver's transfers that succeeded.
class BusWatcher {
 public:
  virtual ~BusWatcher() = default;

  virtual void on_transfer(const BusTransfer& transfer) = 0;
};

}  // namespace isovp
