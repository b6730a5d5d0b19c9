#pragma once

#include <map>
#include <string>
#include <string_view>

namespace isovp {

/// Xilinx primitives by type, such as "LUT6".
using CellCounts = std::map<std::string, unsigned>;

/// What some cells take of a 7-series FPGA.
struct Resources {
  unsigned lut = 0;  ///< Those that serve as inverters, shift registers or memory included.
  unsigned ff = 0;
  unsigned dsp = 0;
  double bram = 0;  ///< Blocks of 36 Kib. One of 18 Kib is a half.

  bool operator==(const Resources&) const = default;
  [[nodiscard]] bool fits_in(const Resources& room) const {
    return lut <= room.lut && ff <= room.ff && dsp <= room.dsp && bram <= room.bram;
  }
};

inline constexpr std::string_view device_name = "xc7vx690t";
inline constexpr Resources device_resources{
    .lut = 433'200, .ff = 866'400, .dsp = 3600, .bram = 1470};

Resources resources_of(const CellCounts& cells);

}  // namespace isovp
