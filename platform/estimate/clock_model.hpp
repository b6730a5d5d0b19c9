#pragma once

#include <string>
#include <vector>

#include "platform/estimate/synthesis_runs.hpp"

namespace isovp {

struct LongestPath {
  double ns = 0;
  std::string unit;  ///< mul, add or control.
};

/// What Yosys would find in the RTL's units, fitted to runs of one family.
class ClockModel {
 public:
  /// Whether the design's units are pipelines whose paths it knows.
  static bool covers(const Design& design);

  explicit ClockModel(const std::vector<SynthesisRun>& runs);

  /// The one fitted to all recorded runs of the design's family.
  static const ClockModel& fitted(const Design& design);

  [[nodiscard]] LongestPath longest_path(const Machine& machine) const;

 private:
  std::vector<double> weights_;
};

}  // namespace isovp
