#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/rtl/sources.hpp"
#include "platform/fpga/resources.hpp"

namespace isovp {

enum class FpgaFamily : std::uint8_t { xc7, ecp5 };

/// A board's folder: its board.toml and its other files. docs/bitstream.md has the format.
struct BoardDescription {
  std::string title{};
  std::string top{};
  double oscillator_mhz = 0;
  std::string serial_chip{};
  std::uint64_t fastest_baud = 0;
  FpgaFamily family = FpgaFamily::xc7;

  // Only for the ECP5, whose bitstream isovp builds itself.
  std::string loader{};  ///< A command that takes the bitstream's name.
  std::string device{};  ///< These three are in nextpnr's words.
  std::string package{};
  std::string speed{};
  Resources capacity{};
  std::string pins{};  ///< The text of its .lpf file.

  std::vector<RtlFile> files{};
};

/// A built-in board, or else a folder. Throws InputError.
BoardDescription load_board(const std::string& name);

}  // namespace isovp
