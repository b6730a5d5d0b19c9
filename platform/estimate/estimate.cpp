#include "platform/estimate/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "models/design/design_file.hpp"
#include "models/design/multipliers.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/estimate/area_model.hpp"
#include "platform/estimate/clock_model.hpp"

namespace isovp {
namespace {

bool is_built_in(const std::string& design) {
  return design.empty() || std::ranges::count(design_names(), design) != 0;
}

std::optional<Machine> machine_if_possible(const Design& design, const std::string& prime) try {
  return machine_of_system(design, parse_prime(prime));
} catch (const InputError&) {
  return std::nullopt;
}

bool has_clock_model(const Design& design) {
  return is_mont(design) || (multiplier_of(design).form == Form::radix && design.mul.interval == 1);
}

/// By how much the period grows from `before` to `after`, and the unit that sets it.
std::pair<double, std::string> slowdown(const Machine& before, const Machine& after) {
  const Design& stated = before.design;
  if (has_clock_model(stated)) {
    const LongestPath path = ClockModel::fitted(after.design).longest_path(after);
    return {path.ns / ClockModel::fitted(stated).longest_path(before).ns, path.unit};
  }
  // Of other units we know only that they met the design's clock, so each may have just met it.
  return std::max<std::pair<double, std::string>>(
      {{1.0, ""},
       {1.0 * before.design.mul.latency / after.design.mul.latency, "mul"},
       {1.0 * before.design.add.latency / after.design.add.latency, "add"}});
}

ClockEstimate estimate_clock(const MachineChoice& choice, const Machine& machine) {
  const double mhz = machine.design.clock_mhz;
  const auto sets_clock = [](const std::string& each) {
    return split(each, '=')[0] == "clock_mhz";
  };
  if (std::ranges::any_of(choice.overrides, sets_clock)) return {mhz, "given"};

  const Design stated = load_design({choice.design, "", {}});
  if (machine.design.system().has_accelerator) {
    // If only the overrides make the prime possible, the digits are theirs.
    std::optional<Machine> before = machine_if_possible(stated, machine.prime.name);
    if (!before)
      before = is_mont(stated) ? machine : Machine{stated, machine.prime, machine.representation};
    const auto [factor, unit] = slowdown(*before, machine);
    if (factor != 1) return {mhz / factor, "extrapolated", unit};
  }
  if (!is_built_in(choice.design)) return {mhz, "given"};
  Design hardware = load_design(choice);
  hardware.constants.clear();
  const bool is_published = !stated.paper.empty() &&
                            stated.published.contains(machine.prime.name) &&
                            design_text(stated) == design_text(hardware);
  return {mhz, is_published ? "published" : "extrapolated"};
}

AreaEstimate estimate_area(const Machine& machine) {
  if (const SynthesisRun* run = recorded_run(machine))
    return {sum_of(run->parts), "synthesized", run->parts};
  const Parts parts = AreaModel::fitted(machine.design).parts_of(machine);
  return {sum_of(parts), "extrapolated", parts};
}

}  // namespace

void prepare_estimates(const Design& design) {
  if (!design.system().has_accelerator) return;
  AreaModel::fitted(design);
  if (has_clock_model(design)) ClockModel::fitted(design);
}

Estimate estimate_hardware(const MachineChoice& choice, const Machine& machine) {
  Estimate estimate{estimate_clock(choice, machine), std::nullopt};
  if (machine.design.system().has_accelerator) estimate.area = estimate_area(machine);
  return estimate;
}

Json area_json(const Area& area) {
  Json json;
  for (const auto& [name, figure] : area_figures) {
    const double amount = area.*figure;
    if (figure == &Area::bram) {
      json[name] = std::round(2 * amount) / 2;
    } else {
      json[name] = std::lround(amount);
    }
  }
  return json;
}

Json idle_json(const std::vector<IdleUnit>& units) {
  Json list = Json::array();
  for (const auto& [name, cause, advice] : units) {
    list.push_back({{"unit", name}, {"cause", cause}});
    if (!advice.empty()) list.back()["advice"] = advice;
  }
  return list;
}

Json estimate_json(const Estimate& estimate) {
  Json json = {{"clock_mhz", estimate.clock.mhz}, {"clock", {{"basis", estimate.clock.basis}}}};
  if (!estimate.clock.limit.empty()) json["clock"]["limit"] = estimate.clock.limit;
  if (!estimate.area) return json;
  json["area"] = area_json(estimate.area->total);
  json["area"]["basis"] = estimate.area->basis;
  return json;
}

}  // namespace isovp
