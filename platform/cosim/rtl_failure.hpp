#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/types/word.hpp"

namespace isovp {

/// Why the bridge gave up on the RTL.
struct RtlFailure {
  enum class Kind : std::uint8_t {
    difference,     ///< It disagrees with the cycle model.
    breach,         ///< It breaks the bus protocol or the trace port's rules, or calls `$fatal`.
    unloaded_word,  ///< The program's fault: it ran into ROM that the host never wrote.
  };

  Kind kind = Kind::difference;
  std::string subject{};  ///< Free of values, so that like failures have the same.
  std::string detail{};   ///< Indented lines, each with a newline before it.

  Cycle cycle = 0;                 ///< Of the latest run.
  Cycle elapsed = 0;               ///< Through all runs, as a trace window counts.
  std::optional<RomAddress> pc{};  ///< If a word was running.
};

}  // namespace isovp
