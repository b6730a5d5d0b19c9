#include "platform/cli/reports/profile_report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "platform/cli/reports/reporting.hpp"

namespace isovp::cli {
namespace {

/// Adds each part of a profile to a report: all of it as JSON, and its top as a table.
class ProfileReport {
 public:
  ProfileReport(Report& report, const Profile& profile, std::uint64_t top)
      : report_(report), profile_(profile), top_(top) {}

  void add_all() {
    add_routines();
    add_rom_routines();
    add_lines();
    add_jumps();
    add_uses();
    add_idle();
  }

  void add_host(const HostProfiler& host, Cycle idle) {
    const FunctionCost& total = host.total();
    Json& json = report_.json["host"] = {
        {"instructions", total.instructions}, {"cycles", idle}, {"stall_cycles", total.stalled}};
    Table rows = {{"host function", "cycles", "share", "instructions", "stalled"}};
    for (const FunctionCost& cost : host.functions()) {
      json["functions"].push_back(function_json(cost));
      rows.push_back({cost.name, grouped(cost.cycles), share(cost.cycles, total.cycles),
                      grouped(cost.instructions), grouped(cost.stalled)});
    }
    add_ranking(rows);
  }

  void add_coprocessor_host(const HostProfiler& host) {
    const FunctionCost& total = host.total();
    Json& json = report_.json["host"] = {{"instructions", total.instructions},
                                         {"cycles", total.awaited},
                                         {"stall_cycles", total.stalled}};
    Table rows = {{"host function", "accelerator waits", "instructions", "cycles", "stalled"}};
    for (const FunctionCost& cost : host.functions()) {
      json["functions"].emplace_back(function_json(cost))["awaited"] = cost.awaited;
      rows.push_back({cost.name, grouped(cost.awaited), grouped(cost.instructions),
                      grouped(cost.cycles), grouped(cost.stalled)});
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
  static Json function_json(const FunctionCost& cost) {
    return {{"name", cost.name},
            {"instructions", cost.instructions},
            {"cycles", cost.cycles},
            {"stalled", cost.stalled}};
  }

  void add_routines() {
    Table rows = {{"routine", "cycles", "share", "idle", "mul", "add/sub"}};
    for (const RoutineCost& routine : profile_.routines) {
      report_.json["routines"].push_back(with_cost({{"name", routine.name}}, routine.own));
      rows.push_back(cost_row(routine.name, routine.own));
    }
    add_ranking(rows);
  }

  void add_rom_routines() {
    Table rows = {{"entry, kernel or loop", "cycles", "share", "runs", "with callees"}};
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
    Table rows = {{"line", "", "cycles", "share", "idle", "mul", "add/sub"}};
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

  void add_jumps() {
    // An unrolled or inlined line has many copies of its jumps, which the table adds up.
    std::vector<JumpCount> by_line;
    for (const JumpCount& jump : profile_.jumps) {
      report_.json["jumps"].push_back({{"file", jump.file},
                                       {"line", jump.line},
                                       {"text", jump.text},
                                       {"rom_address", jump.pc},
                                       {"runs", jump.runs},
                                       {"taken", jump.taken}});
      const auto same = std::ranges::find_if(by_line, [&](const JumpCount& other) {
        return other.file == jump.file && other.line == jump.line;
      });
      if (same == by_line.end()) {
        by_line.push_back(jump);
      } else {
        same->runs += jump.runs;
        same->taken += jump.taken;
      }
    }
    std::ranges::stable_sort(by_line, std::greater{}, &JumpCount::runs);
    Table rows = {{"conditional jumps", "", "runs", "taken"}};
    for (const JumpCount& jump : by_line) {
      rows.push_back({fmt::format("{}:{}", jump.file, jump.line), shortened(jump.text),
                      grouped(jump.runs), grouped(jump.taken)});
    }
    if (!profile_.jumps.empty()) add_ranking(rows, 2);
  }

  void add_uses() {
    Table rows = {{"unit or port", "operations", "busy"}};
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
    Table rows = {{"idle", "cycles", "share"}};
    for (std::size_t reason = 0; reason < idle_reasons.size(); ++reason) {
      const Cycle cycles = profile_.idle[reason];
      report_.json["idle"][std::string(idle_reasons[reason].key)] = cycles;
      if (cycles != 0)
        rows.push_back({std::string(idle_reasons[reason].meaning), grouped(cycles), share(cycles)});
    }
    rows.push_back({"total", grouped(idle), share(idle)});
    report_.text += "\n" + table_text(rows);
  }

  void add_ranking(Table& rows, std::size_t left_columns = 1) {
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
  static std::string share(Cycle cycles, Cycle total) {
    return fmt::format("{:.1f}%", 100 * static_cast<double>(cycles) / static_cast<double>(total));
  }
  [[nodiscard]] std::string share(Cycle cycles) const {
    return share(cycles, profile_.total.cycles);
  }

  Report& report_;
  const Profile& profile_;
  std::uint64_t top_;
};

}  // namespace

void add_profile(Report& report, const Profile& profile, std::uint64_t top) {
  ProfileReport(report, profile, top).add_all();
}

void add_coprocessor_profile(Report& report, const Profile& profile, const HostProfiler& host,
                             std::uint64_t top) {
  ProfileReport parts(report, profile, top);
  parts.add_coprocessor_host(host);
  if (profile.total.cycles != 0) parts.add_all();
}

void add_host_profile(Report& report, const Profile& profile, const HostProfiler& host, Cycle idle,
                      std::uint64_t top) {
  ProfileReport parts(report, profile, top);
  parts.add_host(host, idle);
  if (profile.total.cycles == 0) return;
  report.text +=
      fmt::format("\nThe accelerator runs for {}:\n", grouped(profile.total.cycles, "cycle"));
  parts.add_all();
}

}  // namespace isovp::cli
