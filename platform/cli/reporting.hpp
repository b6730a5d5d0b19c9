#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "platform/cli/command.hpp"
#include "platform/simulation/workloads/kem_engine.hpp"

namespace isovp::cli {

/// 1,234,567.
std::string grouped(std::uint64_t number);

/// Columns as wide as their content. The first `left_columns` align left, the others right.
std::string table_text(const std::vector<std::vector<std::string>>& rows,
                       std::size_t left_columns = 1);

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

/// On a board, says what could not be checked there. On other levels it adds nothing.
void add_board_limits(Report& report, const SimulationOptions& options);

/// Adds what some runs of one simulation cost: operations, transfers, memory and time.
void add_costs(Report& report, const Simulation& simulation,
               const std::vector<const RunResult*>& runs, const Stopwatch& stopwatch);

/// The same for the steps of an exchange, with the host's share and the engine's own figures.
void add_costs(Report& report, const KemEngine& engine, const Exchange& exchange,
               const Stopwatch& stopwatch);

/// The same for work that is already summed.
void add_summed_costs(Report& report, const Design& design, const SimulationOptions& options,
                      const Footprint& used, const KemStep& sum, const Stopwatch& stopwatch);

double milliseconds(Cycle cycles, const Design& design);

}  // namespace isovp::cli
