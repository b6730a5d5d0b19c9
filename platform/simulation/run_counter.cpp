#include "platform/simulation/run_counter.hpp"

#include <algorithm>

#include "models/execution/decoded_block.hpp"
#include "models/isa/opcodes.hpp"

namespace isovp {

OperationCounts& OperationCounts::operator+=(const OperationCounts& other) {
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) by_kind[kind] += other.by_kind[kind];
  checked += other.checked;
  return *this;
}

std::uint64_t OperationCounts::field_operations() const {
  using enum OpKind;
  return (*this)[add] + (*this)[sub] + (*this)[mul] + (*this)[convert] + (*this)[invert];
}

void RunCounter::on_start(RomAddress entry) {
  operations_ = {};
  calls_.start(entry);
  cycles_by_address_.clear();
}

Verdict RunCounter::on_step(const Step& step) {
  const Word& word = step.word;
  for (const Lane& lane : std::span(word.lanes).first(machine_.write_lanes())) {
    if (!lane.writes()) continue;
    const Result& result = machine_.results[lane.result];
    if (result.part == 0) ++operations_.by_kind[static_cast<unsigned>(result.kind)];
  }
  if (word.returns || word.calls()) follow_calls(step.cycle, step.pc, word);
  return Verdict::go_on;
}

Verdict RunCounter::on_block(const BlockRun& run) {
  const DecodedBlock& block = run.block;
  for (std::size_t kind = 0; kind < block.counts.size(); ++kind)
    operations_.by_kind[kind] += block.counts[kind];
  if (block.words.back().returns)
    follow_calls(run.cycle + block.cycles - 1, block.last(), block.words.back());
  return Verdict::go_on;
}

void RunCounter::follow_calls(Cycle cycle, RomAddress pc, const Word& word) {
  const std::optional<CallStack::Frame> ended = calls_.follow(cycle, pc, word);
  if (!ended || calls_.frames().empty()) return;  // No word calls an entry.
  Cycle& longest = cycles_by_address_[ended->routine];
  longest = std::max(longest, cycle + 1 - ended->began + duration(image_.words[ended->caller]));
}

std::map<std::string, Cycle> RunCounter::routine_cycles() const {
  std::map<std::string, Cycle> cycles;
  for (const Routine& routine : image_.routines) {
    const auto found = cycles_by_address_.find(routine.address);
    if (found != cycles_by_address_.end()) cycles[routine.name] = found->second;
  }
  return cycles;
}

}  // namespace isovp
