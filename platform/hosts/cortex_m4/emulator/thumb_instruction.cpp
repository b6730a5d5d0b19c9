// The cases follow the encoding tables in chapter A5 of the ARMv7-M Architecture Reference Manual.

#include "platform/hosts/cortex_m4/emulator/thumb_instruction.hpp"

#include <bit>
#include <string_view>

namespace isovp::m4 {
namespace {

using Kind = Instruction::Kind;
using Target = Instruction::Target;
constexpr unsigned sp = Instruction::sp;
constexpr unsigned pc = Instruction::pc;

struct Halfword {
  unsigned value;

  [[nodiscard]] unsigned field(unsigned lowest, unsigned width) const {
    return value >> lowest & ((1U << width) - 1);
  }
  [[nodiscard]] bool bit(unsigned index) const { return field(index, 1) != 0; }

  /// The pattern gives the top bits, with x for either value.
  [[nodiscard]] bool is(std::string_view pattern) const {
    unsigned index = 16;
    for (const char c : pattern) {
      if (--index; c != 'x' && bit(index) != (c == '1')) return false;
    }
    return true;
  }
};

unsigned only(unsigned reg) { return 1U << reg; }

Instruction computes(unsigned reg) { return {.results = only(reg) & ~only(pc)}; }

Instruction branches(Target target) { return {.target = target}; }

Instruction branches_if() { return {.target = Target::immediate, .is_conditional = true}; }

Instruction accesses(bool loads, unsigned reg, unsigned address, Kind store = Kind::store) {
  return {.kind = loads ? Kind::load : store, .results = loads ? only(reg) : 0, .address = address};
}

Instruction transfers(unsigned list, unsigned base, bool loads_pc = false) {
  return {.kind = Kind::transfer,
          .target = loads_pc ? Target::memory : Target::none,
          .count = static_cast<unsigned>(std::popcount(list)),
          .address = only(base)};
}

Instruction decode_miscellaneous(Halfword h) {
  if (h.is("10110000")) return computes(sp);
  if (h.is("1011x0x1")) return branches_if();            // CBZ, CBNZ
  if (h.is("1011x010")) return computes(h.field(0, 3));  // Extension, byte reversal
  if (h.is("1011x10")) return transfers(h.field(0, 9), sp, h.is("10111101"));  // PUSH, POP
  if (h.is("10111111") && h.field(0, 4) != 0) {
    return {.kind = Kind::if_then, .count = 4U - std::countr_zero(h.field(0, 4))};
  }
  return {};
}

Instruction decode_narrow(Halfword h) {
  const unsigned low = h.field(0, 3);
  const unsigned high = h.field(8, 3);
  const unsigned base = only(h.field(3, 3));
  if (h.is("00101") || h.is("0100001000") || h.is("010000101") || h.is("01000101")) {
    return {};  // CMP, CMN, TST
  }
  if (h.is("000") || h.is("010000")) return computes(low);
  if (h.is("001") || h.is("1010")) return computes(high);
  if (h.is("010001")) {  // ADD and MOV on any register, BX, BLX
    const unsigned reg = h.field(7, 1) * 8 + low;
    return reg == pc || h.is("01000111") ? branches(Target::reg) : computes(reg);
  }
  if (h.is("01001")) return accesses(true, high, only(pc));
  if (h.is("0101")) {
    return accesses(h.field(9, 3) >= 3, low, base | only(h.field(6, 3)), Kind::indexed_store);
  }
  if (h.is("011") || h.is("1000")) return accesses(h.bit(11), low, base);
  if (h.is("1001")) return accesses(h.bit(11), high, only(sp));
  if (h.is("1011")) return decode_miscellaneous(h);
  if (h.is("1100")) return transfers(h.field(0, 8), high);
  return h.is("1101") ? branches_if() : branches(Target::immediate);
}

Instruction decode_single_access(Halfword h, Halfword second) {
  const unsigned base = h.field(0, 4);
  const unsigned reg = second.field(12, 4);
  const bool is_indexed = base != pc && !h.bit(7) && second.field(6, 6) == 0;
  Instruction access =
      accesses(h.bit(4), reg, only(base) | (is_indexed ? only(second.field(0, 4)) : 0),
               is_indexed ? Kind::indexed_store : Kind::store);
  access.writes_back = base != pc && !h.bit(7) && second.bit(11) && second.bit(8);
  if (h.is("11111000x101") && reg == pc) access.target = Target::memory;
  return access;
}

Instruction decode_wide(Halfword h, Halfword second) {
  const unsigned base = h.field(0, 4);
  const unsigned result = second.field(8, 4);
  if (h.is("111x11")) return {.kind = Kind::coprocessor};
  if (h.is("1110100xx0")) return transfers(second.value, base, h.bit(4) && second.bit(pc));
  if (h.is("111010001101") && second.field(5, 3) == 0) {
    return {.kind = Kind::table_branch,
            .target = Target::memory,
            .address = only(base) | only(second.field(0, 4))};
  }
  if (h.is("11101000x10")) {  // LDREX and STREX both take as long as a load.
    return accesses(true, second.field(12, 4), only(base));
  }
  if (h.is("1110100")) return transfers(0b11, base);  // LDRD, STRD
  if (h.is("11110") && second.bit(15)) {
    if (second.bit(12)) return branches(Target::immediate);
    return h.is("11110x111") ? Instruction{} : branches_if();
  }
  if (h.is("1111100")) return decode_single_access(h, second);
  if (h.is("1111101110x1")) return {.kind = Kind::divide, .results = only(result)};
  if (h.is("111110111")) return {.results = only(result) | only(second.field(12, 4))};
  return computes(result);
}

}  // namespace

Instruction decode(std::uint16_t first, std::uint16_t second) {
  const Halfword h{first};
  if (!h.is("111") || h.is("11100")) return decode_narrow(h);
  Instruction instruction = decode_wide(h, {second});
  instruction.bytes = 4;
  return instruction;
}

}  // namespace isovp::m4
