#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "platform/mutate/netlist.hpp"

namespace isovp {

/// A fault on one bit of one cell's port, of the kinds that Yosys's `mutate` makes.
struct Mutant {
  enum class Mode : std::uint8_t { inverted, stuck_at_0, stuck_at_1, inverted_by_0, inverted_by_1 };

  std::size_t cell = 0;  ///< An index into Netlist::cells.
  std::size_t port = 0;  ///< An index into that cell's ports.
  unsigned bit = 0;
  Mode mode = Mode::inverted;
  unsigned other_bit = 0;  ///< Of the same port. In the last two modes its value decides.

  auto operator<=>(const Mutant&) const = default;

  /// Such as "bit 3 of input A of an `$add` is stuck at 0".
  [[nodiscard]] std::string description(const Netlist& netlist) const;
  /// The Yosys command that puts it on a port of a cell, by their names.
  [[nodiscard]] std::string command(std::string_view module, std::string_view cell_name,
                                    std::string_view port_name) const;
};

/// Different faults. Those of a smaller count are the first of a larger one. Throws InputError if
/// the netlist has too few places.
///
/// They are drawn in turn evenly over the source files, over the source lines and over the cells,
/// so that neither the multiplier's size nor the control logic's many lines decide the score.
std::vector<Mutant> draw_mutants(const Netlist& netlist, std::size_t count, std::uint64_t seed);

/// A folder of RTL that holds all the faults, for RtlOptions::directory. PowerUp::fault chooses
/// one, counting from 1. Throws InputError.
std::filesystem::path rtl_with_mutants(const Yosys& yosys, const Netlist& netlist,
                                       std::span<const Mutant> mutants);

}  // namespace isovp
