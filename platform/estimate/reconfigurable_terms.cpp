#include <algorithm>

#include "models/rtl/cgrha_shape.hpp"
#include "platform/estimate/area_terms.hpp"

namespace isovp {
namespace {

/// The DSP48s of an isovp_fcm_product.
double fcm_dsps(double bits) {
  const double limbs = std::ceil(bits / dsp_short_bits);
  return limbs * (limbs + 1) / 2;
}

}  // namespace

// The widths hardly vary among designs, so each figure is in proportion to one measure of its part.
MachineTerms reconfigurable_terms(const Machine& machine) {
  const Design& design = machine.design;
  const CgrhaShape shape(machine);
  const double width = shape.value_bits;
  const double lane_bits = CgrhaShape::wide_lanes * (shape.wide_bits + shape.narrow_bits);
  const double dsps = 18 * fcm_dsps(shape.narrow_bits + 3) +
                      CgrhaShape::wide_lanes * (fcm_dsps(shape.narrow_head_bits + 1) +
                                                fcm_dsps(shape.half_rest_bits + 1));
  const unsigned latency = design.mul.latency;
  const double kept = std::min(1.0 * latency / CgrhaShape::mul_latency, 1.0);
  const unsigned holds =
      (latency - std::min(latency, CgrhaShape::mul_latency)) / CgrhaShape::mul_interval;
  const double adders = machine.unit_count(OpKind::add) * lane_bits;
  const DelayLine sums(design.add.latency);
  const double rocc = has_rocc_rtl(design) ? width : 0;

  MachineTerms terms = shell_terms(machine, width);
  terms["mul"] = {{{0, {dsps}}, {holds * lane_bits, {kept * dsps}}, {dsps, {lane_bits}}, {}}};
  terms["add"] = {{{2 * adders * sums.luts, {adders}}, {2 * adders * sums.flip_flops, {}}, {}, {}}};
  terms["convert"] = {{{0, {lane_bits}},
                       {0, {lane_bits}},
                       {0, {dsp_tiles(shape.wide_bits, shape.wide_bits - shape.common_twos)}},
                       {}}};
  terms["rocc"] = {{{0, {rocc}}, {0, {rocc}}, {}, {}}};
  // The buffer is two copies of eight banks.
  if (has_rocc_rtl(design))
    terms["rest"].back() = {16 * block_rams(design.buffer_bytes / 8, 8), {0}};
  return terms;
}

}  // namespace isovp
