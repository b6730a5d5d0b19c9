#pragma once

#include <array>
#include <cstdint>

#include "models/design/prime.hpp"
#include "models/design/tile_array.hpp"
#include "models/types/value.hpp"

namespace isovp {

/// What the reduction of models/rtl/mont/isovp_mont_mul.sv needs of p = cofactor * 2^twos - 1.
struct MontConstants {
  explicit MontConstants(const mpz_class& p);

  unsigned bits;
  unsigned twos;  ///< Below `bits`.
  unsigned cofactor_bits;
  mpz_class inverse;  ///< (-1 / p mod 2^bits) >> twos.
};

/// The multiplier of the `mont` designs: three tiled products and a correction, with registers
/// ("cuts") between their steps. docs/mont.md describes it.
struct MontPipeline {
  /// The cuts of one product, as isovp_mont_pkg numbers them. Each lies behind its step.
  enum Cut : std::uint8_t { operands, tiles, first_level, segments = 8, cuts_of_a_product };
  /// The correction's two cuts follow those of the products.
  static constexpr unsigned correction_cut = 3 * cuts_of_a_product;
  static constexpr unsigned cut_count = correction_cut + 2;

  /// Places design.mul.latency registers so that the longest stage is as short as it can be.
  /// Needs a design that check_mont_timing() accepts.
  MontPipeline(const Design& design, const Prime& prime);

  MontConstants constants;
  std::array<TileArray, 3> products;  ///< a * b, the quotient, and its multiple of p.
  std::uint32_t cuts = 0;
  unsigned final_cycles = 0;  ///< The rest of the latency, which only delays the result.
  unsigned longest_stage_ps = 0;

  [[nodiscard]] bool has_cut(unsigned product, unsigned cut) const {
    return (cuts >> (product * cuts_of_a_product + cut) & 1) != 0;
  }
  /// The cycles from a product's operands to the input of one of its cuts.
  [[nodiscard]] unsigned cycles_before(unsigned product, unsigned cut) const;
};

// For Multiplier:

/// The least interval at which all multipliers keep within mul.tile_budget. If none does, the one
/// at which each row is down to one tile.
unsigned mont_interval(const Design& design, const Prime& prime);
/// The least latency at which no stage is longer than a set time.
unsigned mont_latency(const Design& design, const Representation& form, const Prime& prime);
void check_mont_timing(const Design& design, const Prime& prime);

}  // namespace isovp
