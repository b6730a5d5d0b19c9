#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "models/design/machine.hpp"
#include "models/types/observer.hpp"

namespace isovp {

/// A straight line of datapath words and waits, with each write-back paired with its operands once
/// and for all. No operation is in flight as it begins or ends.
struct DecodedBlock {
  /// Below inputs.size() it is an input, and from there on the result of an operation.
  using Slot = std::uint16_t;

  struct Operation {
    const Result* result = nullptr;
    std::array<Slot, 2> real{};
    std::array<Slot, 2> imaginary{};
  };
  struct Output {
    RamAddress word = idle_address;
    Slot operation = 0;
  };

  std::uint64_t serial = 0;  ///< Differs for every block that one cache has made.
  RomAddress first = 0;
  std::span<const Word> words;
  Cycle cycles = 0;
  std::vector<RamAddress> inputs;     ///< The RAM words that it reads before it writes them.
  std::vector<Operation> operations;  ///< In the order of their write-backs.
  std::vector<Output> outputs;        ///< What each written RAM word holds at the end.
  std::array<std::uint32_t, op_names.size()> counts{};  ///< By OpKind; two parts count once.

  [[nodiscard]] RomAddress last() const {
    return first + static_cast<RomAddress>(words.size()) - 1;
  }
};

/// Gives each writing lane the next of some consecutive results, and advances `next`.
inline WrittenValues take_written(const Word& word, const Value*& next) {
  WrittenValues written{};
  for (unsigned lane = 0; lane < max_lanes; ++lane) {
    if (word.lanes[lane].writes()) written[lane] = next++;
  }
  return written;
}

/// One execution of a block.
struct BlockRun {
  const DecodedBlock& block;
  Cycle cycle;  ///< Its first.
  bool flag;
  std::span<const Value> results;  ///< By operation.

  /// Calls `see(step)` for each of its words.
  template <typename See>
  void for_each_step(See see) const {
    const Value* next = results.data();
    Cycle now = cycle;
    RomAddress pc = block.first;
    for (const Word& word : block.words) {
      see(Step{now, pc++, word, take_written(word, next), flag});
      now += word.opcode == Opcode::wait ? word.count : 1;
    }
  }
};

/// The blocks of a ROM, each decoded when it runs for the second time.
class BlockCache {
 public:
  /// Both must outlive the cache.
  BlockCache(const Machine& machine, const std::vector<Word>& rom) : machine_(machine), rom_(rom) {}

  /// After a word of the ROM has changed.
  void forget() { starts_.clear(); }

  /// The block that begins at `pc`; null if none does, or none yet.
  const DecodedBlock* at(RomAddress pc) {
    if (starts_.empty()) survey();
    if (pc >= starts_.size() || starts_[pc].words == 0) return nullptr;
    Start& start = starts_[pc];
    if (!start.block && std::exchange(start.has_run, true)) start.block = decode(pc, start.words);
    return start.block.get();
  }

 private:
  struct Start {
    unsigned words = 0;  ///< 0 if no block begins here.
    bool has_run = false;
    std::unique_ptr<const DecodedBlock> block;
  };

  void survey();
  /// Returns false if an operation of these words reaches beyond them.
  bool survey_region(RomAddress first, RomAddress end);
  std::unique_ptr<const DecodedBlock> decode(RomAddress first, unsigned words);

  const Machine& machine_;
  const std::vector<Word>& rom_;
  std::vector<Start> starts_;  ///< By ROM address, up to the last word that is in use.
  std::uint64_t decoded_ = 0;
};

}  // namespace isovp
