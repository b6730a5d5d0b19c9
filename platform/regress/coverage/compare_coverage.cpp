#include "platform/regress/coverage/compare_coverage.hpp"

#include <bit>

#include "models/isa/opcodes.hpp"
#include "models/reference/integers.hpp"

namespace isovp {

std::optional<unsigned> CompareCoverage::see(const Step& step, const Machine& machine) {
  const Word& word = step.word;
  const unsigned size = machine.design.buffer_bytes;
  for (const RetiredOperation& operation : step.retired) {
    if (operation.result->kind == OpKind::convert)
      converted_[word.lanes[operation.lane].write] = *operation.value;
  }
  if (word.opcode == Opcode::cursor) cursor_ = word.operand;
  if (!is_sequencer(word.opcode) || !info_of(word.opcode).is_bytewise()) return std::nullopt;

  if (word.opcode == Opcode::store) {
    const mpz_class number = from_converted(machine.representation, converted_[word.named()]);
    for (const std::uint8_t byte : to_little_endian(number, word.count))
      stored_[cursor_++ % size] = byte;
    return std::nullopt;
  }
  const auto bit = word.opcode == Opcode::compare ? single_difference(word, size) : std::nullopt;
  stored_.clear();
  return bit;
}

std::optional<unsigned> CompareCoverage::single_difference(const Word& compare,
                                                           unsigned size) const {
  std::optional<unsigned> bit;
  for (unsigned i = 0; i < compare.count; ++i) {
    const auto source = stored_.find((compare.operand + i) % size);
    const auto target = stored_.find((cursor_ + i) % size);
    if (source == stored_.end() || target == stored_.end()) return std::nullopt;
    const unsigned difference = source->second ^ target->second;
    if (difference == 0) continue;
    if (bit || !std::has_single_bit(difference)) return std::nullopt;
    bit = std::countr_zero(difference);
  }
  return bit;
}

}  // namespace isovp
