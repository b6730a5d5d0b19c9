#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace isovp {

enum class Level : std::uint8_t { tlm, cycle, rtl, cosim, board };

inline constexpr std::array<std::string_view, 5> level_names = {"tlm", "cycle", "rtl", "cosim",
                                                                "board"};
constexpr std::string_view name_of(Level level) {
  return level_names[static_cast<unsigned>(level)];
}

constexpr bool runs_rtl(Level level) { return level == Level::rtl || level == Level::cosim; }

}  // namespace isovp
