#pragma once

#include <optional>
#include <string>

#include "models/design/idle_units.hpp"
#include "models/support/json.hpp"
#include "platform/designs/catalogue.hpp"
#include "platform/estimate/area.hpp"

namespace isovp {

struct ClockEstimate {
  double mhz = 0;
  std::string basis;    ///< given, published or extrapolated.
  std::string limit{};  ///< The unit that has moved it from the design file's, if one has.
};

struct AreaEstimate {
  Area total;
  std::string basis;  ///< synthesized or extrapolated.
  Parts parts{};
};

struct Estimate {
  ClockEstimate clock;
  std::optional<AreaEstimate> area;  ///< Of the accelerator, if there is one. No host is counted.
};

/// Fits the models of a design now, so that processes forked later need not each do it.
void prepare_estimates(const Design& design);

/// `machine` is what `choice` elaborates to. docs/area.md gives the rules.
Estimate estimate_hardware(const MachineChoice& choice, const Machine& machine);

/// Rounded.
Json area_json(const Area& area);

/// A list of `unit`, `cause` and, where there is any, `advice`.
Json idle_json(const std::vector<IdleUnit>& units);

/// The keys `clock_mhz`, `clock` and `area`.
Json estimate_json(const Estimate& estimate);

}  // namespace isovp
