#include "platform/systems/host_program.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/hosts/riscv/clock_ratio.hpp"
#include "platform/soc/elf_file.hpp"
#include "platform/systems/cortex_m4.hpp"
#include "platform/systems/multiplier_soc.hpp"
#include "platform/systems/rocc_simulation.hpp"

namespace isovp {
namespace {

HostedRun run_with_bus(const ElfFile& program, const StoredImage& firmware,
                       const SimulationOptions& options, const HostWatch& watch) {
  Simulation simulation(firmware.machine, firmware.image, options);
  if (watch.accelerator != nullptr) simulation.attach(*watch.accelerator);
  const auto [host, accelerator] = simulation.run_on_host(program, watch.host);
  simulation.finish();

  HostedRun run{{accelerator}, host.exit_code};
  run.cycles = ClockRatio(firmware.machine.design).to_accelerator(host.cycles);
  run.host = {host.instructions, run.cycles - std::min(run.cycles, accelerator.cycles)};
  return run;
}

HostedRun run_once(HostedSimulation& simulation, const HostWatcher& watcher) {
  if (watcher) simulation.watch_host(watcher);
  HostedRun run = simulation.run();
  simulation.finish();
  return run;
}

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

HostedRun run_host_program(const std::string& path, const StoredImage& rom,
                           const SimulationOptions& options, const HostWatch& watch) {
  const auto program = [&] { return ElfFile(path, read_file(path)); };
  switch (rom.machine.design.system().kind) {
    case SystemKind::software: return run_on_cortex_m4(path, rom.machine, options, watch.host);
    case SystemKind::lone_multiplier:
      return run_once(*make_multiplier_soc(rom.machine, program(), options), watch.host);
    case SystemKind::coprocessor: {
      const auto simulation = make_rocc_simulation(rom, program(), options);
      if (watch.accelerator != nullptr) simulation->attach(*watch.accelerator);
      return run_once(*simulation, watch.host);
    }
    case SystemKind::accelerator:
    case SystemKind::bus_host: break;
  }
  return run_with_bus(program(), rom, options, watch);
}

}  // namespace isovp
