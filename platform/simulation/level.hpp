#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace isovp {

enum class Level : std::uint8_t { tlm, cycle };

inline constexpr std::array<std::string_view, 2> level_names = {"tlm", "cycle"};
constexpr std::string_view name_of(Level level) {
  return level_names[static_cast<unsigned>(level)];
}

}  // namespace isovp
