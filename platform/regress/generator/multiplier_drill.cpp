#include "models/bus/map/multiplier_registers.h"
#include "models/reference/integers.hpp"
#include "platform/regress/generator/operand_solver.hpp"
#include "platform/regress/generator/port_drills.hpp"

namespace isovp {

Plan multiplier_drill(const Machine& machine, RandomChoices& random) {
  using enum BusStep::Kind;
  const Representation& form = machine.representation;
  const auto limb_at = [](unsigned bank, unsigned limb) { return bank + 8 * limb; };
  std::vector<BusStep> steps;
  const auto read_product = [&] {
    for (unsigned limb = 0; limb < form.limbs(); ++limb)
      steps.push_back({read64, limb_at(MULTIPLIER_PRODUCT, limb)});
  };
  const auto multiply = [&] { steps.push_back({write64, MULTIPLIER_START}); };

  // The registers are zero after a reset.
  if (random.one_in(4)) multiply();
  if (random.one_in(2)) read_product();
  for (unsigned left = random.between(1, 12); left > 0; --left) {
    const auto [a, b] = solve_operands(form, OpKind::mul, random);
    std::vector<BusStep> writes;
    for (const auto& [bank, operand] : {std::pair(MULTIPLIER_A, a), std::pair(MULTIPLIER_B, b)}) {
      const Value word = to_digits(form, operand.element);
      for (unsigned limb = 0; limb < form.limbs(); ++limb)
        writes.push_back(
            {.kind = write64, .address = limb_at(bank, limb), .wide = {word.limbs[limb]}});
    }
    random.shuffle(writes);
    steps.insert(steps.end(), writes.begin(), writes.end());

    // A read is harmless anywhere, and so is a write that is refused.
    const unsigned bank = MULTIPLIER_BANK_BYTES * random.below(4);
    const unsigned near = limb_at(bank, random.pick({0U, 1U, form.limbs() - 1, form.limbs()}));
    steps.push_back({read64, random.one_in(2) ? near : near ^ 1U << random.below(32)});
    steps.push_back(
        {.kind = write64,
         .address = random.pick({near | 1U << random.between(10, 31), near + random.between(1, 7),
                                 limb_at(bank, form.limbs() + 1), limb_at(MULTIPLIER_LIMBS, 0),
                                 limb_at(MULTIPLIER_PRODUCT, 0)}),
         .wide = {random.bits()}});
    multiply();
    steps.push_back({.kind = wait,
                     .value = random.one_in(2) ? 0 : random.below(machine.design.mul.latency + 3)});
    if (random.one_in(4)) multiply();
    if (!random.one_in(3)) read_product();
  }
  return {.constants = {}, .routines = {{}}, .host = {random.word(), steps}};
}

}  // namespace isovp
