#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "models/isa/image.hpp"
#include "platform/cosim/line_coverage.hpp"
#include "platform/regress/coverage.hpp"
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
  /// What each word that issued read in each lane, the last time that it ran.
  std::map<std::pair<RomAddress, unsigned>, std::pair<Value, Value>> operands;
};

/// Runs programs with their host scripts in lockstep, each on newly powered-up RTL.
///
/// SystemC elaborates once: a process must make its runner before it simulates anything.
class CaseRunner {
 public:
  /// The level of `options` is not looked at. Its `inject` counts anew in each case.
  CaseRunner(Machine machine, const SimulationOptions& options);
  ~CaseRunner();

  CaseResult run(const Image& image, const HostScript& script);

  // Of the latest case.
  [[nodiscard]] LineCoverage line_coverage() const;
  void save_history(const std::string& path) const;

  void close_traces();
  [[nodiscard]] const Machine& machine() const { return machine_; }

 private:
  class Monitors;

  /// False if it was an access, and refused.
  bool carry_out(const BusStep& step, std::uint32_t seed, Driver& driver);
  [[nodiscard]] std::optional<CaseFailure> verdict(const std::string& refusal) const;

  Machine machine_;
  std::uint64_t inject_;
  Image image_;
  std::unique_ptr<Monitors> monitors_;
  std::unique_ptr<Testbench> bench_;
};

}  // namespace isovp
