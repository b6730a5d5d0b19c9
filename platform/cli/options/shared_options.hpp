#pragma once

#include <string>
#include <vector>

#include "platform/cli/options/arguments.hpp"
#include "platform/workloads/workload.hpp"

namespace isovp::cli {

/// The options that every command takes.
class SharedOptions {
 public:
  MachineChoice machine;
  bool json = false;

  /// `words` is the command line, which messages quote.
  explicit SharedOptions(std::vector<std::string> words) : words_(std::move(words)) {}

  /// The help gives `usual_level` and `usual_design` as the defaults.
  void declare(Arguments& arguments, Level usual_level, const std::string& usual_design);

  /// Once the command line is parsed. Throws InputError.
  void read_prime() {
    if (!prime_.empty()) machine.prime = parse_prime(prime_);
  }

  [[nodiscard]] Setup setup() const { return {machine, firmware_}; }
  [[nodiscard]] SimulationOptions simulation(Level otherwise = Level::cycle) const;
  /// As given, or else the design's.
  [[nodiscard]] std::string firmware() const { return setup().firmware_name(); }
  /// What the ROM holds for a host's program. One on the bus loads the ROM itself, if at all, so
  /// there the design's own firmware is only what the monitors expect, and need not compile.
  [[nodiscard]] StoredImage rom_for_host() const;
  /// Empty for the design's.
  [[nodiscard]] const std::string& given_firmware() const { return firmware_; }
  /// Whether --firmware gives a file, and not the name of a built-in one.
  [[nodiscard]] bool names_firmware_file() const;
  /// For a command that takes a copy of its own microcode as an argument. Throws InputError.
  void refuse_firmware_file(std::string_view command) const;
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
  /// Empty for the built-in sources.
  [[nodiscard]] const std::string& rtl_directory() const { return simulation_.rtl.directory; }
  [[nodiscard]] std::uint64_t baud() const { return simulation_.board.baud; }
  /// For a shell: isovp with `words`, and the shared options that were given, less the traces.
  [[nodiscard]] std::string command_for(std::vector<std::string> words) const;

 private:
  std::vector<std::string> words_;
  SimulationOptions simulation_;
  std::string prime_;
  std::string level_;
  std::string power_up_;
  std::string compare_;
  std::string gdb_port_;
  std::vector<std::string> traces_;
  std::string trace_window_;
  std::string firmware_;
  bool no_check_ = false;
};

}  // namespace isovp::cli
