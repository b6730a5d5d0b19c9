#pragma once

#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "models/isa/image.hpp"
#include "platform/cosim/line_coverage.hpp"
#include "platform/regress/coverage/bins.hpp"
#include "platform/regress/host_script.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp {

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
class CaseRunner {
 public:
  virtual ~CaseRunner() = default;

  /// A case whose runs go on beyond `most_cycles` is given up, as an illegal program.
  virtual CaseResult run(const Image& image, const HostScript& script, Cycle most_cycles) = 0;
  CaseResult run(const Image& image, const HostScript& script) {
    return run(image, script, std::numeric_limits<Cycle>::max());
  }

  // Of the latest case.
  [[nodiscard]] virtual LineCoverage line_coverage() const = 0;
  virtual void save_history(const std::string& /*path*/) const {}

  virtual void close_traces() = 0;
  /// As a reset leaves it.
  [[nodiscard]] virtual const Machine& machine() const = 0;
};

inline CaseFailure illegal_program(const std::string& cause) {
  return {"an illegal program", "the program is illegal: " + cause};
}

// The level of `options` is not looked at. Its `inject` counts anew in each case, and of its
// power-up only the fault counts. SystemC elaborates once: a process must make its runner before it
// simulates anything.
std::unique_ptr<CaseRunner> make_accelerator_runner(const Machine& machine,
                                                    const SimulationOptions& options);
std::unique_ptr<CaseRunner> make_multiplier_runner(const Machine& machine,
                                                   const SimulationOptions& options);

inline std::unique_ptr<CaseRunner> make_case_runner(const Machine& machine,
                                                    const SimulationOptions& options) {
  return machine.design.system().runs_microcode ? make_accelerator_runner(machine, options)
                                                : make_multiplier_runner(machine, options);
}

}  // namespace isovp
