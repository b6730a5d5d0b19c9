#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/isa/opcodes.hpp"
#include "models/types/machine.hpp"

namespace isovp {

using RawWord = std::uint64_t;

struct BitField {
  unsigned offset = 0;
  unsigned width = 0;

  [[nodiscard]] unsigned end() const { return offset + width; }
  [[nodiscard]] RawWord values() const { return RawWord{1} << width; }
  [[nodiscard]] RawWord place(RawWord value) const { return value << offset; }
  [[nodiscard]] std::uint32_t take(RawWord word) const {
    return static_cast<std::uint32_t>((word >> offset) & (values() - 1));
  }
};

/// Where each field lies. Sequencer fields count within the payload: the word without `select`.
struct WordLayout {
  BitField converter, select, write_enable, write, read_a, read_b, starts, select_high;
  BitField target, repeats;
  BitField op, operand, address, length;
  unsigned bits = 0;
};

/// The one encoder and decoder. Everything else sees only decoded words.
class Encoding {
 public:
  explicit Encoding(const Machine& machine);

  [[nodiscard]] const WordLayout& layout() const { return layout_; }

  /// The largest Word::count that fits a word with these operands.
  [[nodiscard]] unsigned max_count(Operands operands) const;

  /// Needs a word whose fields are in range.
  [[nodiscard]] RawWord encode(const Word& word) const;
  [[nodiscard]] Word decode(RawWord raw) const;

  /// The fields, the results and the sequencer words, for people.
  [[nodiscard]] std::string reference() const;

 private:
  [[nodiscard]] RawWord encode_datapath(const Word& word) const;
  [[nodiscard]] RawWord encode_payload(const Word& word) const;
  [[nodiscard]] Word decode_datapath(RawWord raw) const;
  [[nodiscard]] Word decode_payload(WordClass word_class, RawWord payload) const;

  WordLayout layout_;
  std::vector<Result> results_;
  std::vector<unsigned> started_units_;  ///< Whose start bits `starts` holds, lowest first.
  unsigned ram_words_;
  unsigned buffer_bytes_;
};

}  // namespace isovp
