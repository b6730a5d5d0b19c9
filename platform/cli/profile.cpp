#include <fmt/core.h>

#include "platform/analysis/profiler.hpp"
#include "platform/cli/reporting.hpp"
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

  Workload workload_;
  std::uint64_t top_ = 12;
};

}  // namespace

std::unique_ptr<Command> make_profile() { return std::make_unique<ProfileCommand>(); }

}  // namespace isovp::cli
