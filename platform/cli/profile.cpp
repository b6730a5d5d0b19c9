#include <fmt/core.h>

#include "models/isa/files.hpp"
#include "models/types/error.hpp"
#include "platform/analysis/host_profiler.hpp"
#include "platform/analysis/profiler.hpp"
#include "platform/cli/reporting.hpp"
#include "platform/cli/run_host.hpp"
#include "platform/cli/workload.hpp"

namespace isovp::cli {
namespace {

using Row = std::vector<std::string>;

/// Adds each part of a profile to a report: all of it as JSON, and its top as a table.
class ProfileReport {
 public:
  ProfileReport(Report& report, const Profile& profile, std::uint64_t top)
      : report_(report), profile_(profile), top_(top) {}

  void add_all() {
    add_routines();
    add_rom_routines();
    add_lines();
    add_uses();
    add_idle();
  }

  void add_host(const HostProfiler& host) {
    const auto row_of = [](const FunctionCost& cost) {
      return Row{cost.name, grouped(cost.awaited), grouped(cost.instructions), grouped(cost.cycles),
                 grouped(cost.stalled)};
    };
    const FunctionCost& total = host.total();
    Json& json = report_.json["host"] = {{"instructions", total.instructions},
                                         {"cycles", total.awaited},
                                         {"stall_cycles", total.stalled}};
    std::vector<Row> rows = {
        {"host function", "accelerator waits", "instructions", "cycles", "stalled"}};
    for (const FunctionCost& cost : host.functions()) {
      json["functions"].push_back({{"name", cost.name},
                                   {"instructions", cost.instructions},
                                   {"cycles", cost.cycles},
                                   {"stalled", cost.stalled},
                                   {"awaited", cost.awaited}});
      rows.push_back(row_of(cost));
    }
    report_.text +=
        "\n" +
        table_text({{"the accelerator", "cycles"},
                    {"runs ROM routines, as shared out below", grouped(profile_.total.cycles)},
                    {"decodes requests and moves data",
                     grouped(total.cycles - total.awaited - profile_.total.cycles)},
                    {"waits for the host", grouped(total.awaited)}});
    add_ranking(rows);
  }

 private:
  void add_routines() {
    std::vector<Row> rows = {{"routine", "cycles", "share", "idle", "mul", "add/sub"}};
    for (const RoutineCost& routine : profile_.routines) {
      report_.json["routines"].push_back(with_cost({{"name", routine.name}}, routine.own));
      rows.push_back(cost_row(routine.name, routine.own));
    }
    add_ranking(rows);
  }

  void add_rom_routines() {
    std::vector<Row> rows = {{"entry, kernel or loop", "cycles", "share", "runs", "with callees"}};
    for (const RoutineCost& routine : profile_.rom_routines) {
      report_.json["kernels"].push_back(with_cost(
          {{"name", routine.name}, {"runs", routine.runs}, {"with_callees", routine.with_callees}},
          routine.own));
      rows.push_back({routine.name, grouped(routine.own.cycles), share(routine.own.cycles),
                      grouped(routine.runs), grouped(routine.with_callees)});
    }
    if (profile_.rom_routines.size() > 1) add_ranking(rows);
  }

  void add_lines() {
    std::vector<Row> rows = {{"line", "", "cycles", "share", "idle", "mul", "add/sub"}};
    for (const LineCost& line : profile_.lines) {
      report_.json["lines"].push_back(with_cost({{"file", line.file},
                                                 {"line", line.line},
                                                 {"routine", line.routine},
                                                 {"text", line.text}},
                                                line.own));
      Row& row = rows.emplace_back(cost_row(shortened(line.text), line.own));
      row.insert(row.begin(), fmt::format("{}:{}", line.file, line.line));
    }
    add_ranking(rows, 2);
  }

  void add_uses() {
    std::vector<Row> rows = {{"unit or port", "operations", "busy"}};
    const auto add = [&](const char* key, const Use& use, const char* suffix) {
      report_.json[key][use.name] = {
          {"operations", use.operations}, {"busy_cycles", use.busy}, {"use", fraction(use.busy)}};
      rows.push_back({use.name + suffix, grouped(use.operations), share(use.busy)});
    };
    for (const Use& unit : profile_.units) add("units", unit, "");
    for (const Use& port : profile_.ports) add("ports", port, " port");
    report_.text += "\n" + table_text(rows);
  }

  void add_idle() {
    const Cycle idle = profile_.total.idle;
    report_.json["idle"]["total"] = idle;
    std::vector<Row> rows = {{"idle", "cycles", "share"}};
    for (std::size_t reason = 0; reason < idle_reasons.size(); ++reason) {
      const Cycle cycles = profile_.idle[reason];
      report_.json["idle"][std::string(idle_reasons[reason].key)] = cycles;
      if (cycles != 0)
        rows.push_back({std::string(idle_reasons[reason].meaning), grouped(cycles), share(cycles)});
    }
    rows.push_back({"total", grouped(idle), share(idle)});
    report_.text += "\n" + table_text(rows);
  }

  void add_ranking(std::vector<Row>& rows, std::size_t left_columns = 1) {
    const std::size_t left_out = rows.size() - 1 - std::min<std::uint64_t>(rows.size() - 1, top_);
    rows.resize(rows.size() - left_out);
    report_.text += "\n" + table_text(rows, left_columns);
    if (left_out != 0) report_.text += fmt::format("and {} more\n", left_out);
  }

  static Json with_cost(Json json, const Cost& cost) {
    json.update({{"cycles", cost.cycles},
                 {"idle", cost.idle},
                 {"mul", cost.products},
                 {"add_sub", cost.sums}});
    return json;
  }

  [[nodiscard]] Row cost_row(const std::string& name, const Cost& cost) const {
    return {name,
            grouped(cost.cycles),
            share(cost.cycles),
            grouped(cost.idle),
            grouped(cost.products),
            grouped(cost.sums)};
  }

  /// Without its comment, which alone can hold characters of several bytes.
  static std::string shortened(const std::string& line) {
    constexpr std::size_t width = 40;
    std::string code = line.substr(0, line.find('#'));
    code.erase(code.find_last_not_of(" \t") + 1);
    return code.size() <= width ? code : code.substr(0, width - 3) + "...";
  }

  [[nodiscard]] double fraction(Cycle cycles) const {
    return static_cast<double>(cycles) / static_cast<double>(profile_.total.cycles);
  }
  [[nodiscard]] std::string share(Cycle cycles) const {
    return fmt::format("{:.1f}%", 100 * fraction(cycles));
  }

  Report& report_;
  const Profile& profile_;
  std::uint64_t top_;
};

class ProfileCommand final : public Command {
  void declare(Arguments& arguments) override {
    workload_.declare(arguments);
    arguments.number("--top", top_, "Rows in each ranking; JSON has all [12]");
  }

  Report run(const SharedOptions& options) override {
    const bool is_elf = !workload_.is_firmware() && is_host_program(workload_.file());
    const bool is_coprocessor = has_coprocessor(load_design(options.machine));
    if (is_elf && !is_coprocessor)
      throw InputError("profile takes an ELF file only on a design with host.link = rocc");
    if (is_coprocessor && (is_elf || workload_.is_firmware())) return run_with_host(options);
    const StoredImage program = workload_.load(options);
    const auto& [machine, image] = program;
    const std::vector<const Entry*> entries = workload_.entries(program);
    Profiler profiler(machine, image);
    Simulation simulation(machine, image, options.simulation());
    simulation.attach(profiler);

    Report report;
    report.json = setting_json(machine, simulation.options());
    Cycle total = 0;
    for (const Entry* entry : entries) {
      const Cycle cycles = workload_.run(simulation, *entry).cycles;
      if (workload_.is_firmware()) report.json["cycles"][entry->name] = cycles;
      total += cycles;
    }
    simulation.require_injection_done();
    simulation.close_traces();
    report.json["cycles"]["total"] = total;
    report.text = fmt::format("{} on {}: {} cycles\n", workload_.title(entries, options),
                              setting_text(machine, simulation.options()), grouped(total));
    const Profile profile = profiler.profile();
    ProfileReport(report, profile, top_).add_all();
    return report;
  }

  Report run_with_host(const SharedOptions& options) {
    const StoredImage rom = load_firmware(options.firmware(), options.machine);
    const SimulationOptions settings = options.simulation();
    Profiler profiler(rom.machine, rom.image);
    HostProfiler host;
    const auto watch = [&](RoccSimulation& simulation) {
      simulation.attach(profiler);
      simulation.watch_host([&](const HostStep& step) { host.add(step); });
    };

    Report report;
    report.json = setting_json(rom.machine, settings);
    std::string title = workload_.file();
    if (workload_.is_firmware()) {
      if (workload_.has_values())
        throw InputError("inputs need a FILE: the firmware runs on known-answer record 0");
      const std::vector<std::string> steps = workload_.steps();
      const auto engine = make_rocc_kem(rom, settings, watch);
      for (const std::string& step : steps)
        report.json["cycles"][step] = Workload::run_step(*engine, step).cycles;
      engine->finish();
      title = fmt::format("{}firmware {}", steps.size() == 1 ? steps.front() + " of " : "",
                          options.firmware());
    } else {
      if (workload_.has_inputs())
        throw InputError("--entry, --in and --inputs are for microcode, not for an ELF file");
      const auto simulation = make_rocc_simulation(rom, {title, read_file(title)}, settings);
      watch(*simulation);
      if (const int code = simulation->run().exit_code; code != 0)
        report.failure = fmt::format("{} ended with the exit code {}", title, code);
      simulation->finish();
    }
    report.json["cycles"]["total"] = host.total().cycles;
    report.text = fmt::format("{} on {}: {} cycles\n", title, setting_text(rom.machine, settings),
                              grouped(host.total().cycles));
    const Profile profile = profiler.profile();
    ProfileReport parts(report, profile, top_);
    parts.add_host(host);
    if (profile.total.cycles != 0) parts.add_all();
    return report;
  }

  Workload workload_;
  std::uint64_t top_ = 12;
};

}  // namespace

std::unique_ptr<Command> make_profile() { return std::make_unique<ProfileCommand>(); }

}  // namespace isovp::cli
