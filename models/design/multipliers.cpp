#include "models/design/multipliers.hpp"

#include <algorithm>
#include <array>

#include "models/arith/ffm_arithmetic.hpp"
#include "models/arith/mont_arithmetic.hpp"
#include "models/arith/montgomery_arithmetic.hpp"
#include "models/arith/radix_arithmetic.hpp"
#include "models/design/mont_pipeline.hpp"
#include "models/design/representation.hpp"
#include "models/support/integers.hpp"

namespace isovp {
namespace {

/// Su and Bai's quotient pipeline passes over the multiplicand in batches, once for each limb.
unsigned quotient_pipeline_latency(const Design& design, const Representation& form,
                                   const Prime& prime) {
  // The pipeline works on a multiple of p.
  const unsigned multiplicand_bits = bits_of(prime.value) + 136;
  const unsigned batches = divided_up(multiplicand_bits, design.mul_batch_bits);
  return batches * (form.montgomery_bits / limb_bits) + design.mul_final_cycles;
}

/// The first is the default.
constexpr std::array multiplier_table = {
    Multiplier{.name = "radix-r",
               .form = Form::radix,
               .represent = radix_form,
               .make_arithmetic = make_radix_arithmetic,
               .has_rtl = true},
    Multiplier{.name = "montgomery",
               .form = Form::montgomery,
               .represent = montgomery_form,
               .make_arithmetic = make_montgomery_arithmetic,
               .automatic_latency = quotient_pipeline_latency,
               .operand_excess_bits = 66,
               .streams_rows = true,
               .conversion = Conversion::long_product,
               .inverts = true,
               .has_rtl = true},
    Multiplier{.name = "effm",
               .form = Form::ffm,
               .represent = ffm_form,
               .make_arithmetic = make_effm_arithmetic,
               .uses_dsps = false,
               .has_rtl = true},
    Multiplier{.name = "ffm1",
               .form = Form::ffm,
               .represent = ffm_form,
               .make_arithmetic = make_ffm1_arithmetic,
               .negates_top_digit = true,
               .has_rtl = true},
    Multiplier{.name = "ffm2",
               .form = Form::binary,
               .represent = binary_form,
               .make_arithmetic = make_ffm2_arithmetic,
               .has_rtl = true},
    Multiplier{.name = "mont",
               .form = Form::reduced_montgomery,
               .represent = reduced_montgomery_form,
               .make_arithmetic = make_mont_arithmetic,
               .automatic_latency = mont_latency,
               .automatic_interval = mont_interval,
               .check_timing = check_mont_timing,
               .conversion = Conversion::plain_product,
               .takes_any_prime = true,
               .has_rtl = true},
};

}  // namespace

std::span<const Multiplier> multipliers() { return multiplier_table; }

std::span<const std::string_view> multiplier_names() {
  static constexpr auto names = [] {
    std::array<std::string_view, multiplier_table.size()> list;
    std::ranges::transform(multiplier_table, list.begin(), &Multiplier::name);
    return list;
  }();
  return names;
}

UnitFamily family_of(const Design& design) {
  switch (multiplier_of(design).form) {
    case Form::radix:
      return design.reconfigurable && design.mul.interval != 1 ? UnitFamily::reconfigurable
                                                               : UnitFamily::radix;
    case Form::montgomery: return UnitFamily::quadratic;
    case Form::reduced_montgomery: return UnitFamily::mont;
    default: return UnitFamily::ffm;
  }
}

Representation find_representation(const Design& design, const Prime& prime) {
  require_field(prime);
  if (!multiplier_of(design).takes_any_prime) require_quadratic_extension(design, prime);
  return multiplier_of(design).represent(design, prime);
}

}  // namespace isovp
