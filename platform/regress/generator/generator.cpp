#include "platform/regress/generator/generator.hpp"

#include <bit>

#include <fmt/format.h>

#include "models/isa/elaborate.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "models/support/error.hpp"
#include "platform/regress/generator/drills.hpp"
#include "platform/regress/generator/host_drills.hpp"
#include "platform/regress/generator/mixed_program.hpp"
#include "platform/regress/generator/port_drills.hpp"

namespace isovp {
namespace {

constexpr unsigned least_ram_words = 16;
constexpr unsigned least_rom_words = 1024;

using PlanMaker = Plan (*)(const Machine&, RandomChoices&);

Plan conversion_drill(const Machine& machine, RandomChoices& random) {
  return operand_drill(machine, OpKind::convert, random);
}

Plan inversion_drill(const Machine& machine, RandomChoices& random) {
  return operand_drill(machine, OpKind::invert, random);
}

std::vector<PlanMaker> drills_of(const Design& design) {
  std::vector<PlanMaker> drills = {bus_drill, count_drill,  compare_drill,   rom_drill,
                                   ram_drill, length_drill, conversion_drill};
  if (design.hash != Hash::none) drills.push_back(padding_drill);
  if (design.branches) drills.push_back(number_drill);
  if (design.invert_algorithm != Inverter::none) drills.push_back(inversion_drill);
  if (design.ram_ports == RamPorts::shared) drills.push_back(transfer_word_drill);
  return drills;
}

Plan plan_of_kind(const Machine& machine, std::uint64_t index, RandomChoices& random) {
  if (const std::uint64_t number = index + 1; number % default_tests == 0) {
    // A run of twice the length comes half as often, so each length costs the same time.
    const auto doublings = static_cast<unsigned>(std::countr_zero(number / default_tests));
    return long_run(machine, std::min(long_run_bits + doublings, 24U), random);
  }
  // The period is odd, so that 2, 4 or 8 jobs or shards each get all kinds.
  switch (index % 7) {
    case 1: return operand_drill(machine, OpKind::add, random);
    case 3: return operand_drill(machine, OpKind::sub, random);
    case 5: return operand_drill(machine, OpKind::mul, random);
    case 6: {
      const std::vector<PlanMaker> drills = drills_of(machine.design);
      return drills[index / 7 % drills.size()](machine, random);
    }
    default: return mixed_program(machine, random);
  }
}

}  // namespace

void require_room_for_plans(const Machine& machine) {
  const auto require = [](std::string_view key, unsigned value, unsigned least) {
    if (value >= least) return;
    throw InputError(fmt::format("{} is {}, and random programs need {}", key, value, least));
  };
  if (!machine.design.system().runs_microcode) return;
  require("ram.words", machine.design.ram_words, least_ram_words);
  require("rom.words", machine.design.rom_words, least_rom_words);
}

Plan random_plan(const Machine& machine, std::uint64_t seed, std::uint64_t index) {
  RandomChoices random(seed, index);
  if (!machine.design.system().runs_microcode) return multiplier_drill(machine, random);
  if (!has_rocc_rtl(machine.design)) return plan_of_kind(machine, index, random);
  if (index % 7 == 4) return rocc_drill(machine, random);

  // The units serve all primes, so all get their share of the tests.
  const Machine chosen = random.pick(configurations_of(machine));
  Plan plan = plan_of_kind(chosen, index, random);
  if (chosen.prime.value != machine.prime.value) plan.host.prime = chosen.prime.name;
  return plan;
}

}  // namespace isovp
