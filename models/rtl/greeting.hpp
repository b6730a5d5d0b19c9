#pragma once

#include <cstdint>

#include "models/design/machine.hpp"
#include "models/design/multipliers.hpp"

namespace isovp {

// Two beats of a board's greeting. Both are 0 for the radix-R designs with Keccak and no branches,
// as they are on a bitstream that is older than these beats.

/// Tells primes apart that have no radix to do so.
inline std::uint32_t prime_digest(const Machine& machine) {
  constexpr unsigned long modulus = 4'294'967'291;  // The greatest prime below 2^32.
  if (machine.representation.form == Form::radix) return 0;
  return static_cast<std::uint32_t>(mpz_fdiv_ui(machine.prime.value.get_mpz_t(), modulus)) + 1;
}

/// The design keys of the units, as far as the layout and the timing of words depend on them.
struct UnitSummary {
  explicit UnitSummary(const Machine& machine)
      : has_keccak(machine.design.hash != Hash::none), has_branches(machine.design.branches) {
    const Design& design = machine.design;
    if (machine.representation.form == Form::radix) return;
    if (is_ffm(design)) ffm_algorithm = static_cast<unsigned>(design.mul_algorithm);
    multipliers = design.mul.count;
    adders = design.add.count;
    mul_interval = design.mul.interval;
    adders_have_starts = design.add.interval > 1;
    is_spread = design.lanes > 1 && design.placement == UnitPlacement::spread;
  }

  explicit UnitSummary(std::uint32_t beat)
      : multipliers(beat & 15),
        adders(beat >> 4 & 15),
        mul_interval(beat >> 16),
        ffm_algorithm(beat >> 12 & 15),
        adders_have_starts((beat >> 8 & 1) != 0),
        is_spread((beat >> 9 & 1) != 0),
        has_keccak((beat >> 10 & 1) == 0),
        has_branches((beat >> 11 & 1) != 0) {}

  [[nodiscard]] std::uint32_t packed() const {
    return multipliers | adders << 4 | unsigned{adders_have_starts} << 8 |
           unsigned{is_spread} << 9 | unsigned{!has_keccak} << 10 | unsigned{has_branches} << 11 |
           ffm_algorithm << 12 | mul_interval << 16;
  }

  unsigned multipliers = 0;
  unsigned adders = 0;
  unsigned mul_interval = 0;
  unsigned ffm_algorithm = 0;  ///< Its place among the values of mul.algorithm; 0 for the others.
  bool adders_have_starts = false;
  bool is_spread = false;
  bool has_keccak = true;
  bool has_branches = false;
};

}  // namespace isovp
