#include "platform/regress/generator/action_maker.hpp"

#include "models/arith/keccak.hpp"

namespace isovp {
namespace {

constexpr unsigned variable_words = 5;
constexpr unsigned converted_words = 2;
/// More than the sponge's rate, so that its position wraps.
constexpr unsigned most_window_bytes = shake256_rate + 16;

}  // namespace

ActionMaker::ActionMaker(const Machine& machine, RandomChoices& random)
    : buffer_bytes(machine.design.buffer_bytes),
      window_bytes(std::min(buffer_bytes, random.one_in(3) ? most_window_bytes : 24)),
      window(random.one_in(3) ? buffer_bytes - window_bytes / 2 : random.below(buffer_bytes)),
      uses_bytes(!random.one_in(3)),
      machine_(machine),
      random_(random) {
  operands = claim_words(constant_words);
  variables = claim_words(variable_words);
  converted = claim_words(converted_words);
  operands.insert(operands.end(), variables.begin(), variables.end());
}

std::vector<RamAddress> ActionMaker::claim_words(unsigned count) {
  const unsigned last = machine_.design.ram_words - 1;
  std::vector<RamAddress> words;
  while (words.size() < count) {
    const auto word = static_cast<RamAddress>(random_.one_in(16) ? random_.pick({1U, last})
                                                                 : random_.between(1, last));
    if (claimed_.insert(word).second) words.push_back(word);
  }
  return words;
}

std::vector<std::uint8_t> ActionMaker::results_of(OpKind kind) const {
  std::vector<std::uint8_t> results;
  for (std::size_t index = 0; index < machine_.results.size(); ++index) {
    if (machine_.results[index].kind == kind) results.push_back(static_cast<std::uint8_t>(index));
  }
  return results;
}

Action ActionMaker::operation(OpKind kind, RamAddress write, RamAddress a, RamAddress b) {
  const std::vector<std::uint8_t> results = results_of(kind);
  const std::uint8_t result = results.size() == 1 ? results.front() : random_.pick(results);
  return {.word = {.lanes = {Lane{.read_a = a, .read_b = b, .write = write, .result = result}}}};
}

Action ActionMaker::random_operation(OpKind kind) {
  const RamAddress write = random_.pick(variables);
  const RamAddress a = random_.pick(operands);
  return operation(kind, write, a, random_.one_in(8) ? a : random_.pick(operands));
}

OpKind ActionMaker::random_kind() {
  using enum OpKind;
  return random_.pick({add, add, sub, sub, mul, mul, select});
}

unsigned ActionMaker::random_length() {
  return random_.between(1, random_.one_in(4) ? window_bytes : 6);
}

unsigned ActionMaker::place_for(unsigned length) {
  return (window + random_.below(window_bytes - length + 1)) % buffer_bytes;
}

Action ActionMaker::cursor_for(unsigned length) {
  return {{.opcode = Opcode::cursor, .operand = place_for(length)}};
}

Action ActionMaker::byte_word(Opcode opcode, unsigned length) {
  return {{.opcode = opcode, .operand = place_for(length), .count = length}};
}

}  // namespace isovp
