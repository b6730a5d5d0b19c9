#include "platform/cli/reports/reporting.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace isovp::cli {
namespace {

double milliseconds(Cycle cycles, const Design& design) {
  return static_cast<double>(cycles) / design.clock_mhz / 1000;
}

}  // namespace

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string grouped(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string figure_text(double amount) {
  return amount == std::floor(amount) ? grouped(static_cast<std::uint64_t>(amount))
                                      : fmt::format("{}", amount);
}

std::string change_text(double fraction) { return fmt::format("{:+.1f}%", 100 * fraction); }

std::string table_text(const Table& rows, std::size_t left_columns) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += i < left_columns ? fmt::format("{:<{}}   ", row[i], widths[i])
                               : fmt::format("{:>{}}   ", row[i], widths[i]);
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

Json setting_json(const Machine& machine, const SimulationOptions& options) {
  return {{"design", machine.design.name},
          {"prime", machine.prime.name},
          {"level", name_of(options.level)},
          {"clock_mhz", machine.design.clock_mhz}};
}

std::string setting_text(const Machine& machine, const SimulationOptions& options) {
  return fmt::format("{} with {} at {} MHz, level {}", machine.design.name, machine.prime.name,
                     machine.design.clock_mhz, name_of(options.level));
}

std::string run_heading(const std::string& title, const Machine& machine,
                        const SimulationOptions& options, Cycle cycles) {
  return fmt::format("{} on {}: {}, {:.3f} us\n\n", title, setting_text(machine, options),
                     grouped(cycles, "cycle"), 1000 * milliseconds(cycles, machine.design));
}

void add_board_limits(Report& report, const SimulationOptions& options) {
  if (options.level != Level::board) return;
  report.json["unchecked"] = {"operations", "hazards", "assertions"};
  report.text +=
      "A board gives only results, faults and cycle counts.\n"
      "Checked: its parameters, each frame's CRC, its FAULT register, and the results that this\n"
      "command compares (kem: the two sides' secrets; kat and vectors: the file's answers).\n"
      "Not checked: single operations against GMP, pipeline hazards, and `assert`.\n";
}

void add_costs(Report& report, const Design& design, const SimulationOptions& options,
               const Footprint& used, const RunResult& sum, const Stopwatch& stopwatch) {
  if (options.level == Level::board) {
    report.json.update({{"ops", {{"checked", 0}}},
                        {"transfers", {{"bytes", sum.transfer_bytes}}},
                        {"rom_words", used.rom_words},
                        {"ram_words", used.ram_words},
                        {"wall_s", stopwatch.seconds()}});
    return add_board_limits(report, options);
  }
  const OperationCounts& operations = sum.operations;
  std::vector<std::string> counts;
  for (const OpKind kind :
       {OpKind::mul, OpKind::add, OpKind::sub, OpKind::invert, OpKind::convert, OpKind::select}) {
    report.json["ops"][std::string(name_of(kind))] = operations[kind];
    if (kind == OpKind::invert && operations[kind] == 0) continue;
    counts.push_back(fmt::format("{} {}", grouped(operations[kind]), name_of(kind)));
  }
  report.json["ops"]["checked"] = operations.checked;
  report.json["transfers"] = {{"bytes", sum.transfer_bytes}, {"cycles", sum.transfer_cycles}};
  report.json["rom_words"] = used.rom_words;
  report.json["ram_words"] = used.ram_words;

  Table rows = {{"operations", fmt::to_string(fmt::join(counts, ", "))},
                {"checked", options.check ? grouped(operations.checked, "field operation") +
                                                (operations.checked == 1 ? " agrees with GMP"
                                                                         : " agree with GMP")
                                          : "none (--no-check)"}};
  if (used.rom_words != 0) {
    rows.push_back(
        {"memory", fmt::format("{} of {} ROM words, {} of {} RAM words", grouped(used.rom_words),
                               grouped(design.rom_words), used.ram_words, design.ram_words)});
  }
  if (sum.transfer_bytes != 0) {
    rows.push_back(
        {"transfers", fmt::format("{} in {}", grouped(sum.transfer_bytes, "byte"),
                                  sum.host ? grouped(sum.transfer_cycles) + " of the cycles"
                                           : grouped(sum.transfer_cycles, "further cycle"))});
  }
  if (sum.host) {
    report.json["host"] = {{"instructions", sum.host->instructions}, {"cycles", sum.host->cycles}};
    std::string text = grouped(sum.host->instructions, "instruction");
    if (used.rom_words != 0) {
      text += fmt::format(
          "; the accelerator waits for it in {} ({:.1f}%)", grouped(sum.host->cycles, "cycle"),
          100 * static_cast<double>(sum.host->cycles) / static_cast<double>(sum.cycles));
    }
    rows.push_back({"host", text});
  }
  for (const auto& [path, count] : sum.peaks) {
    report.json[Json::json_pointer("/" + path)] = count;
    std::string label = path;
    std::ranges::replace_if(label, [](char c) { return c == '/' || c == '_'; }, ' ');
    rows.push_back({label, grouped(count)});
  }
  report.json["wall_s"] = stopwatch.seconds();
  rows.push_back({"simulated in", fmt::format("{:.2f} s", stopwatch.seconds())});
  report.text += table_text(rows, 2);
}

void add_costs(Report& report, const Simulation& simulation, const RunResult& run,
               const Stopwatch& stopwatch) {
  add_costs(report, simulation.machine().design, simulation.options(),
            footprint_of(simulation.image()), run, stopwatch);
}

Row time_row(const std::string& label, Cycle cycles, const Design& design) {
  return {label, grouped(cycles), fmt::format("{:.3f}", milliseconds(cycles, design))};
}

}  // namespace isovp::cli
