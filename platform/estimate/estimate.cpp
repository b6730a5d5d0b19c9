#include "platform/estimate/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "models/design/design_file.hpp"
#include "models/design/multipliers.hpp"
#include "models/rtl/support.hpp"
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

/// By how much the period grows from `before` to `after`, and the unit that sets it.
std::pair<double, std::string> slowdown(const Machine& before, const Machine& after) {
  const Design& stated = before.design;
  if (is_mont(stated) || (multiplier_of(stated).form == Form::radix && stated.mul.interval == 1)) {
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

/// The design that the published resources belong to: an edited copy still carries them.
Design published_design(const MachineChoice& choice) {
  Design stated = load_design({choice.design, "", {}});
  if (is_built_in(choice.design)) return stated;
  for (const std::string& name : design_names()) {
    Design original = load_design({name, "", {}});
    if (!original.resources.empty() && original.resources == stated.resources) return original;
  }
  return stated;
}

Area published_area(const std::map<std::string, double>& amounts) {
  // As in Su and Bai's Table 7, where 118,036 slice equivalents are 2,266,000 gates.
  constexpr double gates_per_slice = 19.2;
  const auto amount = [&](const char* name, double otherwise) {
    return amounts.contains(name) ? amounts.at(name) : otherwise;
  };
  const double unknown = std::numeric_limits<double>::quiet_NaN();
  Area area;
  for (const auto& [name, figure] : area_resources) area.*figure = amount(name, unknown);
  area.sec = amounts.contains("gates")
                 ? amounts.at("gates") / gates_per_slice
                 : slice_equivalents(amount("slices", slices_for(area.lut, area.ff)),
                                     amount("dsp", 0), amount("bram", 0));
  return area;
}

double prime_bits(const std::string& prime) { return bits_of(parse_prime(prime).value); }

/// A paper that gives several primes the same figures has built one chip for them.
bool is_one_chip(const Design& design) {
  const auto& first = design.resources.begin()->second;
  return design.resources.size() > 1 &&
         std::ranges::all_of(design.resources, [&](auto& each) { return each.second == first; });
}

/// Starts from a paper's figures, and lets the fitted model say only what changes.
std::optional<AreaEstimate> anchored_area(const Design& original, const Machine& machine) {
  if (original.resources.empty()) return std::nullopt;
  auto entry = original.resources.find(machine.prime.name);
  if (entry == original.resources.end()) entry = std::prev(original.resources.end());
  const auto& [published_prime, published] = *entry;
  const std::string prime = original.reconfigurable ? published_prime : machine.prime.name;
  const std::optional<Machine> before = machine_if_possible(original, prime);
  const std::optional<Machine> after =
      prime == machine.prime.name ? machine : machine_if_possible(machine.design, prime);
  // No model is fitted to Yosys runs of the FFM units.
  if (!before || !after ||
      (has_rtl(*before) && (is_mont(original) || family_of(original) == UnitFamily::radix)))
    return std::nullopt;

  Parts old_parts = AreaModel::fitted(before->design).parts_of(*before);
  Parts new_parts = AreaModel::fitted(after->design).parts_of(*after);
  const bool is_unchanged = old_parts == new_parts;
  const bool has_published_size = prime == published_prime || is_one_chip(original);
  if (published.contains("mul")) {
    const Area one = published_area(published.at("mul"));
    const double length = has_published_size ? 1 : prime_bits(prime) / prime_bits(published_prime);
    const double copies = original.mul.count * std::pow(length, 2);
    Area& old_mul = old_parts["mul"];
    for (const auto& [name, figure] : area_figures) {
      if (std::isnan(one.*figure) || old_mul.*figure == 0) continue;
      new_parts["mul"].*figure *= copies * one.*figure / old_mul.*figure;
      old_mul.*figure = copies * one.*figure;
    }
  }
  if (!published.contains("total") || !has_published_size)
    return AreaEstimate{sum_of(new_parts), "extrapolated", new_parts};

  Area total = published_area(published.at("total"));
  if (is_unchanged)
    return AreaEstimate{total, prime == published_prime ? "published" : "extrapolated"};
  for (const auto& [name, figure] : area_figures) {
    // A difference of estimates can overshoot; the part that changed is there in any case.
    const double change = sum_of(new_parts).*figure - sum_of(old_parts).*figure;
    total.*figure = std::max(total.*figure + change, new_parts["mul"].*figure);
  }
  return AreaEstimate{total, "extrapolated"};
}

AreaEstimate estimate_area(const MachineChoice& choice, const Machine& machine) {
  if (const SynthesisRun* run = recorded_run(machine))
    return {sum_of(run->parts), "synthesized", run->parts};
  if (const auto anchored = anchored_area(published_design(choice), machine)) return *anchored;
  const Parts parts = AreaModel::fitted(machine.design).parts_of(machine);
  return {sum_of(parts), "extrapolated", parts};
}

}  // namespace

Estimate estimate_hardware(const MachineChoice& choice, const Machine& machine) {
  Estimate estimate{estimate_clock(choice, machine), std::nullopt};
  if (machine.design.system().has_accelerator) estimate.area = estimate_area(choice, machine);
  return estimate;
}

Json area_json(const Area& area) {
  Json json;
  for (const auto& [name, figure] : area_figures) {
    const double amount = area.*figure;
    if (std::isnan(amount)) {
      json[name] = nullptr;
    } else if (figure == &Area::bram) {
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
