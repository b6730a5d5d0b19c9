#pragma once

#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "models/isa/image.hpp"
#include "platform/cosim/line_coverage.hpp"
#include "platform/regress/coverage/bins.hpp"
#include "platform/regress/host_script.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp {

class Driver;
class Testbench;

struct CaseFailure {
  std::string signature;  ///< The same for like failures.
  std::string message;
};

struct CaseResult {
  std::optional<CaseFailure> failure;
  Bins bins;
  Cycle cycles = 0;  ///< Of all its runs, up to the failure if there is one.
  /// What each word that issued read in each lane, the last time that it ran.
  std::map<std::pair<RomAddress, unsigned>, std::pair<Value, Value>> operands;
};

/// Runs programs with their host scripts in lockstep, each on newly powered-up RTL.
///
/// SystemC elaborates once: a process must make its runner before it simulates anything.
class CaseRunner {
 public:
  /// The level of `options` is not looked at. Its `inject` counts anew in each case, and of its
  /// power-up only the fault counts.
  CaseRunner(Machine machine, const SimulationOptions& options);
  ~CaseRunner();

  /// A case whose runs go on beyond `most_cycles` is given up, as an illegal program.
  CaseResult run(const Image& image, const HostScript& script,
                 Cycle most_cycles = std::numeric_limits<Cycle>::max());

  // Of the latest case.
  [[nodiscard]] LineCoverage line_coverage() const;
  void save_history(const std::string& path) const;

  void close_traces();
  [[nodiscard]] const Machine& machine() const { return machine_; }

 private:
  class Monitors;

  void follow(const HostScript& script, Driver& driver);
  void carry_out(const BusStep& step, std::uint32_t seed, Driver& driver);
  void access(std::span<const BusStep> steps);
  [[nodiscard]] Cycle cycles_of_case() const;
  [[nodiscard]] std::optional<CaseFailure> verdict(const std::string& refusal) const;

  Machine machine_;
  std::uint64_t inject_;
  unsigned fault_;
  Cycle first_cycle_ = 0;
  Cycle most_cycles_ = 0;
  Image image_;
  std::unique_ptr<Monitors> monitors_;
  std::unique_ptr<Testbench> bench_;
};

}  // namespace isovp
