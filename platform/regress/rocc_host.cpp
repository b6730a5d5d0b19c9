#include "platform/regress/rocc_host.hpp"

#include <fmt/format.h>

#include "firmware/host/cgrha/interface.h"
#include "models/isa/elaborate.hpp"
#include "models/reference/integers.hpp"
#include "models/support/error.hpp"

namespace isovp {
namespace {

constexpr std::uint64_t port_addresses = std::uint64_t{1} << 32;

void require_reach(std::uint64_t address, std::size_t bytes) {
  if (address >= port_addresses || address + bytes > port_addresses)
    throw MachineError(fmt::format("the memory port has no address {:#x}", address + bytes - 1));
}

}  // namespace

RoccHost::RoccHost(RtlAccelerator& rtl, Driver& driver, RoccListener& listener)
    : rtl_(rtl),
      primes_(configurations_of(rtl.machine())),
      listener_(listener),
      engine_(rtl, driver, nullptr),
      front_end_(engine_, primes_, listener) {
  front_end_.on_task = [this](const RoccTask& task, const auto& /*result*/) { note(task); };
}

void RoccHost::follow_reset() {
  memory_.clear();
  front_end_.restart();
  engine_.reconfigure(primes_.front());
  listener_.on_prime(primes_.front());
}

void RoccHost::choose_prime(const HostScript& script) {
  if (script.prime.empty()) return;
  const cgrha_init init{.prime = sizeof init,
                        .items = 0,
                        .words = 0,
                        .item_count = 0,
                        .item_bytes = 0,
                        .bytes = 0,
                        .byte_count = 0,
                        .buffer_offset = 0};
  write(0, {reinterpret_cast<const std::uint8_t*>(&init), sizeof init});
  write(init.prime, to_little_endian(parse_prime(script.prime).value, CGRHA_INTEGER_BYTES));
  carry_out({.kind = BusStep::Kind::rocc, .value = CGRHA_LOAD_INIT_DATA});
}

void RoccHost::carry_out(const BusStep& step) {
  if (step.kind == BusStep::Kind::memory)
    return write(step.address, to_little_endian(step.value, sizeof step.value));
  if (rtl_.core().outputs().busy)
    throw MachineError("a RoCC request comes while a run from the bus goes on");
  if (step.value == CGRHA_RESULTS_WRITEBACK) require_reach(step.wide[0], 1);
  const RoccResponse response = front_end_.issue({.cycle = 0,
                                                  .pc = 0,
                                                  .funct7 = step.value,
                                                  .xd = false,
                                                  .xs1 = true,
                                                  .xs2 = step.value != CGRHA_LOAD_INIT_DATA,
                                                  .rs1 = step.wide[0],
                                                  .rs2 = step.wide[1]},
                                                 *this);
  if (!response.refusal.empty()) throw MachineError(response.refusal);
}

void RoccHost::read(std::uint64_t address, std::span<std::uint8_t> bytes) {
  require_reach(address, bytes.size());
  for (std::uint8_t& byte : bytes) {
    const auto given = memory_.find(address);
    const std::uint64_t mixed = address++ * 0x9e37'79b9'7f4a'7c15;  // The golden ratio.
    byte = given != memory_.end() ? given->second : static_cast<std::uint8_t>(mixed * mixed >> 56);
  }
}

void RoccHost::write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  for (const std::uint8_t byte : bytes) memory_[address++] = byte;
}

void RoccHost::note(const RoccTask& task) {
  const auto hit = [&](std::string_view name, bool condition) {
    bins_[fmt::format("rocc: {}", name)] |= condition;
  };
  const auto has_item = [&](const auto& is_wanted) {
    return std::ranges::any_of(task.items, is_wanted, &RoccTask::Item::value);
  };
  const bool loads = task.request.funct7 == CGRHA_LOAD_INIT_DATA;
  const bool runs = task.request.funct7 == CGRHA_ROM_INSTR_EXEC;
  for (const Machine& each : primes_)
    hit("chooses " + each.prime.name,
        task.prime != nullptr && task.prime->prime.value == each.prime.value);
  hit("initial data with nothing in them",
      loads && task.prime == nullptr && task.items.empty() && task.buffer_bytes.empty());
  hit("initial data with a prime, items and bytes",
      task.prime != nullptr && !task.items.empty() && !task.buffer_bytes.empty());
  hit("more than eight items", task.items.size() > 8);
  hit("an item that is 0 modulo p", has_item([](const Value& value) { return value == Value{}; }));
  hit("an item whose digit 0 alone is 0",
      has_item([](const Value& value) { return value.limbs[0] == 0 && value != Value{}; }));
  hit("bytes in, not aligned",
      loads && task.buffer_offset % 8 != 0 && task.buffer_bytes.size() > 8);
  hit("bytes out, not aligned", task.buffer_offset % 8 != 0 && task.output_bytes > 8);
  hit("an integer out", task.output_word != idle_address);
  hit("a routine with an argument", runs && !task.buffer_bytes.empty());
  hit("a routine without an argument", runs && task.buffer_bytes.empty());
  hit("several routines in one request", runs && rtl_.core().rocc().record.launches > 1);
  hit("a fault ends a request", runs && rtl_.core().outputs().fault != 0);
}

Bins RoccHost::take_bins() {
  // A task that does nothing names every bin.
  if (bins_.empty()) note({});
  return std::exchange(bins_, {});
}

}  // namespace isovp
