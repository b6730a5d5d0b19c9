#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/execution/hazard_monitor.hpp"
#include "models/execution/sequencer.hpp"
#include "platform/simulation/level.hpp"
#include "platform/simulation/probe_runner.hpp"
#include "platform/simulation/run_counter.hpp"
#include "platform/simulation/trailing_checker.hpp"

namespace isovp {

class Accelerator;
class RtlAccelerator;
struct Evidence;
class RunTrace;
struct SimulationOptions;

/// The observers that trace, count and judge an accelerator's runs.
class Monitors {
 public:
  /// All three must outlive the monitors.
  Monitors(const Machine& machine, const Image& image, const SimulationOptions& options);
  ~Monitors();

  /// Also arms --inject. Throws InputError for a trace that cannot be written.
  void attach_to(Accelerator& accelerator);
  /// Whether the GMP check may trail behind the machine, as far as the caller is concerned.
  void allow_trailing(bool allowed);
  /// After the machine has changed its prime. All memory counts as unwritten again.
  void follow_prime();

  /// Once after each run: its operations.
  OperationCounts count_run();
  /// Throws CheckError or MachineError if a monitor or a fault has ended the latest run.
  void judge(const std::string& activity, const Outcome& outcome) const;
  /// Throws the error for the RTL's failure. The evidence's command ran from cycle `origin` on.
  [[noreturn]] void report_failure(const RtlAccelerator& rtl, const std::string& activity,
                                   Evidence& evidence, Cycle origin) const;
  [[nodiscard]] std::string place_text(const std::string& activity, Cycle cycle,
                                       RomAddress pc) const;

  [[nodiscard]] const RunCounter& counter() const { return counter_; }
  HazardMonitor& hazards() { return hazards_; }
  [[nodiscard]] const std::vector<std::unique_ptr<RunTrace>>& traces() const { return traces_; }

  /// Throws InputError if the operation to corrupt has not come yet.
  void require_injection_done() const;
  /// Throws InputError if a file could not be written.
  void close_traces();

 private:
  [[noreturn]] void fail_at(const std::string& cause, const std::string& activity, Cycle cycle,
                            RomAddress pc) const;

  const Machine& machine_;
  const Image& image_;
  const SimulationOptions& options_;
  HazardMonitor hazards_;
  RunCounter counter_;
  std::optional<TrailingChecker> checker_;
  std::optional<ProbeRunner> probes_;
  std::vector<std::unique_ptr<RunTrace>> traces_;
  std::uint64_t field_operations_ = 0;
};

}  // namespace isovp
