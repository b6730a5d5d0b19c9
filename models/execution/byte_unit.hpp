#pragma once

#include <span>

#include "models/arith/keccak.hpp"
#include "models/design/machine.hpp"
#include "models/execution/number_unit.hpp"
#include "models/types/word.hpp"

namespace isovp {

/// The byte buffer, the sponge, the flag and the number: all that sequencer words work on.
class ByteUnit {
 public:
  /// The machine must outlive the unit.
  explicit ByteUnit(const Machine& machine);

  /// Clears everything but the buffer, as the start of a run does.
  void restart();

  /// Cycle `phase` of a resolved word, counted from 0. A `store` or `test_zero` needs RAM word
  /// read_a from phase 1 on.
  void tick(const Word& word, unsigned phase, const Value& ram_word);

  [[nodiscard]] bool flag() const { return flag_; }
  void set_flag(bool flag) { flag_ = flag; }
  [[nodiscard]] unsigned cursor() const { return cursor_; }
  NumberUnit& numbers() { return numbers_; }
  [[nodiscard]] const NumberUnit& numbers() const { return numbers_; }
  /// What a `load` writes in its last cycle. It is complete from the cycle before.
  [[nodiscard]] const Value& gathered() const { return gathered_; }
  std::span<std::uint8_t> buffer() { return buffer_; }
  [[nodiscard]] std::span<const std::uint8_t> buffer() const { return buffer_; }

 private:
  void read_bit(Opcode opcode);
  void gather_byte(unsigned index);
  void move_byte(const Word& word, unsigned index, const Value& ram_word);
  std::uint8_t& byte_at(unsigned address) { return buffer_[address & (buffer_.size() - 1)]; }
  void xor_into_sponge(unsigned position, std::uint8_t byte);
  unsigned next_position();

  const Representation* representation_;
  Bytes buffer_;
  NumberUnit numbers_;
  KeccakState sponge_{};
  Value gathered_;
  unsigned position_ = 0;
  unsigned cursor_ = 0;
  unsigned pointer_ = 0;
  bool flag_ = false;
  bool last_ = false;
};

}  // namespace isovp
