#include "platform/regress/generator/action_maker.hpp"

#include "models/arith/keccak.hpp"
#include "models/design/datapath.hpp"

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
    const Result& result = machine_.results[index];
    if (result.kind == kind && result.part == 0)
      results.push_back(static_cast<std::uint8_t>(index));
  }
  return results;
}

Action ActionMaker::operation(OpKind kind, RamAddress write, RamAddress a, RamAddress b) {
  const std::vector<std::uint8_t> results = results_of(kind);
  const std::uint8_t result = results.size() == 1 ? results.front() : random_.pick(results);
  return with_result(result, {{.read_a = a, .read_b = b, .write = write}, {a, b}});
}

Action ActionMaker::with_result(std::uint8_t result, const Parts& parts) const {
  Action action{.word = {.lanes = {parts.real}}};
  action.word.lanes[0].result = result;
  if (machine_.results[result].degree == 2) {
    action.word.lanes[1] = parts.imaginary;
    action.word.lanes[1].result = result + 1;
  }
  return action;
}

Action ActionMaker::random_operation(OpKind kind) {
  const RamAddress write = random_.pick(variables);
  const RamAddress a = random_.pick(operands);
  Action action = operation(kind, write, a, random_.one_in(8) ? a : random_.pick(operands));
  if (machine_.results[action.word.lanes[0].result].degree == 2) add_imaginary_parts(action.word);
  return action;
}

void ActionMaker::add_imaginary_parts(Word& word) {
  std::vector<RamAddress> targets = variables;
  std::erase(targets, word.lanes[0].write);
  random_.shuffle(targets);
  word.lanes[1].read_a = random_.pick(operands);
  word.lanes[1].read_b = random_.pick(operands);
  if (!random_.one_in(8)) word.lanes[1].write = targets[0];

  const std::uint8_t own = word.lanes[0].result;
  const Result& result = machine_.results[own];
  if (!is_butterfly(machine_, result) || random_.one_in(4)) return;
  const auto other = static_cast<std::uint8_t>(result.kind == OpKind::add ? own + 2 : own - 2);
  word.lanes[2] = {.write = targets[1], .result = other};
  word.lanes[3] = {.write = targets[2], .result = static_cast<std::uint8_t>(other + 1)};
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
