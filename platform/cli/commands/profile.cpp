#include <fmt/format.h>

#include "models/support/error.hpp"
#include "platform/cli/options/workload_options.hpp"
#include "platform/cli/reports/profile_report.hpp"
#include "platform/cli/reports/reporting.hpp"
#include "platform/systems/host_program.hpp"
#include "platform/systems/rocc_simulation.hpp"

namespace isovp::cli {
namespace {

class ProfileCommand final : public Command {
  void declare(Arguments& arguments) override {
    chosen_.declare(arguments);
    arguments.number("--top", top_, "Rows in each ranking; JSON has all [12]");
  }

  Report run(const SharedOptions& options) override {
    const auto workload = chosen_.choose(options).work;
    const Design design = load_design(workload->completed(options.machine));
    if (chosen_.is_file() && is_host_program(chosen_.name())) return profile_elf(options);
    if (workload->runs_on_host(design)) return run_with_host(*workload, options);

    const auto [machine, image] = workload->load(options.setup());
    const std::vector<const Entry*> entries = chosen_.entries(*workload, image, machine);
    Profiler profiler(machine, image);
    Simulation simulation(machine, image, workload->adjusted(options.simulation()));
    simulation.attach(profiler);

    Report report;
    report.json = setting_json(machine, simulation.options());
    Cycle total = 0;
    PortData inputs;
    for (const Entry* entry : entries) {
      inputs = workload->inputs(machine, *entry);
      const Cycle cycles = simulation.run(*entry, inputs).cycles;
      if (!chosen_.is_file()) report.json["cycles"][entry->name] = cycles;
      total += cycles;
    }
    simulation.finish();
    add_heading(report,
                chosen_.title(*workload, entries.size() == 1 ? entries[0]->name : "", options),
                setting_text(machine, simulation.options()), total);
    chosen_.add_drawn_inputs(report, *entries.back(), inputs, machine.representation);
    add_profile(report, profiler.profile(), top_);
    return report;
  }

  Report run_with_host(Workload& workload, const SharedOptions& options) {
    const StoredImage rom = workload.load(options.setup());
    const SimulationOptions settings = options.simulation();
    Profiler profiler(rom.machine, rom.image);
    HostProfiler host;
    const auto watch = [&](RoccSimulation& simulation) {
      simulation.attach(profiler);
      simulation.watch_host([&](const HostStep& step) { host.add(step); });
    };

    Report report;
    report.json = setting_json(rom.machine, settings);
    const std::vector<std::string> steps = chosen_.steps(workload);
    for (const auto& [step, cycles] : workload.run_on_host(rom, steps, settings, watch))
      report.json["cycles"][step] = cycles;
    add_heading(report, chosen_.title(workload, steps.size() == 1 ? steps[0] : "", options),
                setting_text(rom.machine, settings), host.total().cycles);
    add_coprocessor_profile(report, profiler.profile(), host, top_);
    return report;
  }

  Report profile_elf(const SharedOptions& options) {
    if (chosen_.has_inputs())
      throw InputError("--entry, --in and --inputs are for microcode, not for an ELF file");
    const StoredImage rom = options.rom_for_host();
    const SimulationOptions settings = options.simulation();
    std::optional<Profiler> profiler;
    if (rom.machine.design.system().runs_microcode) profiler.emplace(rom.machine, rom.image);
    HostProfiler host;
    const HostedRun run = run_host_program(
        chosen_.name(), rom, settings,
        {profiler ? &*profiler : nullptr, [&](const HostStep& step) { host.add(step); }});

    Report report;
    report.json = setting_json(rom.machine, settings);
    add_heading(report, chosen_.name(), setting_text(rom.machine, settings), host.total().cycles);
    const Profile profile = profiler ? profiler->profile() : Profile{};
    if (rom.machine.design.system().host_calls_routines) {
      add_coprocessor_profile(report, profile, host, top_);
    } else {
      add_host_profile(report, profile, host, run.host->cycles, top_);
    }
    fail_on_exit_code(report, chosen_.name(), run.exit_code);
    return report;
  }

  static void add_heading(Report& report, const std::string& title, const std::string& setting,
                          Cycle total) {
    report.json["cycles"]["total"] = total;
    report.text = fmt::format("{} on {}: {}\n", title, setting, grouped(total, "cycle"));
  }

  WorkloadOptions chosen_{WorkloadOptions::Use::study};
  std::uint64_t top_ = 12;
};

}  // namespace

std::unique_ptr<Command> make_profile() { return std::make_unique<ProfileCommand>(); }

}  // namespace isovp::cli
