#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/support/workers.hpp"
#include "platform/cosim/line_coverage.hpp"
#include "platform/regress/coverage/bins.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp {

struct RegressionOptions {
  std::vector<std::string> files;  ///< Tests to replay before the random ones.
  std::uint64_t count = 0;         ///< Random tests, in all shards together.
  std::uint64_t seed = 1;
  Shard shard;
  unsigned jobs = 1;
  std::string directory;  ///< Where shrunk tests are saved.
};

struct TestOutcome {
  std::string name;
  std::string signature;  ///< Empty if it passed; the same for like failures.
  std::string message;
  std::string file;       ///< Holds the failing test.
  std::size_t words = 0;  ///< Of the program in that file.
};

struct RegressionReport {
  std::vector<TestOutcome> tests;
  Bins bins;
  LineCoverage lines;
};

/// As JSON.
std::string report_text(const RegressionReport& report);

/// The report of one machine, given the texts of all shards in order. The first shard alone has
/// `replayed` saved tests before its random ones.
RegressionReport merge_shards(const std::vector<std::string>& reports, std::size_t replayed);

/// The tests that were saved in `directory` for this design and prime, by name.
std::vector<std::string> saved_tests(const Machine& machine, const std::string& directory);

/// Runs every test in lockstep, whatever fails. `progress` hears how many of how many are done.
///
/// With one job it simulates in this process, which must not have done so before.
RegressionReport run_regression(const Machine& machine, const SimulationOptions& simulation,
                                const RegressionOptions& options,
                                const std::function<void(std::size_t, std::size_t)>& progress);

}  // namespace isovp
