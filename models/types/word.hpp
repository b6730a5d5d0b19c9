#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace isovp {

using Cycle = std::uint64_t;
using RomAddress = std::uint32_t;
using RamAddress = std::uint16_t;

/// A ROM word's bits, the least significant 64 first.
using RawWord = std::array<std::uint64_t, 4>;

/// RAM word 0 does not exist. As a read address it means "no read", and as a write address "no
/// write".
inline constexpr RamAddress idle_address = 0;

/// Every opcode but the first is a sequencer word. docs/instruction-set.md describes them.
enum class Opcode : std::uint8_t {
  datapath,
  call,
  wait,
  seek,
  next_bit,
  next_change,
  clear,
  pad,
  permute,
  cursor,
  store,
  absorb,
  squeeze,
  copy,
  exclusive_or,
  compare,
  pick,
  load,
  // Only with Design::branches:
  jump,
  jump_if,
  jump_unless,
  call_times,
  prior_bit,
  reveal,
  number,
  shift_left,
  shift_right,
  bound,
  offset,
  get,
  put,
  add,
  subtract,
  mask,
  test_zero,
  read_at,
  write_at,
  illegal,
};

inline constexpr unsigned max_lanes = 4;

/// One lane of a word. It reads the operands of a new operation, and in the same cycle writes back
/// the result of an earlier one.
struct Lane {
  RamAddress read_a = idle_address;  ///< In lane 0, also the RAM word that a sequencer word names.
  RamAddress read_b = idle_address;
  RamAddress write = idle_address;
  std::uint8_t result = 0;  ///< What to write back: an index into Machine::results.

  bool operator==(const Lane&) const = default;

  [[nodiscard]] bool reads() const { return read_a != idle_address; }
  [[nodiscard]] bool writes() const { return write != idle_address; }
};

/// A decoded ROM word. The default one does nothing for a cycle.
///
/// Observers get each word resolved: with the addresses that an `offset`, `read_at` or `write_at`
/// gave it, and a `call_times` with its `count`.
struct Word {
  Opcode opcode = Opcode::datapath;
  bool returns = false;           ///< The last word of its routine.
  bool resets_converter = false;  ///< Abandons a conversion.
  /// What a start is for, if Machine::shares_ports: an index into Machine::results.
  std::uint8_t operation = 0;
  std::array<Lane, max_lanes> lanes{};
  std::uint32_t starts = 0;   ///< Bit u starts unit u of Machine::units.
  std::uint32_t operand = 0;  ///< A ROM, byte or bit address, or a number.
  std::uint32_t count = 0;    ///< Repeats, cycles or bytes.

  bool operator==(const Word&) const = default;

  [[nodiscard]] bool issues() const {
    return opcode == Opcode::datapath && std::ranges::any_of(lanes, &Lane::reads);
  }
  [[nodiscard]] bool writes() const { return std::ranges::any_of(lanes, &Lane::writes); }
  /// Of a resolved word: whether it enters a routine.
  [[nodiscard]] bool calls() const {
    return opcode == Opcode::call || (opcode == Opcode::call_times && count > 0);
  }
  [[nodiscard]] bool is_jump() const {
    return opcode == Opcode::jump || opcode == Opcode::jump_if || opcode == Opcode::jump_unless;
  }
  /// Whether it goes to `operand`, given the flag.
  [[nodiscard]] bool jumps(bool flag) const {
    return opcode == Opcode::jump || opcode == (flag ? Opcode::jump_if : Opcode::jump_unless);
  }
  /// The RAM word that a sequencer word names, as in `store rN`, `load rN` or `test_zero rN`.
  [[nodiscard]] RamAddress named() const { return lanes[0].read_a; }
};

}  // namespace isovp
