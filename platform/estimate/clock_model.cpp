#include "platform/estimate/clock_model.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "models/design/mont_pipeline.hpp"
#include "models/design/multipliers.hpp"
#include "models/rtl/support.hpp"
#include "platform/estimate/least_squares.hpp"

namespace isovp {
namespace {

/// What the longest path of a run can lie in. An adder has been that only at a latency of 1.
constexpr std::array<std::string_view, 3> slow_units = {"control", "mul", "add"};

/// A time of its own for each unit, and what grows with the machine.
Terms path_terms(std::string_view unit, const Machine& machine) {
  Terms terms;
  const auto add = [&](std::string_view owner, double feature) {
    terms.features.push_back(owner == unit ? feature : 0);
  };
  for (const std::string_view each : slow_units) add(each, 1);
  if (is_mont(machine.design)) {
    add("mul", MontPipeline(machine.design, machine.prime).longest_stage_ps / 1000.0);
    add("add", machine.representation.word_bits());
    add("control", machine.design.lanes);
  } else {
    terms.features.push_back(unit == "control" ? 0 : machine.representation.digit_bits);
  }
  return terms;
}

}  // namespace

bool ClockModel::covers(const Design& design) {
  return is_mont(design) || family_of(design) == UnitFamily::radix;
}

ClockModel::ClockModel(const std::vector<SynthesisRun>& runs) {
  std::vector<Sample> samples;
  samples.reserve(runs.size());
  for (const SynthesisRun& run : runs)
    samples.push_back({path_terms(run.slowest, run.machine), run.path_ns});
  weights_ = fit_weights(samples);
}

const ClockModel& ClockModel::fitted(const Design& design) {
  static std::map<UnitFamily, std::optional<ClockModel>> by_family;
  std::optional<ClockModel>& model = by_family[family_of(design)];
  return model ? *model : model.emplace(runs_like(design));
}

LongestPath ClockModel::longest_path(const Machine& machine) const {
  const Design& design = machine.design;
  const auto path_of = [&](std::string_view unit) {
    return path_terms(unit, machine).value(weights_);
  };
  // The radix-R RTL has no shorter multiplier. At best, its logic would spread evenly.
  const double crowding =
      is_mont(design) ? 1 : 1.0 * rtl_mul_stages / std::min(design.mul.latency + 1, rtl_mul_stages);
  const std::array<LongestPath, 3> paths = {{{crowding * path_of("mul"), "mul"},
                                             {design.add.latency == 1 ? path_of("add") : 0, "add"},
                                             {path_of("control"), "control"}}};
  return std::ranges::max(paths, {}, &LongestPath::ns);
}

}  // namespace isovp
