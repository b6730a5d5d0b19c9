#include "models/arith/keccak.hpp"

#include <bit>

namespace isovp {
namespace {

constexpr unsigned side = 5;

constexpr unsigned lane(unsigned x, unsigned y) { return x % side + side * (y % side); }

/// The offsets of rho: triangular numbers along the orbit of pi (FIPS 202, section 3.2.2).
constexpr auto rotations = [] {
  std::array<int, side * side> offsets{};
  unsigned x = 1;
  unsigned y = 0;
  for (int t = 0; t < 24; ++t) {
    offsets[lane(x, y)] = (t + 1) * (t + 2) / 2 % 64;
    const unsigned next_y = (2 * x + 3 * y) % side;
    x = y;
    y = next_y;
  }
  return offsets;
}();

/// The constants of iota, from an 8-bit shift register (FIPS 202, section 3.2.5).
constexpr auto round_constants = [] {
  std::array<std::uint64_t, keccak_rounds> constants{};
  unsigned shift_register = 1;
  for (std::uint64_t& constant : constants) {
    for (unsigned j = 0; j < 7; ++j) {
      constant |= std::uint64_t{shift_register & 1} << ((1U << j) - 1);
      shift_register = (shift_register << 1) ^ (shift_register >> 7) * 0x171;
    }
  }
  return constants;
}();

}  // namespace

void keccak_round(KeccakState& state, unsigned round) {
  std::array<std::uint64_t, side> parity{};
  for (unsigned i = 0; i < state.size(); ++i) parity[i % side] ^= state[i];

  KeccakState moved;  // After theta, rho and pi.
  for (unsigned x = 0; x < side; ++x) {
    const std::uint64_t theta = parity[(x + 4) % side] ^ std::rotl(parity[(x + 1) % side], 1);
    for (unsigned y = 0; y < side; ++y) {
      moved[lane(y, 2 * x + 3 * y)] = std::rotl(state[lane(x, y)] ^ theta, rotations[lane(x, y)]);
    }
  }

  for (unsigned y = 0; y < side; ++y) {
    for (unsigned x = 0; x < side; ++x) {
      state[lane(x, y)] = moved[lane(x, y)] ^ (~moved[lane(x + 1, y)] & moved[lane(x + 2, y)]);
    }
  }
  state[0] ^= round_constants[round];
}

}  // namespace isovp
