#include <cstdio>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/port_values.hpp"
#include "platform/cli/reports/progress.hpp"
#include "platform/cli/reports/test_results.hpp"
#include "platform/driver/port_text.hpp"
#include "platform/simulation/random_inputs.hpp"
#include "platform/systems/host_program.hpp"

namespace isovp::cli {
namespace {

constexpr std::size_t max_console_json_bytes = 1 << 20;
constexpr std::uint64_t most_listed_trials = 100'000;

Report run_on_host(const std::string& path, const SharedOptions& options) {
  const Stopwatch stopwatch;
  const StoredImage rom = options.rom_for_host();
  const bool is_riscv = rom.machine.design.system().has_accelerator;
  SharedOptions with_host = options;
  // For --gdb, which asks for a host.
  if (is_riscv) with_host.machine.overrides.emplace_back("host.cpu=rv64imc");
  SimulationOptions settings = with_host.simulation();
  std::string console;
  bool mid_line = false;
  settings.host.console = [&](std::string_view text) {
    std::FILE* stream = options.json ? stderr : stdout;
    std::fwrite(text.data(), 1, text.size(), stream);
    mid_line = !text.ends_with('\n');
    if (!mid_line) std::fflush(stream);
    if (console.size() < max_console_json_bytes) console += text;
  };
  const HostedRun run = run_host_program(path, rom, settings);

  Report report;
  report.json = setting_json(rom.machine, settings);
  report.json.update({{"exit_code", run.exit_code},
                      {is_riscv ? "console" : "output", is_riscv ? console : hex_text(run.output)},
                      {"out", Json::object()},
                      {"cycles", {{"total", run.cycles}}}});
  if (mid_line) report.text += "\n";
  if (!console.empty()) report.text += "\n";
  report.text += run_heading(path, rom.machine, settings, run.cycles);
  if (!run.output.empty()) report.text += fmt::format("output = {}\n\n", hex_text(run.output));
  const bool used_rom = rom.machine.design.system().runs_microcode && run.host->cycles < run.cycles;
  add_costs(report, rom.machine.design, settings, used_rom ? footprint_of(rom.image) : Footprint{},
            run, stopwatch);
  fail_on_exit_code(report, path, run.exit_code);
  return report;
}

void require_every_input(const Entry& entry, const PortData& given) {
  for (const Port& port : entry.inputs) {
    if (given.contains(port.name)) continue;
    throw InputError(fmt::format(
        "the input '{0}' ({1}) is missing; give --in '{0}=VALUE', or draw it with --random 1",
        port.name, port.type_name()));
  }
}

class Run final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("file", "FILE", file_,
                   "Microcode (.uc), assembly (.s), an image or a host's .elf",
                   Arguments::Need::required);
    inputs_.declare(arguments);
    arguments.number("--random", trials_, "Runs N times, and draws the inputs that are not given");
    arguments.text("--junit", "FILE", junit_,
                   "With --random: goes on after a failure, and writes each run as JUnit XML");
    arguments.number("--seed", seed_, "The seed of --random [1]", 0);
  }

  Report run(const SharedOptions& options) override {
    const Design design = load_design(options.machine);
    if (!junit_.empty()) {
      if (trials_ == 0 || trials_ > most_listed_trials) {
        throw InputError(fmt::format("--junit needs --random, with {} runs at most",
                                     grouped(most_listed_trials)));
      }
      check_output_path(junit_, file_);
    }
    if (!design.system().has_accelerator || is_host_program(file_)) {
      if (trials_ != 0 || !inputs_.empty())
        throw InputError(
            "--entry, --in, --inputs and --random are for microcode, not for an ELF file");
      return run_on_host(file_, options);
    }
    const Stopwatch stopwatch;
    const auto [machine, image] = load_program(file_, options.machine, {inputs_.entry});
    const Entry& entry = image.entry(inputs_.entry);
    const PortData given = inputs_.read(entry, machine.representation);
    if (trials_ == 0) require_every_input(entry, given);

    SimulationOptions settings = options.simulation();
    if (settings.host.gdb_port)
      throw InputError("--gdb needs an ELF file; `isovp debug` steps through microcode");
    if (!options.json) settings.printer = [](const std::string& line) { fmt::print("{}\n", line); };
    Simulation simulation(machine, image, settings);
    Report report;
    const RunResult result =
        trials_ == 0 ? simulation.run(entry, given) : run_trials(simulation, entry, given, report);
    if (!junit_.empty()) write_file(junit_, junit_text(entry.name, results_, stopwatch.seconds()));
    simulation.finish();

    report.json = setting_json(machine, simulation.options());
    report.json["entry"] = entry.name;
    if (!report.failure.empty()) {
      report.json["seed"] = seed_;
      add_results(report, results_);
      return report;
    }
    report.text = run_heading(entry.name, machine, simulation.options(), result.cycles);
    if (trials_ != 0) {
      report.json.update({{"seed", seed_}, {"passed", trials_}, {"failed", 0}});
      report.text += fmt::format("{} passed, from seed {}. The last:\n",
                                 grouped(trials_, "random run"), seed_);
    }
    add_outputs(report, entry, result.outputs, machine.representation);
    report.json["cycles"]["total"] = result.cycles;
    report.text += "\n";
    add_costs(report, simulation, result, stopwatch);
    return report;
  }

  /// Returns the last run. The first that fails throws, or with --junit goes into the report.
  RunResult run_trials(Simulation& simulation, const Entry& entry, const PortData& given,
                       Report& report) {
    RandomInputs random(simulation.machine().representation, seed_);
    const Progress progress(entry.name, simulation.image().probes.sites.empty() ? trials_ : 0);
    RunResult result;
    for (std::uint64_t trial = 1; trial <= trials_; ++trial) {
      if (!junit_.empty())
        results_.push_back({fmt::format("run {} from seed {}", trial, seed_), ""});
      try {
        result = run_trial(simulation, entry, random.complete(entry, given), trial);
      } catch (const Error& error) {
        if (junit_.empty() || kind_of(error) == ErrorKind::input) throw;
        if (report.failure.empty()) report.fail(error);
        results_.back().failure = error.what();
      }
      progress.show(trial);
    }
    return result;
  }

  /// A failure names its inputs.
  RunResult run_trial(Simulation& simulation, const Entry& entry, const PortData& inputs,
                      std::uint64_t trial) const {
    const auto with_inputs = [&](const Error& error) {
      std::string text = fmt::format("{}\n  in random run {} from seed {}; to see it again, give",
                                     error.what(), trial, seed_);
      for (const Port& port : entry.inputs) {
        text += fmt::format(
            " --in '{}={}'", port.name,
            datum_text(port, inputs.at(port.name), simulation.machine().representation));
      }
      return text;
    };
    try {
      return simulation.run(entry, inputs);
    } catch (const CheckError& error) {
      throw CheckError(with_inputs(error), error.diagnostics);
    } catch (const MachineError& error) {
      // Without branches, all inputs give the same fault.
      if (!simulation.image().uses_branches()) throw;
      throw MachineError(with_inputs(error), error.diagnostics);
    }
  }

  std::string file_;
  InputOptions inputs_;
  std::uint64_t trials_ = 0;
  std::uint64_t seed_ = 1;
  std::string junit_;
  std::vector<TestResult> results_;  ///< Only for --junit.
};

}  // namespace

std::unique_ptr<Command> make_run() { return std::make_unique<Run>(); }

}  // namespace isovp::cli
