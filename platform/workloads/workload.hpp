#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/simulation/simulation.hpp"
#include "platform/workloads/loading.hpp"

namespace isovp {

class RoccSimulation;

/// What a workload runs on.
struct Setup {
  MachineChoice choice;
  std::string firmware;  ///< Empty for the design's.

  [[nodiscard]] std::string firmware_name() const {
    return firmware.empty() ? load_design(choice).firmware : firmware;
  }
};

using NamedCycles = std::vector<std::pair<std::string, Cycle>>;

/// What a workload cost on one machine.
struct Measurement {
  Machine machine;
  Footprint footprint;
  RunResult total{};
  NamedCycles steps{};
  NamedCycles rounds{};
  /// Outputs that no reference has checked. A sweep requires that its points agree on them.
  std::map<std::string, std::string> outputs{};
};

/// Something to run: firmware, its inputs, a reference for its outputs, and what to report of it.
/// `sweep`, `profile`, `check`, `debug` and `export` take any. docs/extending.md adds one.
class Workload {
 public:
  virtual ~Workload() = default;

  /// What the user chose, with the workload's own design and prime in place of any that were left
  /// out. A workload that overrides this also applies it in load().
  [[nodiscard]] virtual MachineChoice completed(MachineChoice choice) const { return choice; }
  /// The options for running its steps. One whose microcode prints only for its own checks gives
  /// them a printer that keeps those lines from the user.
  [[nodiscard]] virtual SimulationOptions adjusted(SimulationOptions options) const {
    return options;
  }
  /// Compiles the firmware. Throws InputError.
  virtual StoredImage load(const Setup& setup) = 0;
  /// The entries that make up the work, in order.
  [[nodiscard]] virtual std::vector<std::string> steps() const = 0;
  /// A step may run alone, so this must work even if no earlier step has run.
  virtual PortData inputs(const Machine& machine, const Entry& step) = 0;
  /// Throws CheckError unless the outputs are those of the reference.
  virtual void verify(const Machine& machine, const Entry& step, const PortData& outputs) = 0;
  /// Adds one step's run to a sweep's row. By default, that is the step's cycles.
  virtual void report(const Entry& step, const RunResult& run, Measurement& row) const;

  /// The content of any files that its options name, so that a sweep notices when they change.
  [[nodiscard]] virtual std::string input_text() const { return ""; }
  /// Whether --firmware chooses among several programs for it.
  [[nodiscard]] virtual bool takes_firmware() const { return false; }
  /// Does the work that a sweep's points of this prime share, before they get their processes.
  virtual void prepare(const Prime& /*prime*/) {}
  /// Loads, runs and verifies all steps. SystemC elaborates once, so a process can call it but
  /// once.
  virtual Measurement measure(const Setup& setup, const SimulationOptions& options);
  /// The same on a simulation of what load() gave.
  Measurement run(Simulation& simulation);

  /// Whether a host's program carries out the steps on this design, and calls the ROM's entries.
  [[nodiscard]] virtual bool runs_on_host(const Design& /*design*/) const { return false; }
  /// If so, this runs some of them. `watch` sees the simulation before its first run.
  virtual NamedCycles run_on_host(const StoredImage& /*rom*/,
                                  const std::vector<std::string>& /*steps*/,
                                  const SimulationOptions& /*options*/,
                                  const std::function<void(RoccSimulation&)>& /*watch*/) {
    throw std::logic_error("the workload has no program for a host");
  }
};

/// `choice`, with this design and this prime if it names none.
MachineChoice with_defaults(MachineChoice choice, std::string_view design, std::string_view prime);

/// Throws InputError unless the firmware has given this output, as bytes.
const Bytes& output_bytes(const PortData& outputs, const std::string& name);

}  // namespace isovp
