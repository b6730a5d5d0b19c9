#include <functional>

#include "models/design/multipliers.hpp"
#include "models/isa/bit_field.hpp"
#include "models/reference/integers.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "models/rtl/unit_parameters.hpp"

namespace isovp {
namespace {

// As in isovp_cgrha_pkg.
constexpr unsigned slot_bits = 128;
constexpr unsigned slots_of_prime = 16;

/// Tables with a row for each value of a prime's index. Spare rows repeat the last prime.
class PrimeTables {
 public:
  PrimeTables(Package& package, const CgrhaShape& shape, bool is_used)
      : index_bits(std::max(bits_for(shape.primes.size()), 1U)),
        package_(package),
        rows_(shape.primes),
        is_used_(is_used) {
    rows_.resize(1U << index_bits, shape.primes.back());
  }

  void numbers(std::string_view name, const std::function<unsigned(const Representation&)>& of) {
    std::vector<unsigned> values(rows_.size());
    std::ranges::transform(rows_, values.begin(), of);
    package_.numbers(name, values);
  }

  /// Each row has `columns` entries of `bits` bits.
  void wide(std::string_view name, unsigned columns, unsigned bits,
            const std::function<mpz_class(const Representation&, unsigned)>& of) {
    if (!is_used_) return package_.bits(name, 1, 0);
    std::vector<mpz_class> entries;
    for (const Representation& form : rows_) {
      for (unsigned column = 0; column < columns; ++column) entries.push_back(of(form, column));
    }
    package_.table(name, bits, entries);
  }

  const unsigned index_bits;

 private:
  Package& package_;
  std::vector<Representation> rows_;
  bool is_used_;
};

/// Zero beyond the prime's digits.
mpz_class lane_modulus(const Representation& form, unsigned lane) {
  return to_integer(lane + 1 < form.digits ? form.radix
                    : lane < form.digits   ? form.top_radix()
                                           : 0);
}

mpz_class lambda_of(const Representation& form, unsigned lane, unsigned head_bits) {
  if (lane >= form.digits) return 0;
  const mpz_class power = mpz_class(1) << (CgrhaShape::head_shift(form) + head_bits + 1);
  return (power - 1) / lane_modulus(form, lane);
}

}  // namespace

void add_cgrha_parameters(Package& package, const Machine& machine) {
  const CgrhaShape shape(machine);
  const bool is_used = family_of(machine.design) == UnitFamily::reconfigurable;
  const unsigned wide_raw_bits = 2 * shape.wide_bits + shape.guard_bits;
  PrimeTables tables(package, shape, is_used);
  package.heading("The reconfigurable units; see isovp_reconfigurable_falu.");
  package.bits("Reconfigurable", 1, is_used ? 1 : 0);
  package.bits("HasRocc", 1, has_rocc_rtl(machine.design) ? 1 : 0);
  package.number("Primes", static_cast<unsigned>(shape.primes.size()));
  package.number("PrimeIndexBits", tables.index_bits);
  package.number("PrimeSlots", 1U << tables.index_bits);
  package.number("FirstPrime", shape.first_prime);
  package.number("NarrowBits", shape.narrow_bits);
  package.number("WideBits", shape.wide_bits);
  package.number("GuardBits", shape.guard_bits);
  package.number("WeightBits", shape.weight_bits);
  package.number("NarrowRawBits", 2 * shape.narrow_bits + shape.guard_bits);
  package.number("WideRawBits", wide_raw_bits);
  package.number("RawSlot", (wide_raw_bits + 31) / 32 * 32);
  package.number("CommonTwos", shape.common_twos);
  package.number("NarrowHeadBits", shape.narrow_head_bits);
  package.number("WideHeadBits", shape.wide_head_bits);
  package.number("SmallHeadBits", shape.small_head_bits);
  package.number("HalfRestBits", shape.half_rest_bits);
  package.number("ChunkBits", shape.chunk_bits);
  package.number("Chunks", shape.chunks);
  package.number("ChunkPeriod", shape.chunk_period);

  package.heading("Their tables, with the first prime lowest.");
  tables.numbers("PrimeDigits", &Representation::digits);
  tables.numbers("PrimeDigitBits", &Representation::digit_bits);
  tables.numbers("PrimeWeights", &Representation::wrap_weight);
  tables.numbers("PrimeBeats", beats_of);
  tables.numbers("PrimeShifts",
                 [&](const auto& form) { return is_used ? CgrhaShape::head_shift(form) : 0; });
  tables.wide("WidePrimes", 1, 1,
              [](const auto& form, unsigned) { return CgrhaShape::is_wide(form) ? 1 : 0; });
  tables.wide("PrimeValues", 1, 16 * limb_bits,
              [](const auto& form, unsigned) { return modulus(form); });
  tables.wide("TopRadixes", 1, slot_bits,
              [](const auto& form, unsigned) { return to_integer(form.top_radix()); });
  tables.wide("LaneModuli", slots_of_prime, slot_bits, lane_modulus);
  tables.wide("FirstLambdas", slots_of_prime, slot_bits,
              [&](const auto& form, unsigned lane) -> mpz_class {
                if (!CgrhaShape::is_wide(form))
                  return lambda_of(form, lane, shape.narrow_head_bits);
                const mpz_class whole =
                    lambda_of(form, lane % CgrhaShape::wide_lanes, shape.wide_head_bits);
                const mpz_class half = mpz_class(1) << shape.narrow_head_bits;
                return whole >> lane / CgrhaShape::wide_lanes * shape.narrow_head_bits & (half - 1);
              });
  tables.wide("SecondLambdas", slots_of_prime, slot_bits, [&](const auto& form, unsigned lane) {
    return lambda_of(form, lane, shape.small_head_bits);
  });
  tables.wide(
      "ChunkWeights", shape.chunks + 1, shape.value_bits, [&](const auto& form, unsigned chunk) {
        if (chunk < shape.chunks)
          return from_converted(form, to_digits(form, mpz_class(1) << chunk * shape.chunk_bits));
        return mpz_class(from_converted(form, to_digits(form, -1)) + 1);
      });
}

}  // namespace isovp
