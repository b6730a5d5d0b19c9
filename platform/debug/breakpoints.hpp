#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platform/debug/line_stops.hpp"

namespace isovp {

/// Stops before some ROM words, after a write, or in a cycle.
struct Breakpoint {
  enum class Kind : std::uint8_t { before_word, after_write, cycle };

  Kind kind = Kind::before_word;
  std::string description;
  std::vector<bool> words{};  ///< By ROM address.
  /// Jumps from a routine back to its first word, which begin no new run of it.
  std::set<RomAddress> unless_from{};
  Cycle cycle = 0;  ///< 0 for the other kinds.
  // What is watched, since an index decides only at run time which word a write goes to:
  std::optional<RamAddress> ram_word{};
  std::vector<Symbols::Id> names{};
  std::map<RomAddress, LineStop> line_stops{};  ///< For each of `words`, if it is on a line.

  [[nodiscard]] bool holds(const Moment& moment) const;
};

// These throw InputError if there is no such place in the program.

/// `where` is a routine, FILE:LINE, or a line of the main file.
Breakpoint break_at(std::string_view where, const Machine& machine, const Image& image,
                    const LineTable& lines);
Breakpoint break_in_cycle(Cycle cycle);
/// Stops after each write to a variable or a RAM word.
Breakpoint watch(std::string_view name, const Image& image, const Symbols& symbols);

}  // namespace isovp
