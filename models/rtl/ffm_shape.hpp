#pragma once

#include <gmpxx.h>

#include "models/design/machine.hpp"

namespace isovp {

/// The constants and the size of an EFFM, FFM1 or FFM2 multiplier in the RTL.
///
/// Its paper gives the cycles of a product and no schedule. So the one multiplier inside is the
/// narrowest with which the partial products, one a cycle, fit into mul.latency.
struct FfmShape {
  /// The machine must have one of those three.
  explicit FfmShape(const Machine& machine);

  /// Of a product, from its operands to its result, on a multiplier of this width.
  [[nodiscard]] unsigned cycles_with(unsigned bits) const;
  /// On a multiplier that is as wide as any operand.
  [[nodiscard]] unsigned least_cycles() const { return cycles_with(widest_operand()); }

  bool has_digits;  ///< Its operands have three digits, as in EFFM and FFM1.
  bool negates;     ///< As Multiplier::negates_top_digit.
  bool uses_dsps;   ///< As Multiplier::uses_dsps.
  mpz_class divisor;
  unsigned factor_bits;
  unsigned twos;    ///< The divisor's factors of two.
  unsigned places;  ///< The paper's k.
  mpz_class reciprocal;
  unsigned piece_bits = 1;

 private:
  [[nodiscard]] unsigned widest_operand() const;
};

}  // namespace isovp
