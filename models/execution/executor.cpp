#include "models/execution/executor.hpp"

#include <algorithm>
#include <utility>

#include "models/isa/opcodes.hpp"

namespace isovp {

Executor::Executor(const Machine& machine)
    : pipeline_(machine), units_(machine), bytes_(machine), sequencer_(machine.design) {}

void Executor::start(RomAddress entry) {
  pipeline_.start();
  bytes_.restart();
  sequencer_.start(entry);
  cycle_ = 1;
  phase_ = 0;
}

[[gnu::always_inline]] inline WrittenValues Executor::execute_datapath(const Word& word) {
  WrittenValues written{};
  if (word.opcode != Opcode::datapath) return written;
  pipeline_.step(cycle_, pc(), word, bytes_.flag(),
                 [&](const RetiredOperation& operation, Value& out) {
                   units_.compute(*operation.result, operation.real, operation.imaginary, out);
                   written[operation.lane] = &out;
                 });
  return written;
}

[[gnu::always_inline]] inline void Executor::end_word(const Word& word) {
  bytes_.numbers().retire(word);
  sequencer_.advance(word, bytes_);
}

[[gnu::always_inline]] inline void Executor::spend_cycles(const Word& word, Cycle most_cycles) {
  if (word.opcode == Opcode::datapath) {
    ++cycle_;
    return end_word(word);
  }
  const unsigned length = duration(word);
  const auto cycles = static_cast<unsigned>(std::min<Cycle>(length - phase_, most_cycles));
  if (word.opcode != Opcode::wait) {
    for (unsigned phase = phase_; phase < phase_ + cycles; ++phase)
      bytes_.tick(word, phase, ram(word.named()).value);
  }
  cycle_ += cycles;
  phase_ += cycles;
  if (phase_ < length) return;
  phase_ = 0;
  if (word.opcode == Opcode::load)
    pipeline_.load(word.named(), bytes_.gathered(), cycle_ - 1, pc());
  end_word(word);
}

void Executor::advance(const Word& word, Cycle most_cycles) {
  const Word executed = resolved(word);
  execute_datapath(executed);
  spend_cycles(executed, most_cycles);
}

BlockRun Executor::execute_block(const DecodedBlock& block) {
  const std::size_t count = block.operations.size();
  if (results_.size() < count) results_.resize(count);
  if (slots_.size() < block.inputs.size() + count) slots_.resize(block.inputs.size() + count);
  const Value** const slots = slots_.data();
  const Value** next_slot = slots;
  for (const RamAddress word : block.inputs) *next_slot++ = &ram(word).value;
  const bool flag = bytes_.flag();
  Value* out = results_.data();
  for (const auto& [result, real, imaginary] : block.operations) {
    units_.compute(*result, {slots[real[0]], slots[real[1]], flag},
                   {slots[imaginary[0]], slots[imaginary[1]], flag}, *out);
    *next_slot++ = out++;
  }
  for (const auto& [word, operation] : block.outputs) pipeline_.put(word, results_[operation]);
  sequencer_.skip_to(block.last());
  return {block, std::exchange(cycle_, cycle_ + block.cycles), flag, {results_.data(), count}};
}

Outcome Executor::run(std::span<const Word> rom, RomAddress entry, Cycle limit,
                      ObserverList& observers, BlockCache* blocks) {
  start(entry);
  Word changed;
  while (running()) {
    const RomAddress at = pc();
    const DecodedBlock* block = blocks != nullptr ? blocks->at(at) : nullptr;
    if (block != nullptr && block->cycles <= limit - cycle_ &&
        !bytes_.numbers().may_change(rom[at]) && observers.takes_block(*block, cycle_)) {
      if (observers.on_block(execute_block(*block)) == Verdict::stop)
        return {cycle_ - 1, pc(), Fault::stopped};
      sequencer_.advance(block->words.back(), bytes_);
      continue;
    }
    const Word& word = bytes_.numbers().may_change(rom[at]) ? changed = resolved(rom[at]) : rom[at];
    const WrittenValues written = execute_datapath(word);
    if (observers.on_step({cycle_, at, word, written, bytes_.flag()}) == Verdict::stop)
      return {cycle_, at, Fault::stopped};
    spend_cycles(word, limit - (cycle_ - 1));
    if (word.opcode == Opcode::load && phase_ == 0)
      observers.on_load(word.named(), bytes_.gathered());
    if (running() && cycle_ > limit) return {limit, at, Fault::cycle_limit};
  }
  return {cycle_ - 1, pc(), sequencer_.fault()};
}

}  // namespace isovp
