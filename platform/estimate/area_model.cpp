#include "platform/estimate/area_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "models/design/multipliers.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "platform/estimate/area_terms.hpp"
#include "platform/estimate/clock_model.hpp"

namespace isovp {
namespace {

MachineTerms terms_of(const Machine& machine) {
  switch (family_of(machine.design)) {
    case UnitFamily::reconfigurable: return reconfigurable_terms(machine);
    case UnitFamily::quadratic: return quadratic_terms(machine);
    case UnitFamily::ffm: return ffm_terms(machine);
    case UnitFamily::mont: return mont_terms(machine);
    default: return radix_terms(machine);
  }
}

/// A run without Keccak has no such part.
Area measured_part(const SynthesisRun& run, const std::string& part) {
  return run.parts.contains(part) ? run.parts.at(part) : Area{};
}

/// From one multiplier to the design's, which the RTL need not have.
Area all_multipliers(const Design& design, Area one) {
  // Tian et al.'s two multipliers, at intervals 1 and 3, have 828 and 258 DSP48s, and 23,311 and
  // 14,626 slices. So DSP48s fall with the interval, and this share of the logic does not.
  constexpr double unfolded_logic = 0.44;
  const auto logic_at = [](double interval) {
    return unfolded_logic + (1 - unfolded_logic) / interval;
  };
  const UnitFamily family = family_of(design);
  const UnitDesign& mul = design.mul;
  double copies = mul.count;
  // An F_p² product is four of F_p, and its operands take two cycles to arrive.
  if (family != UnitFamily::quadratic && design.mul_field == UnitField::fp2) copies *= 2;
  // A state machine can only overlap its products with those of a copy.
  if (family == UnitFamily::ffm && design.system().runs_microcode)
    copies *= std::ceil(1.0 * mul.latency / mul.interval);

  // The interval that the terms are for, and the one that the multiplier is folded to.
  const unsigned built = family == UnitFamily::reconfigurable ? CgrhaShape::mul_interval : 1;
  const unsigned folded = family == UnitFamily::radix            ? mul.interval
                          : family == UnitFamily::reconfigurable ? std::min(mul.interval, built)
                                                                 : 1;
  one.lut *= copies * logic_at(folded) / logic_at(built);
  one.ff *= copies * logic_at(folded) / logic_at(built);
  one.dsp *= copies * built / folded;
  return with_sec(one);
}

/// Whether the two have the same units, but for their counts and times.
bool is_akin(const Machine& a, const Machine& b) {
  if (a.design.mul_algorithm != b.design.mul_algorithm ||
      a.design.system().runs_microcode != b.design.system().runs_microcode)
    return false;
  return family_of(a.design) == UnitFamily::reconfigurable ? a.design.digits == b.design.digits
                                                           : a.representation == b.representation;
}

}  // namespace

AreaModel::AreaModel(std::vector<SynthesisRun> runs) : runs_(std::move(runs)) {
  std::map<std::string, std::array<std::vector<Sample>, area_resources.size()>> samples;
  for (const SynthesisRun& run : runs_) {
    for (const auto& [part, terms] : terms_of(run.machine)) {
      const double copies = part == "mul" ? run.machine.design.mul.count : 1;
      for (std::size_t i = 0; i < terms.size(); ++i)
        samples[part][i].push_back(
            {terms[i], measured_part(run, part).*area_resources[i].second / copies});
    }
  }
  for (const auto& [part, by_resource] : samples)
    std::ranges::transform(by_resource, weights_[part].begin(), fit_weights);
}

const AreaModel& AreaModel::fitted(const Design& design) {
  static std::map<UnitFamily, std::optional<AreaModel>> by_family;
  std::optional<AreaModel>& model = by_family[family_of(design)];
  return model ? *model : model.emplace(runs_like(design));
}

Parts AreaModel::unscaled_parts(const Machine& machine) const {
  Parts parts;
  for (const auto& [part, terms] : terms_of(machine)) {
    Area area;
    for (std::size_t i = 0; i < terms.size(); ++i)
      area.*area_resources[i].second = terms[i].value(weights_.at(part)[i]);
    parts[part] = part == "mul" ? all_multipliers(machine.design, area) : with_sec(area);
  }
  return parts;
}

Parts AreaModel::parts_of(const Machine& machine) const {
  Parts parts = unscaled_parts(machine);
  const SynthesisRun* nearest = nullptr;
  for (const SynthesisRun& run : runs_) {
    if (!is_akin(run.machine, machine)) continue;
    if (nearest == nullptr || run.machine.design.lanes == machine.design.lanes) nearest = &run;
  }
  if (nearest == nullptr) return parts;
  for (const auto& [part, fitted] : unscaled_parts(nearest->machine)) {
    for (const auto& [name, figure] : area_resources) {
      if (fitted.*figure > 0)
        parts[part].*figure *= measured_part(*nearest, part).*figure / fitted.*figure;
    }
    parts[part] = with_sec(parts[part]);
  }
  return parts;
}

Area relative_error(const Area& estimate, const Area& measured) {
  Area error;
  for (const auto& [name, figure] : area_figures)
    error.*figure =
        estimate.*figure == measured.*figure ? 0 : estimate.*figure / measured.*figure - 1;
  return error;
}

double path_error(const ClockModel& model, const SynthesisRun& run) {
  if (!ClockModel::covers(run.machine.design)) return std::numeric_limits<double>::quiet_NaN();
  return model.longest_path(run.machine).ns / run.path_ns - 1;
}

std::vector<FitError> left_out_errors() {
  const std::vector<SynthesisRun>& runs = recorded_runs();
  std::vector<FitError> errors;
  for (std::size_t left_out = 0; left_out < runs.size(); ++left_out) {
    const SynthesisRun& run = runs[left_out];
    std::vector<SynthesisRun> others = runs;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(left_out));
    others = runs_like(run.machine.design, others);
    errors.push_back(
        {&run, relative_error(sum_of(AreaModel(others).parts_of(run.machine)), sum_of(run.parts)),
         path_error(ClockModel(others), run)});
  }
  return errors;
}

FitError worst_of(const std::vector<FitError>& errors) {
  const auto keep_greater = [](double& worst, double error) {
    if (std::isnan(error) || std::abs(error) > std::abs(worst)) worst = error;
  };
  FitError worst;
  for (const FitError& error : errors) {
    for (const auto& [name, figure] : area_figures)
      keep_greater(worst.area.*figure, error.area.*figure);
    keep_greater(worst.path, error.path);
  }
  return worst;
}

}  // namespace isovp
