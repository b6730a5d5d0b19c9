#pragma once

#include <cstdint>
#include <span>

#include "models/design/design.hpp"
#include "models/isa/opcodes.hpp"

namespace isovp {

inline constexpr unsigned number_bits = 8 * number_bytes;

/// Whether the word has an address in the buffer, to which an `offset` adds.
constexpr bool takes_offset(Opcode opcode) {
  if (!is_sequencer(opcode)) return false;
  const Operands operands = info_of(opcode).operands;
  return operands == Operands::bit || operands == Operands::address ||
         operands == Operands::address_count;
}

/// The number register, and the addresses that `offset`, `read_at` and `write_at` make of it for
/// later words.
class NumberUnit {
 public:
  explicit NumberUnit(const Design& design)
      : ram_words_(design.ram_words), buffer_bytes_(design.buffer_bytes) {}

  void restart();

  [[nodiscard]] std::uint32_t number() const { return number_; }
  void set(std::uint32_t number) { number_ = number; }

  /// Whether resolve() may give another word than this one. It is cheap, and seldom true.
  [[nodiscard]] bool may_change(const Word& word) const {
    return is_pending_ || word.opcode == Opcode::call_times;
  }
  /// The ROM's word as it is executed. The answer is the same in all cycles of the word.
  [[nodiscard]] Word resolve(Word word) const;
  /// Forgets the addresses that a word has used up, once it has ended.
  void retire(const Word& word) {
    if (is_pending_) drop_pending(word);
  }

  /// Carries out a resolved word, in its last cycle. Most words leave the register alone.
  void execute(const Word& word, std::span<const std::uint8_t> buffer);
  /// Whether the latest `subtract` went below 0.
  [[nodiscard]] bool borrowed() const { return borrowed_; }
  /// What a `put` writes as byte `index`.
  [[nodiscard]] std::uint8_t byte(unsigned index) const;

  /// Whether the word ends the run with Fault::bad_index.
  [[nodiscard]] bool is_out_of_range(const Word& word) const;

 private:
  void drop_pending(const Word& word);

  unsigned ram_words_;
  unsigned buffer_bytes_;
  std::uint32_t number_ = 0;
  std::uint32_t offset_ = 0;
  RamAddress read_at_ = idle_address;
  RamAddress write_at_ = idle_address;
  bool is_pending_ = false;  ///< One of the three above may be waiting for its word.
  bool borrowed_ = false;
};

}  // namespace isovp
