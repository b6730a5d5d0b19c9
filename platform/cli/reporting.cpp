#include "platform/cli/reporting.hpp"

#include <fmt/format.h>

namespace isovp::cli {

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string table_text(const std::vector<std::vector<std::string>>& rows,
                       std::size_t left_columns) {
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
          {"prime", machine.prime_name},
          {"level", name_of(options.level)},
          {"clock_mhz", machine.design.clock_mhz}};
}

std::string setting_text(const Machine& machine, const SimulationOptions& options) {
  return fmt::format("{} with {} at {} MHz, level {}", machine.design.name, machine.prime_name,
                     machine.design.clock_mhz, name_of(options.level));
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

void add_costs(Report& report, const Simulation& simulation,
               const std::vector<const RunResult*>& runs, const Stopwatch& stopwatch) {
  OperationCounts operations;
  std::uint64_t transfer_bytes = 0;
  Cycle transfer_cycles = 0;
  for (const RunResult* run : runs) {
    operations += run->operations;
    transfer_bytes += run->transfer_bytes;
    transfer_cycles += run->transfer_cycles;
  }
  const Image& image = simulation.image();
  if (simulation.options().level == Level::board) {
    report.json.update({{"ops", {{"checked", 0}}},
                        {"transfers", {{"bytes", transfer_bytes}}},
                        {"rom_words", image.words.size()},
                        {"ram_words", image.ram_words()},
                        {"wall_s", stopwatch.seconds()}});
    return add_board_limits(report, simulation.options());
  }
  std::vector<std::string> counts;
  for (const OpKind kind :
       {OpKind::mul, OpKind::add, OpKind::sub, OpKind::convert, OpKind::select}) {
    report.json["ops"][std::string(name_of(kind))] = operations[kind];
    counts.push_back(fmt::format("{} {}", grouped(operations[kind]), name_of(kind)));
  }
  const Design& design = simulation.machine().design;
  report.json["ops"]["checked"] = operations.checked;
  report.json["transfers"] = {{"bytes", transfer_bytes}, {"cycles", transfer_cycles}};
  report.json["rom_words"] = image.words.size();
  report.json["ram_words"] = image.ram_words();
  report.json["wall_s"] = stopwatch.seconds();
  report.text += table_text(
      {{"operations", fmt::to_string(fmt::join(counts, ", "))},
       {"checked", simulation.options().check
                       ? grouped(operations.checked) + " field operations agree with GMP"
                       : "none (--no-check)"},
       {"memory", fmt::format("{} of {} ROM words, {} of {} RAM words", grouped(image.words.size()),
                              grouped(design.rom_words), image.ram_words(), design.ram_words)},
       {"transfers", fmt::format("{} bytes in {} further cycles", grouped(transfer_bytes),
                                 grouped(transfer_cycles))},
       {"simulated in", fmt::format("{:.2f} s", stopwatch.seconds())}},
      2);
}

double milliseconds(Cycle cycles, const Design& design) {
  return static_cast<double>(cycles) / design.clock_mhz / 1000;
}

}  // namespace isovp::cli
