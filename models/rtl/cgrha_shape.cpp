#include "models/rtl/cgrha_shape.hpp"

#include <algorithm>
#include <bit>

#include "models/arith/radix_shape.hpp"
#include "models/design/multipliers.hpp"
#include "models/reference/integers.hpp"
#include "models/support/integers.hpp"

namespace isovp {
namespace {

constexpr unsigned half_of(unsigned bits) { return (bits + 1) / 2; }

}  // namespace

unsigned CgrhaShape::head_shift(const Representation& form) {
  return bit_length(form.top_radix()) - 2;
}

CgrhaShape::CgrhaShape(const Machine& machine) {
  const Design& design = machine.design;
  const bool is_reconfigurable = family_of(design) == UnitFamily::reconfigurable;
  if (!is_reconfigurable) primes = {machine.representation};
  for (const auto& [name, digits] : design.digits) {
    if (is_reconfigurable) primes.push_back(find_representation(design, parse_prime(name)));
  }
  first_prime =
      static_cast<unsigned>(std::ranges::find(primes, machine.representation) - primes.begin());
  const auto raise = [](unsigned& width, unsigned needed) { width = std::max(width, needed); };
  for (const Representation& form : primes) {
    raise(value_bits, form.word_bits());
    raise(most_beats, beats_of(form));
  }
  if (!is_reconfigurable) return;

  common_twos = 2 * limb_bits;
  for (const Representation& form : primes) {
    const unsigned head = first_level_bits(form) - head_shift(form);
    raise(narrow_bits, is_wide(form) ? half_of(form.digit_bits) : form.digit_bits);
    raise(narrow_head_bits, is_wide(form) ? half_of(head) : head);
    raise(wide_bits, form.digit_bits);
    raise(wide_head_bits, head);
    raise(small_head_bits, second_level_bits(form) - head_shift(form));
    raise(guard_bits, isovp::guard_bits(form));
    raise(weight_bits, bit_length(form.wrap_weight));
    const mp_bitcnt_t twos = mpz_scan1(to_integer(form.top_radix()).get_mpz_t(), 0);
    common_twos = std::min(common_twos, static_cast<unsigned>(twos));
    chunk_bits = std::min(chunk_bits, form.digit_bits - 1);
  }
  raise(wide_bits, narrow_bits + 1);
  raise(wide_head_bits, narrow_head_bits + 1);
  common_twos = std::min(common_twos, narrow_bits - 1);
  half_rest_bits = std::max(narrow_bits - common_twos + 1, half_of(wide_bits - common_twos + 1));

  chunks = divided_up(integer_bits, chunk_bits);
  raise(chunk_period, design.add.latency + 2);
  while ((design.mul.latency + 1) % chunk_period == 0) ++chunk_period;
  // Two blocks of memory, the products, the last sum, and a cycle before, between and behind them.
  item_cycles = 6 + chunks * chunk_period + design.mul.latency + design.add.latency + 3;
}

bool has_rocc_rtl(const Design& design) {
  return family_of(design) == UnitFamily::reconfigurable && design.host_link == HostLink::rocc;
}

}  // namespace isovp
