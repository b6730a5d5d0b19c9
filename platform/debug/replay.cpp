#include "platform/debug/replay.hpp"

#include <algorithm>

#include "models/isa/opcodes.hpp"

namespace isovp {
namespace {

constexpr std::size_t checkpoint_memory = std::size_t{64} << 20;
constexpr Cycle least_checkpoint_spacing = 2048;

Moment first_moment(const Machine& machine, const Entry& entry, const Symbols& symbols,
                    const Recording& recording) {
  Moment moment{.finished = std::nullopt,
                .sequencer = Sequencer(machine.design),
                .stack = {},
                .bytes = ByteUnit(machine),
                .ram = std::vector<Written>(recording.ram.size()),
                .named = std::vector<Written>(symbols.size()),
                .issues = CycleHistory<Issued>(machine.longest_delay())};
  moment.sequencer.start(entry.address);
  moment.stack.start(entry.address);
  std::ranges::copy(recording.buffer, moment.bytes.buffer().begin());
  for (unsigned index = 1; index < machine.design.ram_words; ++index) {
    const auto word = static_cast<RamAddress>(index);
    if (!recording.ram[word]) continue;
    moment.ram[word] = {*recording.ram[word], word};
    for (const Symbols::Id id : symbols.given_in(word)) moment.named[id] = moment.ram[word];
  }
  return moment;
}

Cycle checkpoint_spacing(const Machine& machine, const Symbols& symbols, Cycle cycles) {
  const std::size_t moment_bytes = (machine.design.ram_words + symbols.size()) * sizeof(Written) +
                                   std::bit_ceil(machine.longest_delay() + 1) * sizeof(Issued) +
                                   machine.design.buffer_bytes;
  return std::max(least_checkpoint_spacing, cycles / (checkpoint_memory / moment_bytes + 1));
}

}  // namespace

Replay::Replay(const Machine& machine, const Image& image, const Entry& entry,
               const Symbols& symbols, const Recording& recording)
    : machine_(machine),
      image_(image),
      symbols_(symbols),
      recording_(recording),
      units_(machine),
      now_(first_moment(machine, entry, symbols, recording)),
      checkpoints_{{1, now_}},
      checkpoint_spacing_(checkpoint_spacing(machine, symbols, recording.last)),
      next_checkpoint_(checkpoint_spacing_) {
  units_.inject_error(recording.inject);
}

void Replay::restore(const Moment& moment) {
  now_ = moment;
  units_.inject_error(recording_.inject - std::min(recording_.inject, now_.field_operations));
}

void Replay::go_to(Cycle cycle) {
  cycle = std::clamp<Cycle>(cycle, 1, last());
  const Moment& nearest = std::prev(checkpoints_.upper_bound(cycle))->second;
  if (cycle < now_.cycle || nearest.cycle > now_.cycle) restore(nearest);
  while (now_.cycle < cycle) advance(cycle);
}

void Replay::forward(const Condition& stops, Cycle limit) {
  limit = std::min(limit, last());
  while (now_.cycle < limit) {
    advance(limit);
    if (now_.phase == 0 && stops(now_)) return;
  }
}

void Replay::backward(const Condition& stops, Cycle limit) {
  // Each stretch between two checkpoints is searched forwards, the latest stretch first.
  for (Cycle end = now_.cycle; end > std::max<Cycle>(limit, 1);) {
    restore(std::prev(checkpoints_.lower_bound(end))->second);
    const Cycle begin = now_.cycle;
    Cycle found = 0;
    for (; now_.cycle < end; advance(end)) {
      if (now_.phase == 0 && stops(now_)) found = now_.cycle;
    }
    if (found != 0) return go_to(std::max(found, limit));
    end = begin;
  }
  go_to(limit);
}

void Replay::advance(Cycle limit) {
  const RomAddress pc = now_.pc();
  const Word& word = image_.words.at(pc);
  const auto cycles =
      static_cast<unsigned>(std::min<Cycle>(duration(word) - now_.phase, limit - now_.cycle));
  if (word.opcode == Opcode::datapath) {
    execute_datapath(word);
  } else if (word.opcode != Opcode::wait) {
    for (unsigned phase = now_.phase; phase < now_.phase + cycles; ++phase)
      now_.bytes.tick(word, phase, now_.ram[word.read_a].value);
  }
  now_.cycle += cycles;
  now_.phase += cycles;
  now_.finished.reset();
  if (now_.phase < duration(word)) return;

  now_.phase = 0;
  now_.finished = pc;
  now_.stack.follow(now_.cycle - 1, pc, word);
  now_.sequencer.advance(word);
  if (now_.cycle < next_checkpoint_) return;
  checkpoints_.emplace(now_.cycle, now_);
  next_checkpoint_ = now_.cycle + checkpoint_spacing_;
}

void Replay::execute_datapath(const Word& word) {
  if (word.issues()) {
    now_.issues[now_.cycle] = {now_.cycle, now_.pc(), now_.ram[word.read_a], now_.ram[word.read_b],
                               now_.bytes.flag()};
  }
  if (!word.writes()) return;
  const Result& result = machine_.results[word.result];
  const Issued& real = now_.issues[now_.cycle - result.delay];
  const Issued& imaginary = now_.issues[now_.cycle - result.delay + machine_.transfer_cycles()];
  const bool converted =
      result.kind == OpKind::convert || (result.kind == OpKind::select && real.a.converted);
  Written& target = now_.ram[word.write] = {{}, word.write, converted, now_.cycle, now_.pc()};
  units_.compute(result, {&real.a.value, &real.b.value, real.flag},
                 {&imaginary.a.value, &imaginary.b.value, imaginary.flag}, target.value);
  if (result.is_field_operation()) ++now_.field_operations;
  for (const Symbols::Id id : symbols_.written_by(now_.pc())) now_.named[id] = target;
}

}  // namespace isovp
