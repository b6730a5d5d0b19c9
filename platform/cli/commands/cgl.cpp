#include "platform/workloads/cgl/cgl.hpp"

#include <fmt/format.h>

#include "models/reference/integers.hpp"
#include "models/support/text.hpp"
#include "platform/cli/reports/reporting.hpp"

namespace isovp::cli {
namespace {

class Cgl final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("file", "FILE", file_, "A changed copy of cgl.uc [the library's]");
    arguments.text("--message", "HEX", message_, "The bytes to hash, each from its lowest bit up",
                   Arguments::Need::required);
  }

  Report run(const SharedOptions& options) override {
    const Stopwatch stopwatch;
    options.refuse_firmware_file("cgl");
    const Bytes message = parse_hex_bytes(message_, "--message");
    CglHasher hasher(options.machine, options.simulation(), message.size(), file_);
    const CglResult result = hasher.hash(message);
    Simulation& simulation = hasher.simulation();
    simulation.finish();

    const Machine& machine = simulation.machine();
    Report report;
    report.json = setting_json(machine, simulation.options());
    report.json["message"] = hex_text(message);
    report.json["digest"] = hex_text(result.digest);
    for (const auto& [re, im] : result.path)
      report.json["path"].push_back(Json::array({hex_text(re), hex_text(im)}));

    Table rows = {{"", "cycles", "ms"}};
    const auto add_time = [&](const std::string& key, const std::string& label, Cycle cycles) {
      report.json["cycles"][key] = cycles;
      rows.push_back(time_row(label, cycles, machine.design));
    };
    if (result.step_cycles != 0) add_time("step", "one step", result.step_cycles);
    add_time("total", counted(8 * message.size(), "step") + " and the digest", result.run.cycles);
    report.text = fmt::format("CGL on {}\n\n{}\n", setting_text(machine, simulation.options()),
                              table_text(rows));
    add_costs(report, simulation, result.run, stopwatch);
    report.text += fmt::format("\ndigest = {}\n", hex_text(result.digest));
    return report;
  }

  std::string file_;
  std::string message_;
};

}  // namespace

std::unique_ptr<Command> make_cgl() { return std::make_unique<Cgl>(); }

}  // namespace isovp::cli
