#include "models/rtl/qmm_shape.hpp"

#include <algorithm>

#include "models/support/integers.hpp"

namespace isovp {

QmmShape::QmmShape(const Machine& machine) {
  const Design& design = machine.design;
  const unsigned bits = machine.representation.word_bits();
  data_rows = divided_up(bits, design.ram_row_bits);
  batches = std::max(divided_up(bits, design.mul_batch_bits), batches);
  rounds = machine.representation.montgomery_bits / limb_bits + 1;

  // Reading a row, keeping it and the last sum each add a cycle to the batches. The imaginary parts
  // come a transfer late, and the store must end mul.transfer_cycles after the latency.
  const unsigned transfer = machine.transfer_cycles();
  const unsigned beyond_store = 3 + 2 * transfer;
  unsigned beyond_batches =
      std::max(beyond_store - std::min(design.mul_transfer_cycles, beyond_store), 2 + transfer);
  // An inversion's two products share their time with three passes that it has no cycles for.
  if (design.invert_algorithm != Inverter::none)
    beyond_batches = std::max(beyond_batches, (3 * transfer + 6) / 2);
  least_mul_latency = batches * rounds + beyond_batches;

  for (const Result& result : machine.results) {
    if (result.name == "add") sum_delay = result.delay;
    if (result.name == "add.re") whole_sum_delay = result.delay;
    if (result.kind == OpKind::select) select_delay = result.delay;
  }
}

}  // namespace isovp
