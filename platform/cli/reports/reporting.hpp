#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "platform/cli/command.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp::cli {

/// 1,234,567.
std::string grouped(std::uint64_t number);
/// Such as "1 cycle" and "1,234 cycles".
std::string grouped(std::uint64_t count, std::string_view noun);
/// Grouped if it is whole, as in 1,234 and 73.5.
std::string figure_text(double amount);
/// 0.125 is "+12.5%".
std::string change_text(double fraction);

using Row = std::vector<std::string>;
using Table = std::vector<Row>;

/// Columns as wide as their content. The first `left_columns` align left, the others right.
std::string table_text(const Table& rows, std::size_t left_columns = 1);

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// The keys design, prime, level and clock_mhz.
Json setting_json(const Machine& machine, const SimulationOptions& options);
/// Such as "falu with p751 at 155.8 MHz, level cycle".
std::string setting_text(const Machine& machine, const SimulationOptions& options);
/// The line that heads one run: its title, setting, cycles and time.
std::string run_heading(const std::string& title, const Machine& machine,
                        const SimulationOptions& options, Cycle cycles);

/// On a board, says what could not be checked there. On other levels it adds nothing.
void add_board_limits(Report& report, const SimulationOptions& options);

/// Adds what some work cost: operations, transfers, memory, the host's share and time.
void add_costs(Report& report, const Design& design, const SimulationOptions& options,
               const Footprint& used, const RunResult& sum, const Stopwatch& stopwatch);

/// The same for one run of a simulation.
void add_costs(Report& report, const Simulation& simulation, const RunResult& run,
               const Stopwatch& stopwatch);

inline void fail_on_exit_code(Report& report, const std::string& path, int exit_code) {
  if (exit_code != 0) report.failure = path + " exits with " + std::to_string(exit_code);
}

/// The label, the cycles, and the milliseconds that they take.
Row time_row(const std::string& label, Cycle cycles, const Design& design);

}  // namespace isovp::cli
