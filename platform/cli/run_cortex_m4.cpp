#include "platform/cli/run_cortex_m4.hpp"

#include <fmt/core.h>

#include "models/isa/files.hpp"
#include "models/isa/text.hpp"
#include "models/types/error.hpp"
#include "platform/cli/reporting.hpp"
#include "platform/simulation/hosts/cortex_m4.hpp"
#include "platform/soc/elf_file.hpp"

namespace isovp::cli {

Report run_cortex_m4(const std::string& path, const SharedOptions& options) {
  const Stopwatch stopwatch;
  if (!is_elf(read_file(path))) {
    throw InputError(
        fmt::format("{} is no ELF file, and the design {} has no accelerator to run microcode on",
                    path, load_design(options.machine).name));
  }
  const SimulationOptions settings = options.simulation();
  const auto [machine, exit_code, output, costs] =
      run_on_cortex_m4(path, options.machine, settings);

  Report report;
  report.json = setting_json(machine, settings);
  report.json["exit_code"] = exit_code;
  report.json["output"] = hex_text(output);
  report.json["out"] = Json::object();
  report.json["cycles"]["total"] = costs.cycles;
  report.text =
      fmt::format("{} on {}: {} cycles, {:.3f} us\n\n", path, setting_text(machine, settings),
                  grouped(costs.cycles), 1000 * milliseconds(costs.cycles, machine.design));
  if (!output.empty()) report.text += fmt::format("output = {}\n\n", hex_text(output));
  add_summed_costs(report, machine.design, settings, {}, costs, stopwatch);
  if (exit_code != 0) report.failure = fmt::format("{} exits with {}", path, exit_code);
  return report;
}

}  // namespace isovp::cli
