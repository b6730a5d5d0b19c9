#include <fmt/format.h>

#include "models/rtl/support.hpp"
#include "models/support/error.hpp"
#include "platform/cli/options/workload_options.hpp"
#include "platform/cli/reports/reporting.hpp"
#include "platform/fpga/exported_design.hpp"
#include "platform/systems/rocc_simulation.hpp"

namespace isovp::cli {
namespace {

class Export final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("folder", "DIR", directory_, "Where the files go", Arguments::Need::required);
    arguments.text("--board", "NAME", board_, "vc709, ulx3s-85f, or a board's folder");
    chosen_.declare(arguments, "--workload,--program");
  }

  [[nodiscard]] Level usual_level() const override { return Level::tlm; }

  Report run(const SharedOptions& options) override {
    if (load_design(options.machine).system().kind == SystemKind::lone_multiplier)
      return export_multiplier(options);
    const auto workload = chosen_.choose(options).work;
    const auto [machine, image] = workload->load(options.setup());
    require_rtl_support(machine, RtlUnits::any);
    const BoardDescription board = load_board(board_);
    const ClockSetting clock = board_clock(board, machine.design, options.baud());
    ExportedDesign design(machine, image, options.rtl_directory(), board, clock);

    BusScript script(image);
    const SimulationOptions settings = model_options(options);
    const Cycle cycles = record(*workload, {machine, image}, settings, script);
    design.add_testbench(script);
    design.write(directory_);

    Report report = report_of(machine, design, cycles);
    report.json.update({{"rom_words", image.words.size()},
                        {"board", board_},
                        {"board_mhz", clock.mhz},
                        {"baud", options.baud()},
                        {"level", name_of(settings.level)}});
    report.text += table_text(
        {{"ROM", fmt::format("{} of {} words", grouped(image.words.size()),
                             grouped(machine.design.rom_words))},
         {"testbench", fmt::format("{}, {}",
                                   chosen_.is_file() ? image.entry(workload->steps()[0]).name
                                                     : "the workload " + chosen_.name(),
                                   grouped(cycles, "cycle"))},
         {"board", fmt::format("{} at {:.1f} MHz and {} baud; not tried {}on a board", board.title,
                               clock.mhz, grouped(options.baud()),
                               board.family == FpgaFamily::xc7 ? "in Vivado or " : "")}},
        2);
    return report;
  }

  static Cycle record(Workload& workload, const StoredImage& rom, const SimulationOptions& settings,
                      BusScript& script) {
    if (!workload.runs_on_host(rom.machine.design)) {
      Simulation simulation(rom.machine, rom.image, workload.adjusted(settings));
      simulation.watch_bus(std::bind_front(&BusScript::on_transfer, &script));
      return workload.run(simulation).total.cycles;
    }
    // The testbench needs the RoCC pins.
    require_hosted_options(rom.machine.design, {.level = Level::rtl});
    const auto watch = [&](RoccSimulation& simulation) {
      simulation.watch_tasks(std::bind_front(&BusScript::on_task, &script));
    };
    Cycle cycles = 0;
    for (const auto& [step, spent] : workload.run_on_host(rom, workload.steps(), settings, watch))
      cycles += spent;
    return cycles;
  }

  [[nodiscard]] Report export_multiplier(const SharedOptions& options) const {
    if (chosen_.is_given())
      throw InputError("a lone multiplier runs no workload; its testbench is a chain of products");
    const Machine machine = load_system(options.machine);
    const MultiplierScript script(machine);
    const ExportedDesign design(machine, options.rtl_directory(), script);
    design.write(directory_);
    Report report = report_of(machine, design, script.cycles);
    report.text +=
        table_text({{"testbench", fmt::format("{} products, {}", MultiplierScript::products,
                                              grouped(script.cycles, "cycle"))}},
                   2);
    return report;
  }

  [[nodiscard]] Report report_of(const Machine& machine, const ExportedDesign& design,
                                 Cycle cycles) const {
    Report report;
    report.json = {{"design", machine.design.name},
                   {"prime", machine.prime.name},
                   {"directory", directory_},
                   {"cycles", {{"total", cycles}}}};
    for (const RtlFile& file : design.files()) report.json["files"].push_back(file.name);
    report.text =
        fmt::format("{} with {}: {} files in {}; README.md has the commands\n\n",
                    machine.design.name, machine.prime.name, design.files().size(), directory_);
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
  std::string board_ = "vc709";
  WorkloadOptions chosen_{WorkloadOptions::Use::test};
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<Export>(); }

}  // namespace isovp::cli
