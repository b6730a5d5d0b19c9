#include "platform/hosts/cortex_m4/emulator/block_timing.hpp"

#include <algorithm>

#include "models/support/error.hpp"

namespace isovp::m4 {
namespace {

constexpr unsigned slowest_division = 12;
constexpr unsigned longest_refill = 3;
/// So many instructions in a row that straddle words leave the prefetch buffer a cycle behind.
constexpr unsigned stalling_straddlers = 3;

/// Stands for the instruction before a branch's target: nothing overlaps with it.
constexpr Instruction empty_pipeline = {.bytes = 4};

unsigned cycles_of(const Instruction& instruction, const Instruction& previous) {
  using enum Instruction::Kind;
  const bool needs_result = (instruction.address & previous.results) != 0;
  const bool needs_base = previous.writes_back && (instruction.address & previous.address) != 0;
  const unsigned stall = needs_result && previous.kind != load ? 1 : 0;
  const bool overlaps = previous.kind == load && !needs_result && !needs_base &&
                        instruction.target == Instruction::Target::none &&
                        (instruction.kind != load || !instruction.straddles);
  // A store's data goes out during the next instruction, and a load must wait for that.
  const unsigned store_data = previous.kind == store ? 1 : 0;
  const unsigned access = overlaps ? 1 : 2;
  switch (instruction.kind) {
    case divide: return slowest_division;
    // A literal competes with the instruction fetch.
    case load: return store_data + stall + access + (instruction.address >> Instruction::pc);
    case store: return needs_result || needs_base ? 2 : 1;
    case indexed_store: return stall + access;
    case transfer: return stall + 1 + instruction.count;
    case table_branch: return stall + 3;
    case if_then: return previous.bytes == 2 ? 0 : 1;
    case coprocessor: throw MachineError("the cycle model has no floating-point unit");
    case compute: break;
  }
  return 1;
}

}  // namespace

BlockTiming::BlockTiming(std::uint32_t address, std::span<const std::uint8_t> code)
    : address_(address), end_(address + static_cast<std::uint32_t>(code.size())) {
  const auto halfword = [&](std::size_t at) {
    return static_cast<std::uint16_t>(at + 1 < code.size() ? code[at] | code[at + 1] << 8 : 0);
  };
  unsigned governed = 0;
  for (std::size_t at = 0; at < code.size(); at += last_.bytes) {
    Instruction next = decode(halfword(at), halfword(at + 2));
    next.straddles = next.bytes == 4 && (address + at) % 4 != 0;
    trailing_straddlers_ = next.straddles ? trailing_straddlers_ + 1 : 0;
    if (trailing_straddlers_ > instructions_) {
      ++leading_straddlers_;
    } else if (trailing_straddlers_ == stalling_straddlers) {
      ++cycles_after_first_;
    }
    if (governed > 0) {
      next.is_conditional = true;
      --governed;
    }
    if (next.kind == Instruction::Kind::if_then) governed = next.count;
    if (instructions_++ == 0) {
      first_ = next;
    } else {
      cycles_after_first_ += cycles_of(next, last_);
    }
    last_ = next;
  }
}

bool BlockTiming::is_branched_to(const BlockTiming& previous) const {
  return previous.last_.target != Instruction::Target::none &&
         (address_ != previous.end_ || !previous.last_.is_conditional);
}

unsigned BlockTiming::refill_after(const BlockTiming& previous) const {
  if (!is_branched_to(previous)) return 0;
  // An immediate target costs 1, one from a register 2, and one from memory 3.
  const auto refill = static_cast<unsigned>(previous.last_.target);
  return std::min(refill + (first_.straddles ? 1 : 0), longest_refill);
}

unsigned BlockTiming::cycles_after(const BlockTiming* previous, unsigned& straddlers) const {
  const bool follows = previous != nullptr && !is_branched_to(*previous);
  const unsigned before = follows ? straddlers : 0;
  const bool stalls =
      before < stalling_straddlers && before + leading_straddlers_ >= stalling_straddlers;
  straddlers = trailing_straddlers_ + (leading_straddlers_ == instructions_ ? before : 0);
  return cycles_of(first_, follows ? previous->last_ : empty_pipeline) + (stalls ? 1 : 0) +
         cycles_after_first_;
}

}  // namespace isovp::m4
