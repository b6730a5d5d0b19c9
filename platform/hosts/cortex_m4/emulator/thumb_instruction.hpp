#pragma once

#include <cstdint>

namespace isovp::m4 {

/// What the cycle model needs to know of a Thumb-2 instruction.
struct Instruction {
  enum class Kind : std::uint8_t {
    compute,  ///< Data processing, multiplication, and what only branches.
    divide,
    load,           ///< Of one register.
    store,          ///< Of one register, with an immediate offset.
    indexed_store,  ///< With a register offset.
    transfer,       ///< Of several registers.
    table_branch,
    if_then,
    coprocessor,
  };

  /// Where the target comes from, if the instruction can branch.
  enum class Target : std::uint8_t { none, immediate, reg, memory };

  static constexpr unsigned sp = 13;
  static constexpr unsigned pc = 15;

  Kind kind = Kind::compute;
  Target target = Target::none;
  bool is_conditional = false;
  unsigned bytes = 2;
  unsigned count = 0;    ///< The registers of a transfer, or the instructions that an IT governs.
  unsigned results = 0;  ///< One bit for each register that is computed, or loaded alone.
  unsigned address = 0;  ///< One bit for each register that the address is made of.
  bool writes_back = false;  ///< A single access, which changes its base register.
  bool straddles = false;  ///< It has 32 bits and begins at an odd halfword. `decode` cannot know.
};

/// `second` is the following halfword, which a 16-bit instruction ignores.
Instruction decode(std::uint16_t first, std::uint16_t second);

}  // namespace isovp::m4
