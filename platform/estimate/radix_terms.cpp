#include <algorithm>
#include <bit>
#include <cmath>

#include "models/rtl/support.hpp"
#include "platform/estimate/area_terms.hpp"

namespace isovp {
namespace {

constexpr double dsp_long_bits = 24;
constexpr double dsp_short_bits = 17;

double dsp_tiles(double a_bits, double b_bits) {
  return std::ceil(a_bits / dsp_long_bits) * std::ceil(b_bits / dsp_short_bits);
}

/// For each bit of a delay line. From three cycles on, it is a shift register in LUTs.
struct DelayLine {
  explicit DelayLine(unsigned cycles)
      : luts(cycles < 3 ? 0 : std::ceil(cycles / 32.0)), flip_flops(cycles < 3 ? cycles : 0) {}

  double luts;
  double flip_flops;
};

double ram_word_bits(const Machine& machine) { return machine.representation.word_bits(); }

/// See models/rtl/falu/isovp_field_mul.sv.
PartTerms multiplier_terms(const Machine& machine) {
  const Representation& form = machine.representation;
  double blocks = 1;
  for (unsigned rest = form.digits, ways = 2; rest > 1; ++ways) {
    for (; rest % ways == 0; rest /= ways) blocks *= ways * (ways + 1) / 2.0;
  }
  const bool has_radix = form.radix != 0;
  const double radix_bits = has_radix ? std::log2(static_cast<double>(form.radix)) : limb_bits;
  const double operand_bits = std::ceil(radix_bits + std::log2(form.digits * form.wrap_weight));
  const double limbs = std::ceil(operand_bits / dsp_short_bits);
  const double products = blocks * limbs * (limbs + 1) / 2;
  const double product_bits = products * std::ceil(operand_bits / limbs);

  const double head_bits = operand_bits + 2;
  const double odd_bits = form.digit_bits / 2.0 + 1;
  const double barrett_tiles =
      form.digits * (dsp_tiles(head_bits, head_bits) + dsp_tiles(odd_bits, odd_bits) / 2 +
                     dsp_tiles(1, odd_bits) + 1);

  const double width = ram_word_bits(machine);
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
  const double width = ram_word_bits(machine);
  const double further_lanes = design.lanes - 1;
  const double inverters = design.invert_algorithm == Inverter::none ? 0 : 1;
  const double circuits = 2 * (machine.unit_count(OpKind::add) + inverters);
  const unsigned inner_stages = std::min(design.add.latency, 2U);
  const DelayLine result(design.add.latency - inner_stages);
  const double lanes = circuits * machine.representation.digits;
  return {{{circuits * width * result.luts, {circuits * width, lanes, further_lanes * width}},
           {circuits * width * (inner_stages + result.flip_flops) + further_lanes * width, {lanes}},
           {},
           {}}};
}

/// Each read port has a copy of the words for each writer, and chooses among them and the bypass.
PartTerms ram_terms(const Machine& machine) {
  const Design& design = machine.design;
  const double width = ram_word_bits(machine);
  const double ports = 2.0 * design.lanes;
  const double copies = design.ram_ports == RamPorts::shared ? 1 : ports * design.lanes;
  const double choosers = design.lanes > 1 || design.bypass ? ports * width : 0;
  const double bank_table = (design.lanes - 1.0) * std::bit_ceil(design.ram_words);
  const unsigned rows = machine.transfer_cycles();
  return {{{choosers, {bank_table}},
           {(design.bypass ? design.lanes * width : 0) + bank_table, {}},
           {},
           {copies * block_rams(design.ram_words * rows, width / rows), {}}}};
}

}  // namespace

/// Half a block is from 512 × 36 to 2,048 × 9 bits. Deeper memories stack those, or take narrower
/// shapes, which have no use for the ninth bit.
double block_rams(unsigned words, double width) {
  const double depth = std::max(std::bit_ceil(words), 512U);
  const double stacked = std::max(depth / 2048, 1.0);
  const double wide_halves = stacked * std::ceil(width * depth / stacked / 18'432);
  return std::min(wide_halves, std::ceil(width * depth / 16'384)) / 2;
}

MachineTerms radix_terms(const Machine& machine) {
  const Design& design = machine.design;
  if (design.system().kind == SystemKind::lone_multiplier)
    return {{"mul", multiplier_terms(machine)}};
  const double width = ram_word_bits(machine);
  const double digit_bits = machine.representation.digit_bits;
  const double keccak = design.hash == Hash::none ? 0 : 1;
  const DelayLine select(design.select_latency);
  return {
      {"mul", multiplier_terms(machine)},
      {"add", adder_terms(machine)},
      {"convert",
       {{{0, {width, digit_bits}},
         {0, {width, digit_bits}},
         {0, {dsp_tiles(digit_bits, digit_bits / 2)}},
         {}}}},
      {"keccak", {{{0, {keccak}}, {0, {keccak}}, {}, {}}}},
      {"ram", ram_terms(machine)},
      {"control", control_terms(machine)},
      {"rest",
       {{{width * select.luts, {1, width}},
         {width * select.flip_flops, {1}},
         {},
         {0, {design.buffer_bytes / 4096.0}}}}},
  };
}

}  // namespace isovp
