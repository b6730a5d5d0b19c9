#pragma once

#include <cstdint>
#include <span>

#include "platform/hosts/cortex_m4/emulator/thumb_instruction.hpp"

namespace isovp::m4 {

/// The cycles of instructions that run in a row, in memory without wait states. The rules are
/// those that docs/cortex-m4.md lists, with their sources.
///
/// Where an emulator happens to end a block makes no difference to the sum.
class BlockTiming {
 public:
  /// Throws MachineError at a floating-point instruction.
  BlockTiming(std::uint32_t address, std::span<const std::uint8_t> code);

  [[nodiscard]] unsigned instructions() const { return instructions_; }

  /// The cycles to fetch this block, if `previous` has branched here.
  [[nodiscard]] unsigned refill_after(const BlockTiming& previous) const;
  /// The cycles to execute it. `previous` is null after a reset. `straddlers` counts the latest
  /// instructions in a row that straddle two words, and is brought up to the block's end.
  [[nodiscard]] unsigned cycles_after(const BlockTiming* previous, unsigned& straddlers) const;

 private:
  [[nodiscard]] bool is_branched_to(const BlockTiming& previous) const;

  std::uint32_t address_;
  std::uint32_t end_;
  Instruction first_;
  Instruction last_;
  unsigned instructions_ = 0;
  unsigned cycles_after_first_ = 0;
  unsigned leading_straddlers_ = 0;
  unsigned trailing_straddlers_ = 0;
};

}  // namespace isovp::m4
