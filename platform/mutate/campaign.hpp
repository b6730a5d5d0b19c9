#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "models/support/json.hpp"
#include "models/support/workers.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp {

struct CampaignOptions {
  std::uint64_t faults = 0;  ///< In all shards together.
  std::uint64_t seed = 1;    ///< Of the faults. The tests are those of a default `regress`.
  std::uint64_t tests = 0;
  Shard shard{};
  unsigned jobs = 1;
};

/// Puts faults into the RTL, and runs the regression on each until a test fails.
///
/// It gives an array with an object for each of the shard's faults: `number`, `file`, `line`,
/// `source`, `instance`, `fault`, and a `fate` of "caught", "equivalent" or "survived". A caught
/// one also has the `test` and its `signature`. Throws CheckError if a test fails without a fault.
/// `progress` hears how many of how many are done.
Json run_campaign(const Machine& machine, const SimulationOptions& simulation,
                  const CampaignOptions& options,
                  const std::function<void(std::size_t, std::size_t)>& progress);

}  // namespace isovp
