#pragma once

#include <set>
#include <string>
#include <vector>

#include <gmpxx.h>

#include "models/isa/probes.hpp"
#include "models/support/source.hpp"
#include "models/types/word.hpp"

namespace isovp {

/// An input or output of an entry. Arrays and structs have one port per element, such as `p[0].x`.
struct Port {
  std::string name;
  std::vector<RamAddress> words;  ///< One for fp, two for fp2, none for bytes.
  std::vector<ByteRange> ranges;  ///< The bytes, piece by piece.
  unsigned scalar_bits = 0;       ///< If not 0, the bytes are a little-endian integer of this size.
  bool is_public = false;         ///< An input may steer the program; an output holds no secret.
  bool is_uint = false;           ///< A public scalar of 32 bits.

  bool operator==(const Port&) const = default;
  [[nodiscard]] unsigned byte_count() const;
  [[nodiscard]] std::string type_name() const;
};

/// A RAM word that the host fills with the little-endian integer in some of the input bytes.
struct DecodedInput {
  RamAddress word = 0;
  ByteRange range;

  bool operator==(const DecodedInput&) const = default;
};

/// A routine that the host can start.
struct Entry {
  std::string name;
  RomAddress address = 0;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<DecodedInput> decoded;

  bool operator==(const Entry&) const = default;
  /// The input, or else the output, of this name that holds bytes or a scalar; null if none does.
  [[nodiscard]] const Port* bytes_port(std::string_view port_name) const;
};

/// Where a routine begins. It reaches to the next one.
struct Routine {
  std::string name;
  RomAddress address = 0;

  bool operator==(const Routine&) const = default;
};

struct Constant {
  RamAddress word = 0;
  mpz_class value;

  bool operator==(const Constant&) const = default;
};

/// Something with a fixed address, such as "waiting[3].x.re" or "isoex2.j.im".
struct Variable {
  std::string name;
  RamAddress word = 0;
};

/// A routine as it was written. Most are inlined, and so are no Routine.
struct SourceRoutine {
  std::string name;
  unsigned file = 0;
  unsigned first_line = 0;
  unsigned last_line = 0;
};

struct WriteNote {
  SourceLine origin{};
  RomAddress intended_issue = 0;  ///< The word whose operands the write-back is meant to collect.
  std::string variable{};         ///< The written value's names, innermost first, parted by spaces.
};

/// What the toolchain knows of a ROM word and the hardware does not.
struct WordNote {
  SourceLine origin;  ///< Of the first write-back if there is one, else of the word.
  std::array<WriteNote, max_lanes> writes{};

  /// The variables of all lanes, for people.
  [[nodiscard]] std::string variables() const;
};

/// What is public as a run starts, whatever an earlier one left there, and so must be as it ends.
struct PublicMemory {
  std::vector<RamAddress> words;
  std::vector<ByteRange> ranges;

  [[nodiscard]] bool empty() const { return words.empty() && ranges.empty(); }
};

/// A program for one machine: the ROM's content, and the side table.
struct Image {
  std::vector<Word> words;
  std::vector<WordNote> notes;  ///< One per word.
  std::vector<Constant> constants;
  std::vector<Entry> entries;
  std::vector<Routine> routines;  ///< By rising address.
  std::vector<Source> sources;
  std::vector<SourceRoutine> source_routines{};
  std::vector<Variable> variables{};
  Probes probes{};
  PublicMemory public_memory{};

  /// An empty name means the last entry.
  [[nodiscard]] const Entry& entry(const std::string& name) const;

  /// The least `ram.words` that holds the program.
  [[nodiscard]] unsigned ram_words() const;

  /// What any word writes back, as indices into Machine::results.
  [[nodiscard]] std::set<unsigned> results() const;

  /// Whether any word needs Design::branches.
  [[nodiscard]] bool uses_branches() const;
  [[nodiscard]] std::set<RomAddress> jump_targets() const;

  /// The routine that holds `pc`, if any.
  [[nodiscard]] const Routine* routine_at(RomAddress pc) const;
  /// The routine that begins at `pc`, if any.
  [[nodiscard]] const Routine* routine_from(RomAddress pc) const;

  /// The routine in whose text the line stands, if any.
  [[nodiscard]] const SourceRoutine* source_routine_at(SourceLine line) const;
  /// Such as "ROM address 17 in double, curve.uc:41: x2 = s * d".
  [[nodiscard]] std::string describe(RomAddress pc) const;
  /// One at the word's line, or none if it has no line.
  [[nodiscard]] std::vector<Diagnostic> diagnostics(RomAddress pc, std::string_view message) const;
};

}  // namespace isovp
