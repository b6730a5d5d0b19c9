#pragma once

#include <algorithm>
#include <span>

#include "models/execution/number_unit.hpp"
#include "models/types/value.hpp"

namespace isovp {

/// Resolves the RTL's words for the observers. The trace port does not show the number register,
/// so this keeps its own, from the words and from what is written to the buffer.
class WordResolver {
 public:
  explicit WordResolver(const Design& design) : numbers_(design), buffer_(design.buffer_bytes) {}

  void note_bytes(unsigned offset, std::span<const std::uint8_t> bytes) {
    std::ranges::copy(bytes, buffer_.begin() + offset);
  }
  void note_byte(unsigned address, std::uint8_t byte) { buffer_[address % buffer_.size()] = byte; }

  [[nodiscard]] std::span<const std::uint8_t> buffer() const { return buffer_; }

  void restart() { numbers_.restart(); }

  /// Takes each word of a run once, as it begins.
  Word resolve(const Word& in_rom) {
    const Word word = numbers_.resolve(in_rom);
    numbers_.execute(word, buffer_);
    numbers_.retire(word);
    return word;
  }

 private:
  NumberUnit numbers_;
  Bytes buffer_;
};

}  // namespace isovp
