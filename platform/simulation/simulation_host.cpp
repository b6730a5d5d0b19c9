// The part of Simulation in which a program on a RISC-V host takes the driver's place.
#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "models/bus/map/register_map.hpp"
#include "models/isa/encoding.hpp"
#include "models/support/error.hpp"
#include "platform/driver/driver.hpp"
#include "platform/simulation/bus_host.hpp"
#include "platform/simulation/simulation.hpp"
#include "platform/simulation/testbench.hpp"

namespace isovp {

std::pair<HostResult, RunResult> Simulation::run_on_host(const ElfFile& program,
                                                         const HostWatcher& watcher) {
  BusHost& host = bench_->add_host(options_.host);
  host.load(program);
  monitors_.allow_trailing(false);
  if (watcher) host.watch(watcher);
  const std::vector<std::uint32_t> beats = rom_beats(machine_, image_.words);
  const std::span rom = std::as_bytes(std::span(beats));
  RunResult work;

  // The monitors judge by the image's side table, which says nothing of other microcode.
  const auto check_write = [&](std::uint64_t address, std::span<const std::uint8_t> data) {
    if (address < reg::rom_base) return;
    const std::uint64_t offset = address - reg::rom_base;
    if (offset + data.size() <= rom.size() &&
        std::memcmp(data.data(), &rom[offset], data.size()) == 0) {
      return;
    }
    throw InputError(fmt::format(
        "{} loads other microcode than the firmware has, at ROM address {}; give the --firmware, "
        "--design and --prime that its header was made from",
        program.name(), offset / machine_.rom_stride()));
  };
  // Faults that hardware reports too are the program's to handle.
  const auto check_run = [&](RomAddress address, const Outcome& outcome) {
    if (outcome.fault == Fault::stopped) {
      const auto entry = std::ranges::find(image_.entries, address, &Entry::address);
      monitors_.judge(
          entry != image_.entries.end() ? entry->name : fmt::format("the run from {}", address),
          outcome);
    }
    work.cycles += outcome.cycles;
    work.operations += monitors_.count_run();
  };

  HostResult result;
  drive(program.name(),
        [&](Driver&) { result = host.run(options_.max_cycles, {check_write, check_run}); });
  return {result, work};
}

}  // namespace isovp
