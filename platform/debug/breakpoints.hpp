#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/isa/line_table.hpp"
#include "platform/debug/replay.hpp"

namespace isovp {

/// Control flow and addresses are static, so all but a cycle comes down to a set of ROM words.
struct Breakpoint {
  enum class Kind : std::uint8_t { before_word, after_word, cycle };

  Kind kind = Kind::before_word;
  std::string description;
  std::vector<bool> words;  ///< By ROM address.
  Cycle cycle = 0;          ///< 0 for the other kinds.

  [[nodiscard]] bool holds(const Moment& moment) const;
};

// These throw InputError if there is no such place in the program.

/// `where` is a routine, FILE:LINE, or a line of the main file.
Breakpoint break_at(std::string_view where, const Image& image, const LineTable& lines);
Breakpoint break_in_cycle(Cycle cycle);
/// Stops after each write to a variable or a RAM word.
Breakpoint watch(std::string_view name, const Image& image, const Symbols& symbols);

}  // namespace isovp
