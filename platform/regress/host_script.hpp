#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/support/source.hpp"

namespace isovp {

/// One thing that the host does. A refused access is no error: lockstep compares the refusal.
struct BusStep {
  enum class Kind : std::uint8_t {
    load,    ///< The program and its constants.
    start,   ///< At the program's entry.
    finish,  ///< Polls STATUS until the machine is idle.
    reset,
    wait,  ///< `value` cycles.
    read,
    write,
    write_some,     ///< With only some strobes high.
    back_pressure,  ///< From here on.
    overlap,        ///< From here on, accesses in a row do not wait for each other's responses.
  };

  static constexpr std::uint32_t all_strobes = 0xf;

  Kind kind = Kind::finish;
  std::uint32_t address = 0;
  std::uint32_t value = 0;
  std::uint32_t strobes = all_strobes;

  bool operator==(const BusStep&) const = default;

  [[nodiscard]] bool is_access() const {
    return kind == Kind::read || kind == Kind::write || kind == Kind::write_some;
  }
};

/// What the host does around a program, from power-up. A `finish` at the end is implied.
struct HostScript {
  std::uint32_t seed = 1;  ///< Of the RTL's first content, and of the back-pressure.
  std::vector<BusStep> steps = {{BusStep::Kind::load}, {BusStep::Kind::start}};

  bool operator==(const HostScript&) const = default;
};

/// As lines that the assembler takes for comments.
std::string script_text(const HostScript& script);

/// Reads those lines. A file without steps loads and starts its program. Throws InputError.
HostScript parse_script(const Source& source);

}  // namespace isovp
