#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "models/execution/sequencer.hpp"
#include "models/isa/image.hpp"
#include "platform/cosim/rtl_options.hpp"
#include "platform/driver/port_data.hpp"
#include "platform/fpga/board_options.hpp"
#include "platform/hosts/riscv/host_options.hpp"
#include "platform/simulation/level.hpp"
#include "platform/simulation/monitors.hpp"
#include "platform/simulation/probe_runner.hpp"
#include "platform/simulation/run_counter.hpp"
#include "traces/trace_options.hpp"

namespace isovp {

class Driver;
class ElfFile;
class Testbench;

struct SimulationOptions {
  Level level = Level::cycle;
  bool check = true;
  std::uint64_t inject = 0;  ///< Which field operation to corrupt, over all runs; 0 for none.
  Cycle max_cycles = 10'000'000'000;  ///< Of each run.
  Printer printer{};                  ///< For `print`; standard error if there is none.
  RtlOptions rtl{};
  TraceOptions trace{};
  Evidence evidence{};
  BoardOptions board{};
  HostOptions host{};
};

/// For a design whose processor runs the protocol: throws InputError if it lacks the level.
void require_hosted_options(const Design& design, const SimulationOptions& options);

/// Throws InputError if --inject lies past the last of so many field operations.
void require_injection_within(std::uint64_t inject, std::uint64_t operations);

/// The words that a program uses. Without microcode there are none.
struct Footprint {
  std::size_t rom_words = 0;
  std::size_t ram_words = 0;
  std::set<unsigned> results{};  ///< As Image::results() gives them.
};

inline Footprint footprint_of(const Image& image) {
  return {image.words.size(), image.ram_words(), image.results()};
}

struct HostWork {
  std::uint64_t instructions = 0;
  Cycle cycles = 0;  ///< Those in which the accelerator waits for the host.
};

struct RunResult {
  PortData outputs;
  Cycle cycles = 0;  ///< From start to done.
  OperationCounts operations;
  std::map<std::string, Cycle> routine_cycles;
  std::uint64_t transfer_bytes = 0;  ///< What the driver moved over the bus for this run.
  Cycle transfer_cycles = 0;
  std::optional<HostWork> host{};
  /// Counts that only some systems have. A name is a path of JSON keys, such as "field_cycles/mul".
  std::map<std::string, std::uint64_t> peaks{};

  /// Adds the costs of a later run. A routine keeps its first cycle count, and a peak its largest.
  RunResult& operator+=(const RunResult& later);
};

/// A machine at one level, with an image in its ROM and the monitors that judge its runs.
///
/// SystemC elaborates once: a process must make all its simulations before it runs the first.
class Simulation {
 public:
  Simulation(Machine machine, Image image, const SimulationOptions& options);
  ~Simulation();

  /// Replaces the program. Its `assert` and `print` work only if the first program had some.
  void load(Image image);

  /// Throws CheckError if GMP or lockstep disagrees, and MachineError on a fault. Either way the
  /// simulation can run again.
  RunResult run(const Entry& entry, const PortData& inputs);

  /// Runs a program on a RISC-V host that has the accelerator on its bus, and loads its ROM. Also
  /// returns the sum of the accelerator's runs. Use it in place of `run`, not after it.
  std::pair<HostResult, RunResult> run_on_host(const ElfFile& program,
                                               const HostWatcher& watcher = {});

  /// The observer must outlive the simulation. It sees the steps that the monitors let pass.
  /// Throws InputError on a board, which reports none.
  void attach(Observer& observer);

  void watch_bus(BusWatcher watcher);

  /// Throws InputError if the operation to corrupt has not come yet.
  void require_injection_done() const;

  /// For the runs from here on, if a command repeats them without those before.
  void set_evidence(Evidence evidence);

  /// Completes the trace files, after the last run. Throws InputError if one could not be written.
  void close_traces();

  /// After the last run: require_injection_done, and then close_traces.
  void finish();

  /// Every RAM word but word 0, as the host reads them.
  std::vector<Value> read_ram();

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] const SimulationOptions& options() const { return options_; }

 private:
  /// Runs `job` on the bench, and turns a failure of the RTL into its exception.
  void drive(const std::string& activity, const std::function<void(Driver&)>& job);
  void require_outputs(const Entry& entry, const Outcome& outcome);

  Machine machine_;
  Image image_;
  SimulationOptions options_;
  Monitors monitors_;
  std::unique_ptr<Testbench> bench_;
  bool loaded_ = false;
  Cycle evidence_origin_ = 0;
};

}  // namespace isovp
