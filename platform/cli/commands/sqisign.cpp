#include <utility>

#include <fmt/format.h>

#include "platform/cli/reports/reporting.hpp"
#include "platform/workloads/sqisign/verifier.hpp"

namespace isovp::cli {
namespace {

class Sqisign final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("file", "FILE", file_, "A changed copy of sqisign.uc [the library's]");
    arguments.text("--pk", "HEX|FILE", pk_, "The public key; its length gives the security level",
                   Arguments::Need::required);
    arguments.text("--sm", "HEX|FILE", sm_, "The signature, and then the message",
                   Arguments::Need::required);
  }

  [[nodiscard]] std::string usual_design() const override { return sqisign_design; }

  Report run(const SharedOptions& options) override {
    const Stopwatch stopwatch;
    options.refuse_firmware_file("sqisign");
    const SignedMessage signed_message = read_signed_message(pk_, sm_);
    const SqisignLevel& level = *signed_message.level;
    const SimulationOptions settings = options.simulation();
    auto [machine, image] = load_sqisign(sqisign_choice(options.machine, level), file_);
    const PortData inputs = sqisign_inputs(image.entry(sqisign_entry), signed_message);
    Simulation simulation(machine, std::move(image), settings);
    const RunResult done = simulation.run(simulation.image().entry(sqisign_entry), inputs);
    simulation.finish();
    const bool is_valid = sqisign_accepts(done.outputs);

    Report report;
    report.json = setting_json(machine, settings);
    report.json["security_level"] = level.name;
    report.json["valid"] = is_valid;
    report.json["cycles"]["total"] = done.cycles;
    report.text = run_heading(fmt::format("SQIsign-{} verification", level.name), machine, settings,
                              done.cycles);
    add_costs(report, simulation, done, stopwatch);
    report.text += fmt::format("\nvalid = {}\n", is_valid);
    if (!is_valid) report.failure = "the signature is not valid";
    return report;
  }

  std::string file_;
  std::string pk_;
  std::string sm_;
};

}  // namespace

std::unique_ptr<Command> make_sqisign() { return std::make_unique<Sqisign>(); }

}  // namespace isovp::cli
