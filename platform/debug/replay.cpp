#include "platform/debug/replay.hpp"

#include <algorithm>
#include <utility>

#include "firmware/toolchain/analysis/check.hpp"
#include "models/execution/fault_text.hpp"
#include "models/execution/hazard_monitor.hpp"
#include "models/isa/buffer_uint.hpp"

namespace isovp {
namespace {

constexpr std::size_t checkpoint_memory = std::size_t{64} << 20;
constexpr Cycle least_checkpoint_spacing = 2048;
/// After a wrong or a changed value, a `while` may never end.
constexpr Cycle most_further_cycles = 10'000'000;

Moment first_moment(const Machine& machine, const Entry& entry, const Symbols& symbols,
                    const Recording& recording) {
  Moment moment{recording.loaded};
  moment.named.resize(symbols.size());
  moment.named_earlier.resize(symbols.size());
  moment.start(entry.address);
  moment.stack.start(entry.address);
  for (unsigned index = 1; index < machine.design.ram_words; ++index) {
    const auto word = static_cast<RamAddress>(index);
    // An output may share an input's name, and has no value yet.
    if (moment.ram(word).word == idle_address) continue;
    for (const Symbols::Id id : symbols.given_in(word)) moment.named[id] = {moment.ram(word)};
  }
  for (const Port& port : entry.inputs) {
    if (!port.is_uint) continue;
    const unsigned offset = port.ranges.front().offset;
    for (const Symbols::Id id : symbols.given_at(offset))
      moment.named[id] = {{}, uint_at(moment.bytes().buffer(), offset), {offset, number_bytes}};
  }
  return moment;
}

Cycle checkpoint_spacing(const Machine& machine, const Symbols& symbols, Cycle cycles) {
  const std::size_t moment_bytes =
      (machine.design.ram_words + machine.writes_in_flight() + 2 * symbols.size()) *
          sizeof(NamedValue) +
      std::bit_ceil(machine.longest_delay() + 1) * max_lanes * sizeof(Pipeline::Issue) +
      machine.design.buffer_bytes;
  return std::max(least_checkpoint_spacing, cycles / (checkpoint_memory / moment_bytes + 1));
}

}  // namespace

Replay::Replay(const Machine& machine, const Image& image, const Entry& entry,
               const Symbols& symbols, const Recording& recording)
    : machine_(machine),
      image_(image),
      entry_(entry),
      symbols_(symbols),
      recording_(recording),
      end_{recording.last, recording.failure_cycle, recording.failure},
      now_(first_moment(machine, entry, symbols, recording)),
      checkpoints_{{1, now_}},
      checkpoint_spacing_(checkpoint_spacing(machine, symbols, recording.last)),
      next_checkpoint_(checkpoint_spacing_) {
  if (!recording.can_go_on) return;
  if (image.uses_branches()) {
    end_.last = std::max(end_.last, find_end().last);
    go_to(1);
    return;
  }
  const CheckedEntry checked = check_entry(machine, image, entry);
  end_.last = std::max(
      end_.last, checked.findings.empty() ? *checked.cycles + 1 : checked.findings.front().cycle);
}

Replay::End Replay::find_end() {
  now_ = checkpoints_.at(1);
  HazardMonitor hazards(machine_, image_);
  for (unsigned index = 1; index < machine_.design.ram_words; ++index) {
    const Written& given = now_.ram(static_cast<RamAddress>(index));
    if (given.word != idle_address) hazards.on_host_write(given.word, given.value);
  }
  hazards.on_host_bytes(0, now_.buffer());
  hazards.on_start(entry_.address);
  const Cycle limit = recording_.last + most_further_cycles;
  Cycle began = 1;
  while (now_.running() && now_.cycle() < limit) {
    if (now_.phase() == 0) {
      began = now_.cycle();
      if (now_.pc() >= image_.words.size()) return {began, began, "it runs past the program's end"};
      const Word word = now_.resolved(image_.words[now_.pc()]);
      if (hazards.on_step({began, now_.pc(), word, {}, now_.bytes().flag()}) == Verdict::stop)
        return {began, began, hazards.hazard()->description};
    }
    advance(limit);
  }
  if (now_.fault() == Fault::none) return {now_.cycle()};
  const Cycle cycle = now_.cycle() - 1;
  return {cycle, cycle, fault_text({cycle, now_.pc(), now_.fault()}, machine_.design, image_)};
}

void Replay::change(const std::vector<Change>& changes) {
  const Cycle here = now_.cycle();
  const Cycle earliest = std::ranges::min(changes, {}, &Change::cycle).cycle;
  const std::multimap<Cycle, Change> before = changes_;
  changes_.erase(changes_.upper_bound(here), changes_.end());
  for (const Change& change : changes) {
    std::erase_if(changes_, [&](const auto& each) {
      return each.first >= change.cycle && each.second.target == change.target;
    });
    changes_.emplace(change.cycle, change);
  }
  try {
    rewind(earliest);
    go_to(here);
  } catch (const InputError&) {
    changes_ = before;
    rewind(earliest);
    go_to(here);
    throw;
  }
  // Without branches the path is the same. Only the recorded run was checked for wrong values.
  if (image_.uses_branches()) {
    end_ = find_end();
  } else if (recording_.can_go_on) {
    end_ = {end_.last};
  }
  go_to(here);
}

void Replay::rewind(Cycle cycle) {
  checkpoints_.erase(checkpoints_.lower_bound(cycle), checkpoints_.end());
  if (checkpoints_.empty()) {
    now_ = first_moment(machine_, entry_, symbols_, recording_);
    apply_changes();
    checkpoints_.emplace(1, now_);
  }
  now_ = checkpoints_.rbegin()->second;
  next_checkpoint_ = now_.cycle() + checkpoint_spacing_;
}

void Replay::apply_changes() {
  for (auto [each, end] = changes_.equal_range(now_.cycle()); each != end; ++each)
    each->second.apply(now_);
}

void Replay::go_to(Cycle cycle) {
  cycle = std::clamp<Cycle>(cycle, 1, last());
  const Moment& nearest = std::prev(checkpoints_.upper_bound(cycle))->second;
  if (cycle < now_.cycle() || nearest.cycle() > now_.cycle()) now_ = nearest;
  while (now_.cycle() < cycle) advance(cycle);
}

void Replay::forward(const Condition& stops, Cycle limit) {
  limit = std::min(limit, last());
  while (now_.cycle() < limit) {
    advance(limit);
    if (now_.phase() == 0 && stops(now_)) return;
  }
}

void Replay::backward(const Condition& stops, Cycle limit) {
  // Each stretch between two checkpoints is searched forwards, the latest stretch first.
  for (Cycle end = now_.cycle(); end > std::max<Cycle>(limit, 1);) {
    now_ = std::prev(checkpoints_.lower_bound(end))->second;
    const Cycle begin = now_.cycle();
    Cycle found = 0;
    for (; now_.cycle() < end; advance(end)) {
      if (now_.phase() == 0 && stops(now_)) found = now_.cycle();
    }
    if (found != 0) return go_to(std::max(found, limit));
    end = begin;
  }
  go_to(limit);
}

void Replay::advance(Cycle limit) {
  const RomAddress pc = now_.pc();
  const Word word = now_.resolved(image_.words.at(pc));
  if (const auto next = changes_.upper_bound(now_.cycle()); next != changes_.end())
    limit = std::min(limit, next->first);
  now_.advance(image_.words[pc], limit - now_.cycle());
  now_.finished.reset();
  if (now_.phase() == 0) {
    name_written_values(pc, word);
    now_.finished = {pc, word};
    now_.stack.follow(now_.cycle() - duration(word), pc, word);
    const bool copies_number = word.opcode == Opcode::get || word.opcode == Opcode::put;
    now_.number_place = copies_number ? std::optional(word.operand) : std::nullopt;
  }
  apply_changes();
  if (now_.phase() != 0 || now_.cycle() < next_checkpoint_) return;
  checkpoints_.emplace(now_.cycle(), now_);
  next_checkpoint_ = now_.cycle() + checkpoint_spacing_;
}

void Replay::name_written_values(RomAddress pc, const Word& resolved) {
  const auto assign = [&](const std::vector<Symbols::Id>& ids, const NamedValue& value) {
    for (const Symbols::Id id : ids) {
      if (now_.named[id].cycle != value.cycle) now_.named_earlier[id] = now_.named[id];
      now_.named[id] = value;
    }
  };
  const auto assign_number = [&](const std::vector<Symbols::Id>& ids, std::uint32_t number) {
    if (!ids.empty())
      assign(ids, {{.value = {}, .cycle = now_.cycle() - 1, .site = {pc, 0}},
                   number,
                   {resolved.operand, std::min(resolved.count, number_bytes)}});
  };
  if (sets_flag(resolved.opcode))
    assign_number(symbols_.given_by({pc, 0}), now_.bytes().flag() ? 0 : 1);
  if (resolved.opcode == Opcode::put) {
    assign_number(symbols_.given_by({pc, 0}),
                  uint_at(now_.bytes().buffer(), resolved.operand, resolved.count));
    assign_number(symbols_.given_at(resolved.operand),
                  uint_at(now_.bytes().buffer(), resolved.operand));
  }
  for (unsigned lane = 0; lane < max_lanes; ++lane) {
    if (!resolved.lanes[lane].writes()) continue;
    const NamedValue value{now_.ram(resolved.lanes[lane].write)};
    assign(symbols_.given_by({pc, lane}), value);
    assign(symbols_.given_in(value.word), value);
  }
}

}  // namespace isovp
