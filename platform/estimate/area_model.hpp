#pragma once

#include <array>
#include <vector>

#include "platform/estimate/synthesis_runs.hpp"

namespace isovp {

/// Each resource of each part, as a sum of terms that follow the RTL's structure.
class AreaModel {
 public:
  explicit AreaModel(std::vector<SynthesisRun> runs);

  /// The one fitted to all recorded runs of the design's family.
  static const AreaModel& fitted(const Design& design);

  /// If a run has the same digits, the parts are scaled to agree with it. A synthesized point and
  /// its estimated neighbours then differ by what changed, and not by the fit's error.
  [[nodiscard]] Parts parts_of(const Machine& machine) const;

 private:
  [[nodiscard]] Parts unscaled_parts(const Machine& machine) const;

  std::vector<SynthesisRun> runs_;
  std::map<std::string, std::array<std::vector<double>, area_resources.size()>> weights_;
};

/// Estimate / measurement − 1, for each figure.
Area relative_error(const Area& estimate, const Area& measured);

class ClockModel;

/// The same for the longest path. NaN where the model does not cover the run.
double path_error(const ClockModel& model, const SynthesisRun& run);

/// Relative errors of a run's total area and of its longest path.
struct FitError {
  const SynthesisRun* run = nullptr;
  Area area{};
  double path = 0;
};

/// For each recorded run, under models fitted to all the others of its family.
std::vector<FitError> left_out_errors();

/// For each figure, the error of the greatest size.
FitError worst_of(const std::vector<FitError>& errors);

}  // namespace isovp
