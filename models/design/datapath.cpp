#include "models/design/datapath.hpp"

#include <bit>

#include <fmt/format.h>

#include "models/arith/montgomery_arithmetic.hpp"
#include "models/design/multipliers.hpp"
#include "models/support/error.hpp"
#include "models/support/integers.hpp"

namespace isovp {
namespace {

void require_of_design(bool holds, std::string_view problem) {
  if (!holds) throw InputError(std::string(problem));
}

void resolve_automatic_keys(Design& design, const Representation& form, const Prime& prime) {
  const Multiplier& multiplier = multiplier_of(design);
  if (design.mul.interval == automatic && multiplier.automatic_interval != nullptr)
    design.mul.interval = multiplier.automatic_interval(design, prime);
  if (design.mul.latency == automatic) {
    require_of_design(multiplier.automatic_latency != nullptr,
                      "mul.latency can be \"auto\" only for a Montgomery multiplier");
    design.mul.latency = multiplier.automatic_latency(design, form, prime);
  }
  if (multiplier.check_timing != nullptr) multiplier.check_timing(design, prime);
  if (design.mul.interval == automatic) design.mul.interval = design.mul.latency;
  if (design.add.count == automatic)
    design.add.count = design.placement == UnitPlacement::spread ? design.lanes : 1;
  const unsigned rows =
      divided_up(bits_of(prime.value) + multiplier.operand_excess_bits, design.ram_row_bits);
  if (design.ram_transfer_cycles == automatic) design.ram_transfer_cycles = rows;
  if (design.ram_words == automatic) design.ram_words = design.ram_rows / rows;
  require_of_design(design.ram_words >= 2, "ram.rows is too small for two words");
}

bool has_quick_ports(const Machine& machine) {
  return !machine.shares_ports && machine.transfer_cycles() == 1;
}

void check_keys(const Machine& machine) {
  const Design& design = machine.design;
  require_of_design(has_quick_ports(machine) || (design.lanes == 1 && !design.bypass),
                    "issue.lanes above 1 and issue.bypass need ram.ports = \"separate\" and "
                    "ram.transfer_cycles = 1");
  require_of_design(
      !design.branches || (has_quick_ports(machine) && !design.system().host_calls_routines),
      "control.branches needs ram.ports = \"separate\", ram.transfer_cycles = 1 and "
      "a host.link other than \"rocc\"");
  require_of_design(design.invert_algorithm == Inverter::none || multiplier_of(design).inverts,
                    "invert.algorithm = \"kaliski\" needs mul.algorithm = \"montgomery\"");
}

class DatapathBuilder {
 public:
  explicit DatapathBuilder(Machine& machine)
      : machine_(machine), design_(machine.design), multiplier_(multiplier_of(design_)) {}

  void build() {
    const bool is_plain_product = multiplier_.conversion == Conversion::plain_product;
    add_unit("convert",
             is_plain_product ? design_.mul.interval : std::max(conversion_cycles(), 2U));
    // The converter is never a pipeline: the word always has its start bit.
    machine_.units[Machine::converter_unit].is_pipeline = false;
    add_lane();

    const unsigned multiplier = machine_.units_of(OpKind::mul, 0).front();
    if (multiplier_.conversion != Conversion::own_unit)
      machine_.units[Machine::converter_unit].borrows = 1U << multiplier;
    if (design_.invert_algorithm != Inverter::none) add_inverter(multiplier);
    if (machine_.shares_ports && design_.add_field == UnitField::fp2 && adders_.size() == 2)
      add_butterfly();
    for (lane_ = 1; lane_ < design_.lanes; ++lane_) add_lane();

    // A unit that another one borrows needs a start bit, or nothing could tell when it is in use.
    // Where the first multiplier has one for that reason, all have, so that they are alike.
    std::uint32_t started = 0;
    for (const Unit& unit : machine_.units) started |= unit.borrows;
    for (const Result& result : machine_.results) {
      if (is_plain_product && result.kind == OpKind::mul) started |= 1U << result.unit;
    }
    for (; started != 0; started &= started - 1)
      machine_.units[std::countr_zero(started)].is_pipeline = false;
  }

 private:
  /// The present lane's share of `count` units that are dealt out in turn, `place` being its own.
  [[nodiscard]] unsigned share_of(unsigned count, unsigned place) const {
    return (count + design_.lanes - 1 - place) / design_.lanes;
  }

  void add_lane() {
    unsigned multipliers = lane_ == 0 ? design_.mul.count : 0;
    unsigned adders = lane_ == 0 ? design_.add.count : 1;
    if (design_.placement == UnitPlacement::spread) {
      // They start from opposite ends, so that a few units still reach every lane.
      multipliers = share_of(design_.mul.count, lane_);
      adders = share_of(design_.add.count, design_.lanes - 1 - lane_);
    }
    // This order gives the published design its select codes.
    const std::string suffix = lane_suffix(lane_);
    if (adders > 0) add_adder(suffix);
    if (multipliers > 0) add_multiplier(suffix);
    if (lane_ == 0) {
      add_results({.name = "convert", .kind = OpKind::convert, .unit = Machine::converter_unit},
                  conversion_cycles());
    }
    add_selector(suffix);
    for (unsigned i = 1; i < adders; ++i) add_adder(fmt::format("{}_{}", suffix, i));
    for (unsigned i = 1; i < multipliers; ++i) add_multiplier(fmt::format("{}_{}", suffix, i));
  }

  [[nodiscard]] unsigned conversion_cycles() const {
    if (multiplier_.conversion == Conversion::plain_product) return design_.mul.latency;
    // The correction is one more pass over the word, to subtract p.
    if (multiplier_.conversion == Conversion::long_product)
      return design_.mul.latency + machine_.transfer_cycles();
    unsigned digits = machine_.representation.digits;
    // One ROM for several primes waits for the converter as the longest of them needs.
    for (const auto& [name, count] : design_.digits) {
      if (design_.reconfigurable) digits = std::max(digits, count);
    }
    const unsigned steps = digits * (digits - 1) / 2;
    return std::max(steps * design_.convert_step_cycles + design_.convert_overhead, 1U);
  }

  unsigned add_unit(const std::string& name, unsigned interval) {
    machine_.units.push_back({name, interval, interval == 1 && !machine_.shares_ports});
    return static_cast<unsigned>(machine_.units.size() - 1);
  }

  [[nodiscard]] unsigned delay_of(const Result& result, unsigned latency) const {
    const unsigned transfer = machine_.transfer_cycles();
    if (!machine_.shares_ports) return result.reads() * transfer + latency;
    // Units on shared ports work on the rows as they arrive, but no write can overlap the reads.
    const unsigned after_reads = (result.reads() - 1) * transfer + std::max(transfer, 2U);
    if (result.kind != OpKind::mul || !multiplier_.streams_rows)
      return std::max(after_reads, transfer + latency);
    return std::max(after_reads + transfer, latency + design_.mul_transfer_cycles) - transfer;
  }

  /// Lists each part of `result` with its delay. A delay that is already set is a lower bound.
  void add_results(Result result, unsigned latency) {
    const unsigned transfer = machine_.transfer_cycles();
    const std::string name = result.name;
    result.read_lane = result.write_lane = lane_;
    result.delay = std::max(result.delay, delay_of(result, latency));

    for (; result.part < result.degree; ++result.part) {
      if (result.degree == 2) result.name = name + (result.part == 0 ? ".re" : ".im");
      machine_.results.push_back(result);
      // The second part takes the other port, or else the next turn on the same one.
      if (machine_.shares_ports) {
        ++result.write_lane;
      } else {
        result.delay += transfer;
      }
    }
  }

  void add_adder(const std::string& suffix) {
    const unsigned unit = add_unit("add" + suffix, design_.add.interval);
    for (unsigned degree = 1; degree <= (design_.add_field == UnitField::fp2 ? 2 : 1); ++degree) {
      add_results({"add" + suffix, OpKind::add, unit, degree}, design_.add.latency);
      add_results({"sub" + suffix, OpKind::sub, unit, degree}, design_.add.latency);
    }
    if (adders_.size() < 2) adders_.push_back(unit);
  }

  void add_multiplier(const std::string& suffix) {
    const unsigned unit = add_unit("mul" + suffix, design_.mul.interval);
    add_results({"mul" + suffix, OpKind::mul, unit}, design_.mul.latency);
    if (design_.mul_field != UnitField::fp2) return;
    add_results({"mul" + suffix, OpKind::mul, unit, 2}, design_.mul.latency);
    if (machine_.shares_ports) {
      add_results(
          {.name = "sqr" + suffix, .kind = OpKind::mul, .unit = unit, .degree = 2, .squares = true},
          design_.mul.latency);
    }
  }

  void add_selector(const std::string& suffix) {
    add_results({"select" + suffix, OpKind::select, add_unit("select" + suffix, 1)},
                design_.select_latency);
  }

  /// Two ports can feed two adders at once only with the same operands.
  void add_butterfly() {
    const unsigned unit = add_unit("both", design_.add.interval);
    machine_.units[unit].borrows = 1U << adders_.front() | 1U << adders_.back();
    add_results({"both_add", OpKind::add, unit, 2}, design_.add.latency);
    add_results({.name = "both_sub",
                 .kind = OpKind::sub,
                 .unit = unit,
                 .degree = 2,
                 .delay = machine_.results.back().delay + machine_.transfer_cycles()},
                design_.add.latency);
  }

  /// A round of Kaliski's is a difference and a sum, which two adders do side by side.
  void add_inverter(unsigned multiplier) {
    require_of_design(!adders_.empty(),
                      "invert.algorithm needs an adder in lane 0; raise add.count");
    const unsigned round = machine_.transfer_cycles() * (adders_.size() == 2 ? 1 : 2);
    const unsigned latency = kaliski_rounds(bits_of(machine_.prime.value)) * round +
                             kaliski_products * design_.mul.latency;
    const unsigned unit = add_unit("invert", latency);
    machine_.units[unit].borrows = 1U << multiplier | 1U << adders_.front() | 1U << adders_.back();
    add_results({"invert", OpKind::invert, unit}, latency);
  }

  Machine& machine_;
  const Design& design_;
  const Multiplier& multiplier_;
  unsigned lane_ = 0;
  std::vector<unsigned> adders_;  ///< The first two.
};

}  // namespace

void build_datapath(Machine& machine) {
  resolve_automatic_keys(machine.design, machine.representation, machine.prime);
  machine.shares_ports = machine.design.ram_ports == RamPorts::shared;
  check_keys(machine);
  machine.has_load =
      machine.representation.form == Form::reduced_montgomery && has_quick_ports(machine);
  DatapathBuilder(machine).build();
}

}  // namespace isovp
