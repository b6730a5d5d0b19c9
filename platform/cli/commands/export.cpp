#include <fmt/format.h>

#include "models/rtl/support.hpp"
#include "models/support/error.hpp"
#include "platform/cli/options/workload_options.hpp"
#include "platform/cli/reports/reporting.hpp"
#include "platform/fpga/exported_design.hpp"

namespace isovp::cli {
namespace {

class Export final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("folder", "DIR", directory_, "Where the files go", Arguments::Need::required);
    chosen_.declare(arguments, "--workload,--program");
  }

  [[nodiscard]] Level usual_level() const override { return Level::tlm; }

  Report run(const SharedOptions& options) override {
    const auto workload = chosen_.choose(options).work;
    const auto [machine, image] = workload->load(options.setup());
    require_rtl_support(machine, RtlUnits::any);
    const BoardClock clock(machine.design.clock_mhz, options.baud());
    ExportedDesign design(machine, image, options.rtl_directory(), clock);

    BusScript script(image);
    Simulation simulation(machine, image, model_options(options));
    simulation.watch_bus([&](const BusTransfer& transfer) { script.on_transfer(transfer); });
    const Cycle cycles = workload->run(simulation).total.cycles;
    design.add_testbench(script);
    design.write(directory_);

    Report report;
    report.json = {{"design", machine.design.name}, {"prime", machine.prime.name},
                   {"directory", directory_},       {"rom_words", image.words.size()},
                   {"cycles", {{"total", cycles}}}, {"board_mhz", clock.mhz()},
                   {"baud", options.baud()},        {"level", name_of(simulation.options().level)}};
    for (const RtlFile& file : design.files()) report.json["files"].push_back(file.name);
    report.text =
        fmt::format("{} with {}: {} files in {}; README.md has the commands\n\n",
                    machine.design.name, machine.prime.name, design.files().size(), directory_);
    report.text += table_text(
        {{"ROM", fmt::format("{} of {} words", grouped(image.words.size()),
                             grouped(machine.design.rom_words))},
         {"testbench", fmt::format("{}, {}",
                                   chosen_.is_file() ? image.entry(workload->steps()[0]).name
                                                     : "the workload " + chosen_.name(),
                                   grouped(cycles, "cycle"))},
         {"board", fmt::format("VC709 at {:.1f} MHz and {} baud; not tried in Vivado or on a board",
                               clock.mhz(), grouped(options.baud()))}},
        2);
    return report;
  }

  /// A checked run gives the testbench its expected values. --rtl names the sources to export, so
  /// here it is allowed at every level.
  [[nodiscard]] SimulationOptions model_options(const SharedOptions& options) const {
    SimulationOptions settings = options.simulation(usual_level());
    if (settings.level == Level::board) {
      throw InputError("export takes its expected values from a model, not from --level board");
    }
    if (!runs_rtl(settings.level)) settings.rtl.directory.clear();
    return settings;
  }

  std::string directory_;
  WorkloadOptions chosen_{WorkloadOptions::Use::test};
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<Export>(); }

}  // namespace isovp::cli
