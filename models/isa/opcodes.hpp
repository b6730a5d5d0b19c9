#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "models/arith/keccak.hpp"
#include "models/types/word.hpp"

namespace isovp {

struct Machine;

/// The select codes from `call` up mark sequencer words; those below name results.
enum class WordClass : std::uint8_t { call = 5, control, bytes };

/// Which fields of Word an opcode uses, in the order that assembly writes them.
enum class Operands : std::uint8_t {
  none,
  target_count,
  count,
  bit,
  address,
  address_count,
  word_count,
  target,
  number,
  word,
};

struct OpcodeInfo {
  Opcode opcode;
  std::string_view mnemonic;
  WordClass word_class;
  unsigned code;  ///< The `op` field.
  Operands operands;
  unsigned fixed_cycles;
  unsigned cycles_per_count;

  /// Whether its count is a length in bytes, each of which takes two cycles.
  [[nodiscard]] constexpr bool is_bytewise() const { return cycles_per_count == 2; }
};

/// The sequencer's instruction set, in the order of Opcode. All else derives from this table.
inline constexpr auto sequencer_opcodes = std::to_array<OpcodeInfo>({
    {Opcode::call, "call", WordClass::call, 0, Operands::target_count, 1, 0},
    {Opcode::wait, "wait", WordClass::control, 0, Operands::count, 0, 1},
    {Opcode::seek, "seek", WordClass::control, 1, Operands::bit, 1, 0},
    {Opcode::next_bit, "next_bit", WordClass::control, 2, Operands::none, 2, 0},
    {Opcode::next_change, "next_change", WordClass::control, 3, Operands::none, 2, 0},
    {Opcode::clear, "clear", WordClass::control, 4, Operands::none, 1, 0},
    {Opcode::pad, "pad", WordClass::control, 5, Operands::none, 1, 0},
    {Opcode::permute, "permute", WordClass::control, 6, Operands::none, keccak_rounds, 0},
    {Opcode::cursor, "cursor", WordClass::bytes, 0, Operands::address, 1, 0},
    {Opcode::store, "store", WordClass::bytes, 1, Operands::word_count, 0, 2},
    {Opcode::absorb, "absorb", WordClass::bytes, 2, Operands::address_count, 0, 2},
    {Opcode::squeeze, "squeeze", WordClass::bytes, 3, Operands::address_count, 0, 2},
    {Opcode::copy, "copy", WordClass::bytes, 4, Operands::address_count, 0, 2},
    {Opcode::exclusive_or, "xor", WordClass::bytes, 5, Operands::address_count, 0, 2},
    {Opcode::compare, "compare", WordClass::bytes, 6, Operands::address_count, 0, 2},
    {Opcode::pick, "pick", WordClass::bytes, 7, Operands::address_count, 0, 2},
    {Opcode::load, "load", WordClass::bytes, 8, Operands::word_count, 0, 2},
    {Opcode::jump, "jump", WordClass::control, 7, Operands::target, 2, 0},
    {Opcode::jump_if, "jump_if", WordClass::control, 8, Operands::target, 2, 0},
    {Opcode::jump_unless, "jump_unless", WordClass::control, 9, Operands::target, 2, 0},
    {Opcode::call_times, "call_times", WordClass::control, 10, Operands::target, 2, 0},
    {Opcode::prior_bit, "prior_bit", WordClass::control, 11, Operands::none, 2, 0},
    {Opcode::reveal, "reveal", WordClass::control, 12, Operands::none, 1, 0},
    {Opcode::number, "number", WordClass::control, 13, Operands::number, 1, 0},
    {Opcode::shift_left, "shift_left", WordClass::control, 14, Operands::number, 1, 0},
    {Opcode::shift_right, "shift_right", WordClass::control, 15, Operands::number, 1, 0},
    {Opcode::bound, "bound", WordClass::control, 16, Operands::number, 1, 0},
    {Opcode::offset, "offset", WordClass::control, 17, Operands::none, 1, 0},
    {Opcode::get, "get", WordClass::bytes, 9, Operands::address_count, 0, 2},
    {Opcode::put, "put", WordClass::bytes, 10, Operands::address_count, 0, 2},
    {Opcode::add, "add", WordClass::bytes, 11, Operands::address_count, 0, 2},
    {Opcode::subtract, "subtract", WordClass::bytes, 12, Operands::address_count, 0, 2},
    {Opcode::mask, "mask", WordClass::bytes, 13, Operands::address_count, 0, 2},
    {Opcode::test_zero, "test_zero", WordClass::bytes, 14, Operands::word, 3, 0},
    {Opcode::read_at, "read_at", WordClass::bytes, 15, Operands::word, 1, 0},
    {Opcode::write_at, "write_at", WordClass::bytes, 16, Operands::word, 1, 0},
});

/// The width of the `operand` field, and that of the number register.
inline constexpr unsigned operand_bits = 24;
inline constexpr unsigned number_bytes = 4;

constexpr bool needs_branches(Opcode opcode) {
  return opcode >= Opcode::jump && opcode != Opcode::illegal;
}

/// Whether it takes the bit at the pointer into the flag.
constexpr bool reads_bit(Opcode opcode) {
  using enum Opcode;
  return opcode == next_bit || opcode == next_change || opcode == prior_bit;
}

/// Whether profiles and traces count it under "branches": a jump, a test, or work on a uint.
constexpr bool is_branch_word(Opcode opcode) {
  return needs_branches(opcode) && !reads_bit(opcode);
}

constexpr bool is_call(Opcode opcode) {
  return opcode == Opcode::call || opcode == Opcode::call_times;
}

constexpr bool is_conditional_jump(Opcode opcode) {
  return opcode == Opcode::jump_if || opcode == Opcode::jump_unless;
}

constexpr bool sets_flag(Opcode opcode) {
  using enum Opcode;
  return reads_bit(opcode) || opcode == compare || opcode == subtract || opcode == test_zero;
}

/// Whether it takes buffer bytes into the number register.
constexpr bool reads_number(Opcode opcode) {
  using enum Opcode;
  return opcode == get || opcode == add || opcode == subtract || opcode == mask;
}

constexpr bool needs_keccak(Opcode opcode) {
  using enum Opcode;
  return opcode == clear || opcode == pad || opcode == permute || opcode == absorb ||
         opcode == squeeze;
}

/// The sequencer words that this machine has.
std::vector<OpcodeInfo> opcodes_of(const Machine& machine);

constexpr bool is_sequencer(Opcode opcode) {
  return opcode != Opcode::datapath && opcode != Opcode::illegal;
}

/// Needs is_sequencer(opcode).
constexpr const OpcodeInfo& info_of(Opcode opcode) {
  return sequencer_opcodes[static_cast<unsigned>(opcode) - 1];
}

/// How many cycles the word holds the program counter.
constexpr unsigned duration(const Word& word) {
  if (!is_sequencer(word.opcode)) return 1;
  return info_of(word.opcode).fixed_cycles + info_of(word.opcode).cycles_per_count * word.count;
}

/// As assembly, with `callee` for the target of a call or jump. Needs is_sequencer(word.opcode).
std::string sequencer_text(const Word& word, std::string_view callee);

}  // namespace isovp
