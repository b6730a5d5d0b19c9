#pragma once

#include <cstdint>
#include <string>

namespace isovp {

struct BoardOptions {
  static constexpr std::uint64_t default_baud = 921'600;

  std::string port{};  ///< The serial device.
  std::uint64_t baud = default_baud;
};

}  // namespace isovp
