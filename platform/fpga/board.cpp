#include "platform/fpga/board.hpp"

#include <array>
#include <bit>
#include <optional>
#include <thread>

#include <fmt/format.h>

#include "models/bus/map/register_map.hpp"
#include "models/rtl/greeting.hpp"
#include "models/rtl/support.hpp"
#include "models/support/error.hpp"

namespace isovp {
namespace {

using Beat = std::array<std::uint8_t, reg::beat_bytes>;

constexpr std::chrono::milliseconds poll_interval{1};

/// Refuses a machine that no board can be, before the port is touched.
BoardOptions for_machine(const BoardOptions& options, const Machine& machine) {
  require_rtl_support(machine, RtlUnits::any);
  return options;
}

}  // namespace

Board::Board(const Machine& machine, const BoardOptions& options)
    : link_(for_machine(options, machine)) {
  require_machine(machine, link_.greet());
}

void Board::require_machine(const Machine& machine, const Greeting& greeting) {
  const std::string& port = link_.port_name();
  if (read_register(reg::id) != reg::id_value ||
      read_register(reg::version) != reg::version_value) {
    throw InputError(
        fmt::format("behind the bridge on {} is no accelerator with version {} of "
                    "isovp's register map",
                    port, reg::version_value));
  }
  std::string differences;
  const auto compare = [&](std::string_view key, Digit there, Digit here) {
    if (there != here)
      differences += fmt::format("\n  {} is {} there, and {} here", key, there, here);
  };
  const Design& design = machine.design;
  const Representation& form = machine.representation;
  compare("the prime's radix", greeting.radix, form.radix);
  compare("the prime's wrap weight", greeting.wrap_weight, form.wrap_weight);
  compare("the prime's count of digits", read_register(reg::digits), form.digits);
  compare("the prime's digest", greeting.prime_digest, prime_digest(machine));
  const UnitSummary there(greeting.unit_summary);
  const UnitSummary here(machine);
  compare("the number of its FFM algorithm", there.ffm_algorithm, here.ffm_algorithm);
  compare("mul.count", there.multipliers, here.multipliers);
  compare("mul.interval", there.mul_interval, here.mul_interval);
  compare("add.count", there.adders, here.adders);
  compare("add.interval > 1", Digit{there.adders_have_starts}, Digit{here.adders_have_starts});
  compare("issue.units = spread", Digit{there.is_spread}, Digit{here.is_spread});
  compare("hash.algorithm = shake256", Digit{there.has_keccak}, Digit{here.has_keccak});
  compare("mul.latency", greeting.mul_latency, design.mul.latency);
  compare("add.latency", greeting.add_latency, design.add.latency);
  compare("select.latency", greeting.select_latency, design.select_latency);
  compare("control.call_depth", greeting.call_depth, design.call_depth);
  compare("control.branches", Digit{there.has_branches}, Digit{here.has_branches});
  compare("issue.lanes", greeting.lanes, design.lanes);
  compare("issue.bypass", greeting.bypass ? 1 : 0, design.bypass ? 1 : 0);
  compare("ram.words", read_register(reg::ram_words), design.ram_words);
  compare("rom.words", read_register(reg::rom_words), design.rom_words);
  compare("buffer.bytes", read_register(reg::buffer_bytes), design.buffer_bytes);
  if (differences.empty()) return;
  throw InputError(
      fmt::format("the board on {} is not design {} with {}:{}\n  give the --design, "
                  "--prime and --set that it was exported with",
                  port, design.name, machine.prime.name, differences));
}

Cycle Board::await_run() {
  const auto failure = [&](std::string_view what) {
    return MachineError(fmt::format("the board on {} {}", link_.port_name(), what));
  };
  const Cycle limit = read_pair(reg::limit_low);
  for (std::optional<Cycle> before;; std::this_thread::sleep_for(poll_interval)) {
    // The count comes first: if the run is then still on, it was on when it was counted.
    const Cycle cycles = read_pair(reg::cycles_low);
    const std::uint32_t status = read_register(reg::status);
    if ((status & reg::status_done) != 0) break;
    if ((status & reg::status_busy) == 0) throw failure("was reset in mid-run");
    if (cycles == before) throw failure("is busy, but its cycle counter stands still");
    if (limit != 0 && cycles > limit) throw failure("runs on past --max-cycles");
    before = cycles;
  }
  if ((read_register(reg::irq_enable) != 0) != irq()) {
    throw failure("is done, but its interrupt line does not follow");
  }
  return read_pair(reg::cycles_low);
}

bool Board::irq() {
  Beat ignored{};
  return link_.read(reg::status, ignored).irq;
}

std::uint32_t Board::read_register(std::uint32_t address) {
  Beat beat{};
  if (link_.read(address, beat).response != BridgeStatus::Response::okay) {
    throw MachineError(fmt::format("the board on {} refuses a read of its register {:#x}",
                                   link_.port_name(), address));
  }
  return std::bit_cast<std::uint32_t>(beat);
}

/// With the high word first, a counter that carries between the two is read too low, not too high.
std::uint64_t Board::read_pair(std::uint32_t low_address) {
  const std::uint64_t high = read_register(low_address + reg::beat_bytes);
  return high << 32 | read_register(low_address);
}

}  // namespace isovp
