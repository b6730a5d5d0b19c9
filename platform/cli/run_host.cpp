#include "platform/cli/run_host.hpp"

#include <cstdio>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "models/isa/text.hpp"
#include "platform/cli/reporting.hpp"
#include "platform/simulation/hosts/host_program.hpp"
#include "platform/soc/elf_file.hpp"

namespace isovp::cli {
namespace {

constexpr std::size_t max_console_json_bytes = 1 << 20;

}  // namespace

bool is_host_program(const std::string& path) {
  if (lower_case(path).ends_with(".elf")) return true;
  // A look into a pipe would use up its first bytes.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return is_elf(start);
}

Report run_on_host(const std::string& path, const SharedOptions& options) {
  const Stopwatch stopwatch;
  SharedOptions with_host = options;
  // For --gdb, which asks for a host.
  with_host.machine.overrides.emplace_back("host.cpu=rv64imc");
  SimulationOptions settings = with_host.simulation();
  std::string console;
  bool mid_line = false;
  settings.host.console = [&](std::string_view text) {
    std::FILE* stream = options.json ? stderr : stdout;
    std::fwrite(text.data(), 1, text.size(), stream);
    mid_line = !text.ends_with('\n');
    if (!mid_line) std::fflush(stream);
    if (console.size() < max_console_json_bytes) console += text;
  };
  const HostProgramResult result =
      run_host_program(path, options.machine, options.firmware(), settings);

  const Design& design = result.machine.design;
  const HostedRun& run = result.run;

  Report report;
  report.json = setting_json(result.machine, settings);
  report.json.update({{"exit_code", run.exit_code},
                      {"console", console},
                      {"out", Json::object()},
                      {"cycles", {{"total", run.cycles}}}});
  report.text =
      fmt::format("{}{}{} on {}: {} cycles, {:.3f} us\n\n", mid_line ? "\n" : "",
                  console.empty() ? "" : "\n", path, setting_text(result.machine, settings),
                  grouped(run.cycles), 1000 * milliseconds(run.cycles, design));
  add_summed_costs(report, design, settings, result.footprint, run, stopwatch);
  if (run.exit_code != 0) {
    report.failure = fmt::format("{} ended with the exit code {}", path, run.exit_code);
  }
  return report;
}

}  // namespace isovp::cli
