#include <algorithm>
#include <cmath>

#include "models/rtl/support.hpp"
#include "platform/estimate/area_terms.hpp"

namespace isovp {
namespace {

/// See models/rtl/falu/isovp_field_mul.sv.
PartTerms multiplier_terms(const Machine& machine) {
  const Representation& form = machine.representation;
  double blocks = 1;
  for (unsigned rest = form.digits, ways = 2; rest > 1; ++ways) {
    for (; rest % ways == 0; rest /= ways) blocks *= ways * (ways + 1) / 2.0;
  }
  const double radix_bits = std::log2(static_cast<double>(form.radix));
  const double operand_bits = std::ceil(radix_bits + std::log2(form.digits * form.wrap_weight));
  const double limbs = std::ceil(operand_bits / dsp_short_bits);
  const double products = blocks * limbs * (limbs + 1) / 2;
  const double product_bits = products * std::ceil(operand_bits / limbs);

  const double head_bits = operand_bits + 2;
  const double odd_bits = form.digit_bits / 2.0 + 1;
  const double barrett_tiles =
      form.digits * (dsp_tiles(head_bits, head_bits) + dsp_tiles(odd_bits, odd_bits) / 2 +
                     dsp_tiles(1, odd_bits) + 1);

  const double width = machine.representation.word_bits();
  const unsigned latency = machine.design.mul.latency;
  const double kept = std::min(1.0 * latency / rtl_mul_stages, 1.0);
  const DelayLine extra(latency - std::min(latency, rtl_mul_stages));
  return {{{width * extra.luts, {product_bits, width * form.digit_bits}},
           {width * extra.flip_flops, {kept * product_bits, kept * width}},
           {products, {barrett_tiles}},
           {}}};
}

/// Each is an adder and a subtractor. Each further lane also brings a select unit.
PartTerms adder_terms(const Machine& machine) {
  const Design& design = machine.design;
  const double width = machine.representation.word_bits();
  const double further_lanes = design.lanes - 1;
  const double circuits = 2.0 * machine.unit_count(OpKind::add);
  const unsigned inner_stages = std::min(design.add.latency, 2U);
  const DelayLine result(design.add.latency - inner_stages);
  const double lanes = circuits * machine.representation.digits;
  return {{{circuits * width * result.luts, {circuits * width, lanes, further_lanes * width}},
           {circuits * width * (inner_stages + result.flip_flops) + further_lanes * width, {lanes}},
           {},
           {}}};
}

}  // namespace

MachineTerms radix_terms(const Machine& machine) {
  const double width = machine.representation.word_bits();
  const double digit_bits = machine.representation.digit_bits;
  MachineTerms terms = shell_terms(machine, width);
  terms["mul"] = multiplier_terms(machine);
  terms["add"] = adder_terms(machine);
  terms["convert"] = {{{0, {width, digit_bits}},
                       {0, {width, digit_bits}},
                       {0, {dsp_tiles(digit_bits, digit_bits / 2)}},
                       {}}};
  return terms;
}

}  // namespace isovp
