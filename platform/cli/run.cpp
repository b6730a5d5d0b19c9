#include <fmt/core.h>

#include "platform/cli/port_values.hpp"
#include "platform/cli/reporting.hpp"

namespace isovp::cli {
namespace {

class Run final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("file", "FILE", file_, "Microcode (.uc), assembly (.s) or an image",
                   Arguments::Need::required);
    arguments.text("--entry", "NAME", entry_, "The routine to run [the last]");
    arguments.texts("--in", "NAME=RE[,IM]", inputs_,
                    "An input: decimal or 0x numbers, or hex for bytes; repeatable");
  }

  Report run(const SharedOptions& options) override {
    const Stopwatch stopwatch;
    const auto [machine, image] = load_program(file_, options.machine, {entry_});
    const Entry& entry = image.entry(entry_);
    const PortData inputs = parse_inputs(inputs_, entry, machine.representation);
    Simulation simulation(machine, image, options.simulation());
    const RunResult result = simulation.run(entry, inputs);
    simulation.require_injection_done();
    simulation.close_traces();

    Report report;
    report.json = setting_json(machine, simulation.options());
    report.json["entry"] = entry.name;
    report.text = fmt::format("{} on {}: {} cycles, {:.6g} ms\n\n", entry.name,
                              setting_text(machine, simulation.options()), grouped(result.cycles),
                              milliseconds(result.cycles, machine.design));
    add_outputs(report, entry, result.outputs, machine.representation);
    report.json["cycles"]["total"] = result.cycles;
    report.text += "\n";
    add_costs(report, simulation, {&result}, stopwatch);
    return report;
  }

  std::string file_;
  std::string entry_;
  std::vector<std::string> inputs_;
};

}  // namespace

std::unique_ptr<Command> make_run() { return std::make_unique<Run>(); }

}  // namespace isovp::cli
