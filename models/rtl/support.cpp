#include "models/rtl/support.hpp"

#include <bit>

#include <fmt/format.h>

#include "models/design/design_keys.hpp"
#include "models/design/multipliers.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "models/rtl/ffm_shape.hpp"
#include "models/rtl/qmm_shape.hpp"
#include "models/support/error.hpp"

namespace isovp {
namespace {

constexpr unsigned least_convert_overhead = 3;

/// Refuses a design by the name of one of its keys.
struct KeyRules {
  const Design& design;
  std::string_view advice{};

  void require(bool holds, std::string_view key, std::string_view possible) const {
    if (holds) return;
    throw InputError(fmt::format("design {} has no RTL: {} is {}, and the RTL needs {}{}",
                                 design.name, key, key_text(design, key), possible, advice));
  }
  void exactly(std::string_view key, unsigned value, unsigned needed) const {
    require(value == needed, key, std::to_string(needed));
  }
  void at_least(std::string_view key, unsigned value, unsigned least) const {
    require(value >= least, key, fmt::format("at least {}", least));
  }
};

void require_word_ports(const KeyRules& rules) {
  const Design& design = rules.design;
  rules.require(design.mul_field == UnitField::fp, "mul.field", "fp");
  rules.require(design.add_field == UnitField::fp, "add.field", "fp");
  rules.exactly("ram.transfer_cycles", design.ram_transfer_cycles, 1);
  rules.require(design.ram_ports == RamPorts::separate, "ram.ports", "separate");
}

void require_row_ports(const KeyRules& rules, const Machine& machine) {
  const Design& design = rules.design;
  rules.require(design.ram_ports == RamPorts::shared, "ram.ports", "shared");
  rules.require(design.mul_field == UnitField::fp2, "mul.field", "fp2");
  rules.require(design.add_field == UnitField::fp2, "add.field", "fp2");
  rules.require(std::has_single_bit(design.ram_row_bits), "ram.row_bits", "a power of two");
  rules.at_least("ram.transfer_cycles", design.ram_transfer_cycles, QmmShape(machine).data_rows);
}

void require_quadratic_units(const KeyRules& rules, const Machine& machine) {
  const Design& design = rules.design;
  const unsigned batch = design.mul_batch_bits;
  rules.require(std::has_single_bit(batch) && batch >= limb_bits && batch <= design.ram_row_bits,
                "mul.batch_bits", "a power of two from 64 to ram.row_bits");
  if (design.invert_algorithm != Inverter::none) rules.at_least("add.count", design.add.count, 2);
  // The next product overwrites a result three cycles after its start.
  const unsigned most = design.ram_transfer_cycles + 3;
  rules.require(design.mul_transfer_cycles <= most, "mul.transfer_cycles",
                fmt::format("at most {}", most));
  rules.at_least("mul.latency", design.mul.latency, QmmShape(machine).least_mul_latency);
  rules.at_least("mul.interval", design.mul.interval, design.mul.latency);
}

void require_one_of_each_unit(const KeyRules& rules) {
  const Design& design = rules.design;
  rules.exactly("mul.count", design.mul.count, 1);
  rules.exactly("add.count", design.add.count,
                design.placement == UnitPlacement::spread ? design.lanes : 1);
  rules.exactly("add.interval", design.add.interval, 1);
}

void require_ffm_units(const KeyRules& rules, const Machine& machine) {
  const Design& design = rules.design;
  const FfmShape shape(machine);
  require_one_of_each_unit(rules);
  rules.at_least("mul.latency", design.mul.latency, shape.least_cycles());
  rules.at_least("mul.interval", design.mul.interval, design.mul.latency);
  if (shape.has_digits)
    rules.at_least("convert.overhead", machine.conversion_delay() - 1, least_convert_overhead);
}

void require_radix_units(const KeyRules& rules) {
  const Design& design = rules.design;
  require_one_of_each_unit(rules);
  rules.exactly("mul.interval", design.mul.interval, 1);
  rules.at_least("mul.latency", design.mul.latency, rtl_mul_stages - 1);
  rules.exactly("convert.step_cycles", design.convert_step_cycles, 2);
  rules.at_least("convert.overhead", design.convert_overhead, least_convert_overhead);
}

void require_reconfigurable_units(const KeyRules& rules, const Machine& machine) {
  const Design& design = rules.design;
  require_one_of_each_unit(rules);
  rules.exactly("issue.lanes", design.lanes, 1);
  rules.at_least("mul.interval", design.mul.interval, CgrhaShape::mul_interval);
  rules.at_least("mul.latency", design.mul.latency, CgrhaShape::mul_latency);
  rules.exactly("convert.step_cycles", design.convert_step_cycles, 2);
  rules.at_least("convert.overhead", design.convert_overhead, least_convert_overhead);
  const CgrhaShape shape(machine);
  for (const Representation& form : shape.primes) {
    if (form.digits <= CgrhaShape::lanes && form.word_bits() <= CgrhaShape::integer_bits &&
        (CgrhaShape::is_wide(form) || form.digit_bits <= limb_bits))
      continue;
    throw InputError(fmt::format(
        "design {} has no RTL: a prime of its [digits] has {} of {} bits, and the RTL needs at "
        "most 12 of 64 bits or 6 longer ones{}",
        design.name, form.digits, form.digit_bits, rules.advice));
  }
  if (!has_rocc_rtl(design)) return;
  rules.exactly("host.decode_cycles", design.rocc_decode_cycles, 1);
  rules.exactly("host.memory_latency", design.rocc_memory_latency, 2);
  const unsigned step_cycles = machine.conversion_delay() - 1 - design.convert_overhead;
  rules.at_least("convert.overhead", design.convert_overhead,
                 shape.item_cycles - std::min(step_cycles, shape.item_cycles));
}

}  // namespace

void require_rtl_support(const Machine& machine, RtlUnits units) {
  const Design& design = machine.design;
  const UnitFamily family = family_of(design);
  const KeyRules shell{design};
  shell.require(design.system().has_accelerator, "host.cpu", "a system with an accelerator");
  shell.require(design.system().runs_microcode || multiplier_of(design).form == Form::binary,
                "mul.algorithm", "ffm2 for a lone multiplier");
  shell.require(multiplier_of(design).has_rtl, "mul.algorithm", "any other");
  family == UnitFamily::quadratic ? require_row_ports(shell, machine) : require_word_ports(shell);
  if (units == RtlUnits::any) return;

  const KeyRules rules{design, "; --rtl takes units of your own"};
  switch (family) {
    case UnitFamily::radix: return require_radix_units(rules);
    case UnitFamily::reconfigurable: return require_reconfigurable_units(rules, machine);
    case UnitFamily::ffm: return require_ffm_units(rules, machine);
    case UnitFamily::quadratic: return require_quadratic_units(rules, machine);
    case UnitFamily::mont: return;
  }
}

bool has_rtl(const Machine& machine) try {
  require_rtl_support(machine, RtlUnits::built_in);
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace isovp
