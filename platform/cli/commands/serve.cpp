#include <cstdio>
#include <iostream>
#include <utility>

#include <fmt/format.h>

#include "models/support/line_reader.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/input_json.hpp"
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

/// The lines of `print` in one run. A loop may print without end, so only the first are kept.
class PrintedLines {
 public:
  void add(const std::string& line) {
    if (lines_.size() == most_lines || bytes_ + line.size() > most_bytes || left_out_ > 0) {
      ++left_out_;
      return;
    }
    lines_.push_back(line);
    bytes_ += line.size();
  }

  [[nodiscard]] Json json() const {
    Json lines = lines_;
    if (left_out_ == 0) return lines;
    lines.push_back(fmt::format("{} left out: a reply holds {} lines and {} MiB at most",
                                counted(left_out_, "line"), most_lines, most_bytes >> 20));
    return lines;
  }

 private:
  static constexpr std::size_t most_lines = 100'000;
  static constexpr std::size_t most_bytes = std::size_t{16} << 20;

  std::vector<std::string> lines_;
  std::size_t bytes_ = 0;
  std::uint64_t left_out_ = 0;
};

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
    settings.printer = [this](const std::string& line) { printed_.add(line); };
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
    LineReader input(std::cin, "standard input");
    for (std::optional<std::string> line; (line = input.next()) && !trim(*line).empty(); ++requests)
      send(answer(*line, simulation));
    simulation.finish();
    report.json["requests"] = requests;
    return report;
  }

  Json answer(const std::string& line, Simulation& simulation) {
    Report report;
    try {
      carry_out(line, simulation, report);
    } catch (const Error& error) {
      report.fail(error);
      report.json = {{"status", report.failure_status}};
    }
    report.json["printed"] = std::exchange(printed_, {}).json();
    return report.whole_json();
  }

  static void carry_out(const std::string& line, Simulation& simulation, Report& report) {
    const Representation& form = simulation.machine().representation;
    const auto [entry, inputs] = parse_request(line, simulation.image(), form);
    const Stopwatch stopwatch;
    const RunResult result = simulation.run(*entry, inputs);
    report.json["entry"] = entry->name;
    add_outputs(report, *entry, result.outputs, form);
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
  PrintedLines printed_;
};

}  // namespace

std::unique_ptr<Command> make_serve() { return std::make_unique<Serve>(); }

}  // namespace isovp::cli
