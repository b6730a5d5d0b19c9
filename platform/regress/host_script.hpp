#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "models/design/machine.hpp"
#include "models/support/source.hpp"
#include "platform/cosim/axi_master.hpp"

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
    // For a RoCC front end:
    memory,  ///< Puts four bytes into the host's memory, which otherwise holds noise.
    rocc,    ///< The instruction whose funct7 is `value`, with the `wide` numbers as rs1 and rs2.
    // For a lone multiplier:
    read64,
    write64,  ///< The first `wide` number.
  };

  static constexpr std::uint32_t all_strobes = AxiBeat::all_strobes;

  Kind kind = Kind::finish;
  std::uint32_t address = 0;
  std::uint32_t value = 0;
  std::uint32_t strobes = all_strobes;
  std::array<std::uint64_t, 2> wide{};

  bool operator==(const BusStep&) const = default;

  [[nodiscard]] bool is_access() const {
    return kind == Kind::read || kind == Kind::write || kind == Kind::write_some;
  }
};

/// What the host does around a program, from power-up. A `finish` at the end is implied.
struct HostScript {
  std::uint32_t seed = 1;  ///< Of the RTL's first content, and of the back-pressure.
  std::vector<BusStep> steps = {{BusStep::Kind::load}, {BusStep::Kind::start}};
  /// The name of a prime that it chooses after each reset, through RoCC. In a file, that is the
  /// program's `.prime`.
  std::string prime{};

  bool operator==(const HostScript&) const = default;
};

/// The machine that the script makes of this one.
Machine machine_under(const HostScript& script, const Machine& machine);

/// As lines that the assembler takes for comments.
std::string script_text(const HostScript& script);

/// Reads those lines. A file without steps loads and starts its program. Throws InputError.
HostScript parse_script(const Source& source);

}  // namespace isovp
