#include <algorithm>

#include "models/rtl/qmm_shape.hpp"
#include "platform/estimate/area_terms.hpp"

namespace isovp {
namespace {

/// The registers of all isovp_result_line modules.
double held_results(const Machine& machine, const QmmShape& shape) {
  const double transfer = machine.transfer_cycles();
  const auto taps = [&](double cycles) { return std::max(std::ceil(cycles / transfer), 0.0); };
  const double real = 1.0 * shape.whole_sum_delay - shape.data_rows;
  const unsigned adders = machine.design.add.count;
  return adders * (taps(real) + taps(real - transfer)) + (adders > 1 ? 2 : 0);
}

}  // namespace

MachineTerms quadratic_terms(const Machine& machine) {
  const Design& design = machine.design;
  const QmmShape shape(machine);
  const double width = machine.representation.word_bits();
  const double row = design.ram_row_bits;
  const double lower_rows = (shape.data_rows - 1) * row;
  // A multiplier that must be quicker than its batches allow takes wider ones.
  const double haste =
      1.0 * shape.batches * shape.rounds / std::min(design.mul.latency, design.mul.interval);
  const double batch = design.mul_batch_bits * std::max(haste, 1.0);
  const double parts = design.mul_field == UnitField::fp2 ? 2 : 1;
  const double products = parts * (parts + 1);
  const double halves =
      machine.unit_count(OpKind::add) * (design.add_field == UnitField::fp2 ? 2 : 1);
  const double inverter = design.invert_algorithm == Inverter::none ? 0 : 1;
  const double outlets = design.mul.count + design.add.count;

  MachineTerms terms = shell_terms(machine, width);
  terms["mul"] = {
      {{0, {products * batch, parts * width}},
       {0, {products * batch, parts * width}},
       {products * std::ceil(batch / dsp_short_bits) * std::ceil(limb_bits / dsp_short_bits), {}},
       {}}};
  terms["add"] = {{{0, {halves * row, halves * width, inverter * row}},
                   {width * held_results(machine, shape), {halves * lower_rows}},
                   {},
                   {}}};
  terms["invert"] = {{{0, {inverter * width, inverter * row}}, {0, {inverter * width}}, {}, {}}};
  terms["ram"] = {{{0, {row, width}},
                   {0, {1, width - std::min(row, width)}},
                   {},
                   {(machine.shares_ports ? 1 : 2) *
                        block_rams(design.ram_words * machine.transfer_cycles(), row),
                    {}}}};
  terms["rest"][0].features.push_back(outlets * width);
  terms["rest"][1].features.push_back(width);
  return terms;
}

}  // namespace isovp
