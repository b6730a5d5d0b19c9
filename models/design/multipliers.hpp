#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "models/design/design.hpp"
#include "models/design/prime.hpp"
#include "models/types/value.hpp"

namespace isovp {

class Arithmetic;

/// How a value leaves the multiplier's form.
enum class Conversion : std::uint8_t {
  own_unit,       ///< The converter works beside the multiplier.
  long_product,   ///< By a product and a correction, which keep the multiplier until they end.
  plain_product,  ///< By a product like any other, and as quickly.
};

/// One value of the design key mul.algorithm: all that other code may know about a multiplier.
struct Multiplier {
  std::string_view name;
  Form form;
  /// How it holds the elements of a prime's field. Throws UnsuitablePrime.
  Representation (*represent)(const Design&, const Prime&);
  /// The multiplier bit for bit, with the adder and converter of its form.
  std::unique_ptr<Arithmetic> (*make_arithmetic)(const Representation&);

  /// What mul.latency = "auto" stands for; null if the design must give a number.
  unsigned (*automatic_latency)(const Design&, const Representation&, const Prime&) = nullptr;
  /// What mul.interval = "auto" stands for; null if that is the latency.
  unsigned (*automatic_interval)(const Design&, const Prime&) = nullptr;
  /// Throws InputError for a latency that it cannot have; null if all will do.
  void (*check_timing)(const Design&, const Prime&) = nullptr;
  unsigned operand_excess_bits = 0;  ///< How much wider than the prime an operand is in the RAM.
  bool streams_rows = false;  ///< On shared ports, it hides all RAM cycles but mul.transfer_cycles.
  Conversion conversion = Conversion::own_unit;
  bool inverts = false;            ///< Its arithmetic has the inversion of invert.algorithm.
  bool takes_any_prime = false;    ///< Otherwise only primes that are 3 mod 4.
  bool negates_top_digit = false;  ///< In Form::ffm, it multiplies by -x where x has a top digit.
  bool uses_dsps = true;  ///< Otherwise its paper, and so its RTL, builds it from logic alone.
  bool has_rtl = false;
};

std::span<const Multiplier> multipliers();
std::span<const std::string_view> multiplier_names();

inline const Multiplier& multiplier_of(const Design& design) {
  return multipliers()[static_cast<std::size_t>(design.mul_algorithm)];
}

/// Units that have their RTL and their estimates in common.
enum class UnitFamily : std::uint8_t { radix, reconfigurable, quadratic, ffm, mont };

UnitFamily family_of(const Design& design);

inline bool is_mont(const Design& design) { return family_of(design) == UnitFamily::mont; }
inline bool is_ffm(const Design& design) { return family_of(design) == UnitFamily::ffm; }

/// How the design holds elements of this prime's field.
///
/// Throws InputError for a composite or a prime that is too large, and UnsuitablePrime.
Representation find_representation(const Design& design, const Prime& prime);

}  // namespace isovp
