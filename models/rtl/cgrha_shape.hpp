#pragma once

#include <vector>

#include <gmpxx.h>

#include "models/design/machine.hpp"

namespace isovp {

/// The widths of the reconfigurable units in the RTL, which must serve every prime of a design.
/// isovp_cgrha_pkg explains narrow and wide primes, and isovp_pair_ibr the heads.
struct CgrhaShape {
  static constexpr unsigned lanes = 12;
  static constexpr unsigned wide_lanes = 6;
  static constexpr unsigned integer_bits = 768;
  static constexpr unsigned mul_interval = 3;
  static constexpr unsigned mul_latency = 31;

  /// For a design with other units it has only the machine's own prime, and only `primes` counts.
  explicit CgrhaShape(const Machine& machine);

  static bool is_wide(const Representation& form) { return form.digits <= wide_lanes; }
  /// The low bits of a dividend that Barrett's estimate leaves out.
  static unsigned head_shift(const Representation& form);

  std::vector<Representation> primes;  ///< In the order of the design's [digits].
  unsigned first_prime = 0;            ///< The machine's own, which a reset chooses.
  unsigned value_bits = 0;
  unsigned most_beats = 0;  ///< Of a RAM word on the bus.

  unsigned narrow_bits = 1;
  unsigned wide_bits = 2;
  unsigned guard_bits = 1;
  unsigned weight_bits = 1;
  unsigned common_twos = 0;  ///< The factors of two that every modulus has.
  unsigned narrow_head_bits = 1;
  unsigned wide_head_bits = 2;
  unsigned small_head_bits = 2;
  unsigned half_rest_bits = 1;

  // For the conversion of an integer; see isovp_integer_to_polynomial.
  unsigned chunk_bits = 64;
  unsigned chunks = 1;
  unsigned chunk_period = mul_interval;
  unsigned item_cycles = 0;  ///< To fetch and convert one, less a cycle for each 64 of its bits.
};

/// The beats of 32 bits that a RAM word has on the bus.
inline unsigned beats_of(const Representation& form) { return 2 * form.limbs(); }

/// Whether the RTL has the RoCC front end and its pins.
bool has_rocc_rtl(const Design& design);

}  // namespace isovp
