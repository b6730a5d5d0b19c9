#include <cstdio>
#include <iostream>
#include <utility>

#include <fmt/format.h>

#include "models/support/text.hpp"
#include "platform/cli/options/port_values.hpp"
#include "platform/cli/reports/reporting.hpp"

namespace isovp::cli {
namespace {

constexpr unsigned serve_protocol = 1;

Json ports_json(const std::vector<Port>& ports) {
  Json types = Json::object();
  for (const Port& port : ports) types[port.name] = port.type_name();
  return types;
}

class Serve final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("file", "FILE", file_, "Microcode (.uc), assembly (.s) or an image",
                   Arguments::Need::required);
    arguments.texts("--entry", "NAME", entries_,
                    "A routine that may be run; repeatable [those that `asm` takes]");
  }

  Report run(const SharedOptions& options) override {
    const auto [machine, image] = load_program(file_, options.machine, entries_);
    SimulationOptions settings = options.simulation();
    settings.printer = [this](const std::string& line) { printed_.push_back(line); };
    Simulation simulation(machine, image, settings);

    Json greeting = {{"protocol", serve_protocol}, {"p", machine.prime.value.get_str()}};
    greeting.update(setting_json(machine, simulation.options()));
    for (const Entry& entry : image.entries) {
      greeting["entries"][entry.name] = {{"inputs", ports_json(entry.inputs)},
                                         {"outputs", ports_json(entry.outputs)}};
    }
    send(greeting);

    Report report;
    std::uint64_t requests = 0;
    for (std::string line; std::getline(std::cin, line) && !trim(line).empty(); ++requests)
      send(answer(line, simulation));
    simulation.finish();
    report.json["requests"] = requests;
    return report;
  }

  Json answer(const std::string& line, Simulation& simulation) {
    Report report;
    try {
      carry_out(parse_input_json(line), simulation, report);
    } catch (const Error& error) {
      report.fail(error);
      report.json = {{"status", report.failure_status}};
    }
    report.json["printed"] = std::exchange(printed_, {});
    return report.whole_json();
  }

  static void carry_out(const Json& request, Simulation& simulation, Report& report) {
    if (!request.is_object() || request.size() != 2 || !request.contains("inputs") ||
        !request.value("entry", Json()).is_string())
      throw InputError(R"(a request is one line of the form {"entry": "NAME", "inputs": {...}})");
    const Representation& form = simulation.machine().representation;
    const Entry& entry = simulation.image().entry(request["entry"]);
    const Stopwatch stopwatch;
    const RunResult result = simulation.run(entry, inputs_in(request["inputs"], entry, form));
    report.json["entry"] = entry.name;
    add_outputs(report, entry, result.outputs, form);
    report.json["cycles"]["total"] = result.cycles;
    add_costs(report, simulation, result, stopwatch);
  }

  static void send(const Json& message) {
    const std::string line = json_text(message) + "\n";
    std::fwrite(line.data(), 1, line.size(), stdout);
    std::fflush(stdout);
  }

  std::string file_;
  std::vector<std::string> entries_;
  std::vector<std::string> printed_;
};

}  // namespace

std::unique_ptr<Command> make_serve() { return std::make_unique<Serve>(); }

}  // namespace isovp::cli
