#pragma once

#include <array>
#include <cstdint>

namespace isovp {

/// Lane (x, y) is element x + 5y, and byte i of the sponge is byte i % 8 of lane i / 8.
using KeccakState = std::array<std::uint64_t, 25>;

inline constexpr unsigned keccak_rounds = 24;
inline constexpr unsigned shake256_rate = 136;  ///< Bytes.

/// One round of Keccak-f[1600], which is one clock cycle of the hardware.
void keccak_round(KeccakState& state, unsigned round);

}  // namespace isovp
