#pragma once

// Quicker forms of the operators that Verilator's generated code uses most in the multipliers.
// Compiled with that code, not by CMake.

#include <cstdint>

#include <verilated.h>

namespace isovp {

/// Two shifts, which the optimiser can merge with its neighbours and vectorize.
inline QData sign_extended(int bits, QData value) {
  return static_cast<QData>(static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits));
}

/// Verilator keeps 65 to 128 bits in three or four words, and would add them one at a time.
template <std::size_t Words>
[[gnu::always_inline]] inline unsigned __int128 joined(const VlWide<Words>& wide) {
  QData high = wide[2];
  if constexpr (Words == 4) high |= QData{wide[3]} << 32;
  return static_cast<unsigned __int128>(high) << 64 | (QData{wide[1]} << 32 | wide[0]);
}

template <std::size_t Words>
[[gnu::always_inline]] inline VlWide<Words>& split(unsigned __int128 number, VlWide<Words>& wide) {
  wide[0] = static_cast<EData>(number);
  wide[1] = static_cast<EData>(static_cast<QData>(number) >> 32);
  wide[2] = static_cast<EData>(number >> 64);
  if constexpr (Words == 4) wide[3] = static_cast<EData>(number >> 96);
  return wide;
}

template <std::size_t Words>
using ShortWide = std::enable_if_t<Words == 3 || Words == 4, VlWide<Words>&>;

}  // namespace isovp

// These overloads match better than Verilator's own, which take pointers.

template <std::size_t Words>
[[gnu::always_inline]] inline isovp::ShortWide<Words> VL_ADD_W(int /*words*/, VlWide<Words>& sum,
                                                               const VlWide<Words>& a,
                                                               const VlWide<Words>& b) {
  return isovp::split(isovp::joined(a) + isovp::joined(b), sum);
}

template <std::size_t Words>
[[gnu::always_inline]] inline isovp::ShortWide<Words> VL_SUB_W(int /*words*/,
                                                               VlWide<Words>& difference,
                                                               const VlWide<Words>& a,
                                                               const VlWide<Words>& b) {
  return isovp::split(isovp::joined(a) - isovp::joined(b), difference);
}

#define VL_EXTENDS_QI(to_bits, bits, value) isovp::sign_extended(bits, value)
#define VL_EXTENDS_QQ(to_bits, bits, value) isovp::sign_extended(bits, value)
#define VL_MULS_QQQ(bits, a, b) (isovp::sign_extended(bits, a) * isovp::sign_extended(bits, b))
