#include "platform/workloads/csidh/csidh.hpp"

#include <fmt/format.h>

#include "models/support/text.hpp"
#include "platform/cli/reports/reporting.hpp"

namespace isovp::cli {
namespace {

class CsidhCommand final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("file", "FILE", file_, "A changed copy of csidh.uc [the library's]");
    arguments.text("--sk", "HEX|FILE", values_["--sk"], "The private key",
                   Arguments::Need::required);
    arguments.text("--pk", "HEX|FILE", values_["--pk"],
                   "The peer's public key, to validate and to derive the shared secret from");
    arguments.text("--seed", "HEX", values_["--seed"],
                   "Is hashed with the key into the random points [none]");
  }

  [[nodiscard]] std::string usual_design() const override { return "mont"; }

  Report run(const SharedOptions& options) override {
    const Stopwatch stopwatch;
    options.refuse_firmware_file("csidh");
    const SimulationOptions settings = options.simulation();
    CsidhWorkload workload(values_, file_);
    StoredImage program = workload.load(options.setup());
    Simulation simulation(std::move(program.machine), std::move(program.image), settings);
    const Machine& machine = simulation.machine();

    const bool has_peer = !values_.at("--pk").empty();
    const Entry& step = simulation.image().entry(has_peer ? "derive" : "keygen");
    const PortData inputs = workload.inputs(machine, step);
    workload.begin_reference(step);
    const RunResult result = simulation.run(step, inputs);
    simulation.finish();
    workload.verify(machine, step, result.outputs);

    Report report;
    report.json = setting_json(machine, settings);
    add_cycles(report, simulation, result);
    add_costs(report, simulation, result, stopwatch);
    if (!has_peer) {
      add_output(report, "pk", result);
    } else if (csidh_accepted(result.outputs)) {
      report.json["valid"] = true;
      add_output(report, "ss", result);
    } else {
      report.json["valid"] = false;
      report.failure =
          "the public key is not valid: it must be a number below p that gives a supersingular "
          "curve";
    }
    return report;
  }

  static void add_cycles(Report& report, const Simulation& simulation, const RunResult& result) {
    const Machine& machine = simulation.machine();
    Table rows = {{"", "cycles", "ms"}};
    const auto add_time = [&](const std::string& name, Cycle cycles) {
      report.json["cycles"][name] = cycles;
      rows.push_back(time_row(name, cycles, machine.design));
    };
    // A board counts whole runs only.
    if (simulation.options().level != Level::board) add_time("action", csidh_action_cycles(result));
    add_time("total", result.cycles);
    report.text = fmt::format("CSIDH on {}\n\n{}\n", setting_text(machine, simulation.options()),
                              table_text(rows));
  }

  static void add_output(Report& report, const std::string& name, const RunResult& result) {
    const std::string hex = hex_text(output_bytes(result.outputs, name));
    report.json[name] = hex;
    report.text += fmt::format("\n{} = {}\n", name, hex);
  }

  std::string file_;
  OptionValues values_;
};

}  // namespace

std::unique_ptr<Command> make_csidh() { return std::make_unique<CsidhCommand>(); }

}  // namespace isovp::cli
