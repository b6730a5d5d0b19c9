#include "models/execution/decoded_block.hpp"

#include <algorithm>
#include <map>

#include "models/isa/opcodes.hpp"
#include "models/types/cycle_history.hpp"

namespace isovp {
namespace {

/// Keeps a block's slots within their type, and its results within the processor's cache.
constexpr unsigned most_block_words = 4096;

bool may_be_in_block(const Word& word) {
  return word.opcode == Opcode::datapath || word.opcode == Opcode::wait;
}

bool names_target(const Word& word) { return word.is_jump() || is_call(word.opcode); }

}  // namespace

/// A region is entered only at its first word and left only at its last, so its cycles are known.
/// Blocks keep no record of their issues, so the ROM has none if any region collects from another.
void BlockCache::survey() {
  const auto last_used =
      std::find_if(rom_.rbegin(), rom_.rend(), [](const Word& word) { return word != Word{}; });
  const auto end = static_cast<RomAddress>(rom_.rend() - last_used);
  std::vector<bool> begins_region(end + 1);
  for (RomAddress pc = 0; pc < end; ++pc) {
    const Word& word = rom_[pc];
    if (word.returns || names_target(word)) begins_region[pc + 1] = true;
    if (names_target(word) && word.operand < end) begins_region[word.operand] = true;
  }
  starts_.resize(end + 1);
  for (RomAddress first = 0, pc = 1; pc <= end; ++pc) {
    if (pc < end && !begins_region[pc]) continue;
    if (!survey_region(std::exchange(first, pc), pc)) {
      starts_.clear();
      starts_.resize(1);
      return;
    }
  }
}

bool BlockCache::survey_region(RomAddress first, RomAddress end) {
  std::vector<Cycle> cycles;
  // The words of an operation that has another sequencer word than a wait within it.
  std::vector<bool> is_tied(end - first);
  std::size_t after_sequencer = 0;
  Cycle now = 0;
  for (const Word& word : std::span(rom_).subspan(first, end - first)) {
    cycles.push_back(now);
    if (!may_be_in_block(word)) after_sequencer = cycles.size();
    for (const Lane& lane : word.lanes) {
      if (!lane.writes()) continue;
      const Result& result = machine_.results[lane.result];
      if (now < result.delay) return false;
      for (const Cycle read :
           {machine_.last_read(result, now - result.delay), now - result.delay}) {
        // At most one word begins in a cycle, so the read is no further back than the delay.
        const auto from =
            cycles.end() - std::min<std::ptrdiff_t>(std::ssize(cycles), result.delay + 1);
        const auto issue = std::lower_bound(from, cycles.end(), read);
        const auto index = static_cast<std::size_t>(issue - cycles.begin());
        if (issue == cycles.end() || *issue != read) return false;
        const Word& reader = rom_[first + index];
        if (!reader.issues() || !reader.lanes[result.read_lane].reads()) return false;
        if (index < after_sequencer)
          std::fill(is_tied.begin() + (issue - cycles.begin()),
                    is_tied.begin() + std::ssize(cycles), true);
      }
    }
    now += duration(word);
  }
  for (RomAddress begin = first; begin < end; ++begin) {
    RomAddress pc = begin;
    bool is_whole = true;
    for (; pc < end && may_be_in_block(rom_[pc]); ++pc) is_whole = is_whole && !is_tied[pc - first];
    if (is_whole && pc - begin > 1 && pc - begin <= most_block_words)
      starts_[begin].words = pc - begin;
    begin = pc;
  }
  return true;
}

std::unique_ptr<const DecodedBlock> BlockCache::decode(RomAddress first, unsigned words) {
  using Slot = DecodedBlock::Slot;
  auto block = std::make_unique<DecodedBlock>();
  block->serial = ++decoded_;
  block->first = first;
  block->words = std::span(rom_).subspan(first, words);

  // The results come after the inputs, whose count is not known yet, so they are first marked.
  constexpr Slot is_result = 0x8000;
  std::map<RamAddress, Slot> holders;
  const auto slot_of = [&](RamAddress word) {
    const auto [holder, is_new] = holders.emplace(word, static_cast<Slot>(block->inputs.size()));
    if (is_new) block->inputs.push_back(word);
    return holder->second;
  };
  CycleHistory<std::array<std::array<Slot, 2>, max_lanes>> reads(machine_.longest_delay());
  for (const Word& word : block->words) {
    const Cycle now = std::exchange(block->cycles, block->cycles + duration(word));
    if (word.opcode != Opcode::datapath) continue;
    const auto read = [&] {
      for (unsigned index = 0; index < max_lanes; ++index) {
        const Lane& lane = word.lanes[index];
        if (lane.reads()) reads[now][index] = {slot_of(lane.read_a), slot_of(lane.read_b)};
      }
    };
    if (!machine_.design.bypass) read();
    for (const Lane& lane : word.lanes) {
      if (!lane.writes()) continue;
      const Result& result = machine_.results[lane.result];
      const Cycle issued = now - result.delay;
      holders[lane.write] = static_cast<Slot>(is_result | block->operations.size());
      block->operations.push_back({&result, reads[issued][result.read_lane],
                                   reads[machine_.last_read(result, issued)][result.read_lane]});
      if (result.part == 0) ++block->counts[static_cast<unsigned>(result.kind)];
    }
    if (machine_.design.bypass) read();
  }

  for (DecodedBlock::Operation& operation : block->operations) {
    for (auto* pair : {&operation.real, &operation.imaginary}) {
      for (Slot& slot : *pair) {
        if (slot >= is_result) slot = static_cast<Slot>(slot - is_result + block->inputs.size());
      }
    }
  }
  for (const auto& [word, slot] : holders) {
    if (slot >= is_result) block->outputs.push_back({word, static_cast<Slot>(slot - is_result)});
  }
  return block;
}

}  // namespace isovp
