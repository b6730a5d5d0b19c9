#include "platform/hosts/riscv/host_system.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "firmware/host/riscv/memory_map.h"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/hosts/gdb/server.hpp"
#include "platform/hosts/riscv/clock_ratio.hpp"
#include "platform/hosts/riscv/core.hpp"
#include "platform/hosts/riscv/debug_target.hpp"
#include "platform/hosts/riscv/htif.hpp"
#include "platform/soc/bus.hpp"
#include "platform/soc/devices.hpp"

namespace isovp {
namespace {

using riscv::Cause;
using riscv::Trap;

/// What GDB is told of a run that does not exit; they are isovp's own statuses then.
constexpr int failed_check_status = 1;
constexpr int fault_status = 3;

bool in_memory(std::uint64_t address, std::uint64_t size) {
  const std::uint64_t offset = address - ISOVP_MEMORY;
  return offset < ISOVP_MEMORY_BYTES && size <= ISOVP_MEMORY_BYTES - offset;
}

gdb::Signal signal_for(Cause cause) {
  switch (cause) {
    case Cause::illegal_instruction: return gdb::Signal::illegal;
    case Cause::misaligned_load:
    case Cause::misaligned_store: return gdb::Signal::bus;
    case Cause::environment_call: return gdb::Signal::system_call;
    case Cause::external_interrupt: return gdb::Signal::abort;
    default: return gdb::Signal::segmentation;
  }
}

}  // namespace

struct HostSystem::Parts {
  Parts(const Design& design, HostOptions chosen)
      : options(std::move(chosen)), core("core", design, options), ratio(design) {
    core.socket.bind(bus.socket);
    bus.map(ISOVP_MEMORY, ISOVP_MEMORY_BYTES, memory.socket);
    bus.map(ISOVP_CONSOLE, WriteRegister::size, console.socket);
    bus.map(ISOVP_EXIT, WriteRegister::size, exit.socket);
    bus.map(ISOVP_EXIT_TRAP, WriteRegister::size, exit_trap.socket);
  }

  void print(char character) const {
    if (options.console) return options.console({&character, 1});
    std::fputc(character, stderr);
  }

  std::span<std::uint8_t> window(std::uint64_t address, std::size_t size) {
    if (in_memory(address, size)) return memory.bytes().subspan(address - ISOVP_MEMORY, size);
    throw MachineError(fmt::format("an access of {} at {:#x} lies outside the host's memory",
                                   counted(size, "byte"), address));
  }

  [[nodiscard]] bool debugging() const { return debugger && debugger->attached(); }

  [[nodiscard]] std::string place() const {
    return fmt::format("\n  at pc {} in {}", program->describe(hart.pc()), program->name());
  }

  void run(HostCycle max_cycles);
  void advance(HostCycle max_cycles);
  void report_step(std::uint64_t pc, bool has_slept);
  void serve_htif(bool at_once);
  void consult_debugger();
  void handle(const Trap& trap);
  void refuse_endless_wait();
  [[nodiscard]] std::string with_overflow(const std::string& symptom) const;
  [[noreturn]] void fail(gdb::Signal signal, const std::string& text);

  HostOptions options;
  riscv::Core core;
  ClockRatio ratio;
  riscv::Hart& hart = core.hart();
  Bus bus{"bus"};
  Memory memory{"memory", ISOVP_MEMORY_BYTES};
  WriteRegister console{"console", [this](std::uint32_t c) { print(static_cast<char>(c)); }};
  WriteRegister exit{"exit", [this](std::uint32_t code) { exit_code = static_cast<int>(code); }};
  WriteRegister exit_trap{"exit_trap", [this](std::uint32_t why) { gave_up = why; }};
  riscv::DebugTarget target{core};
  std::optional<gdb::Server> debugger;
  InstructionWatcher watcher;
  riscv::Counters watched;  ///< What the watcher has heard of.

  std::optional<ElfFile> program;
  std::optional<riscv::Htif> htif;  ///< If the program has `tohost`.
  std::optional<HostCycle> htif_due;
  std::optional<int> exit_code;
  int failure_status = fault_status;
  std::optional<std::uint32_t> gave_up;
  bool just_resumed = false;  ///< The debugger has already stopped before this instruction.
  std::string latest_trap;
};

void HostSystem::Parts::run(HostCycle max_cycles) {
  if (options.gdb_port && !debugger) debugger.emplace(*options.gdb_port, target);
  core.reset(program->entry());
  exit_code.reset();
  gave_up.reset();
  htif_due.reset();
  latest_trap.clear();
  watched = {};
  while (!exit_code && hart.cycle() < max_cycles) {
    if (debugger) consult_debugger();
    advance(max_cycles);
    if (gave_up == 0U && !latest_trap.empty()) throw MachineError(latest_trap);
    if (gave_up) {
      // A call that never returns may end its function, so the address before `ra` is named.
      fail(gdb::Signal::abort, "the program aborted, from " + program->describe(hart.x(1) - 2));
    }
  }
  if (exit_code) core.drain();
  core.synchronize();
  if (!exit_code || hart.cycle() > max_cycles) {
    fail(gdb::Signal::time_limit,
         fmt::format("the run is longer than --max-cycles allows, which is {} of the host",
                     counted(max_cycles, "cycle")));
  }
}

void HostSystem::Parts::advance(HostCycle max_cycles) {
  constexpr HostCycle nap = 1 << 12;
  const std::uint64_t pc = hart.pc();
  const riscv::Counters before = hart.counters();
  const bool sleeps = hart.asleep();
  const bool one_by_one = debugging() || watcher;
  HostCycle until = std::min(max_cycles, htif_due.value_or(max_cycles));
  if (one_by_one) until = std::min(until, before.cycles + (sleeps ? nap : 1));
  std::optional<Trap> trap;
  try {
    trap = core.advance(until);
    // What follows a program's last command need not be code.
    if (htif) serve_htif(trap && trap->cause != Cause::external_interrupt);
  } catch (const MachineError& error) {
    fail(gdb::Signal::abort, error.what());
  } catch (const CheckError& error) {
    failure_status = failed_check_status;
    if (debugging()) debugger->report(gdb::Signal::abort, error.what());
    throw;
  }
  // The program counter has already passed a `wfi`.
  if (watcher) report_step(sleeps ? pc - 4 : pc, sleeps);
  if (exit_code) return;
  if (trap) return handle(*trap);
  if (!debugging() && !gave_up && !htif_due) refuse_endless_wait();
}

/// The cycles of a trap count for the handler's first instruction.
void HostSystem::Parts::report_step(std::uint64_t pc, bool has_slept) {
  const riscv::Counters from = std::exchange(watched, hart.counters());
  if (hart.cycle() == from.cycles) return;
  const HostCycle bus_wait = core.take_bus_wait();
  const HostCycle stall = has_slept ? hart.cycle() - from.cycles : bus_wait;
  const std::uint64_t begin = ratio.to_accelerator(from.cycles);
  watcher({.function = program->function_name(pc),
           .begin = begin,
           .cycles = ratio.to_accelerator(hart.cycle()) - begin,
           .stalled = ratio.to_accelerator(from.cycles + stall) - begin,
           .instructions = watched.instructions - from.instructions},
          pc, from.cycles, hart.cycle());
}

void HostSystem::Parts::serve_htif(bool at_once) {
  if (!htif_due && htif->has_command()) htif_due = hart.cycle() + riscv::Htif::settling_cycles;
  if (!htif_due || (hart.cycle() < *htif_due && !at_once)) return;
  htif_due.reset();
  if (const std::optional<int> code = htif->serve()) exit_code = code;
}

void HostSystem::Parts::consult_debugger() {
  if (debugging() && !std::exchange(just_resumed, false)) {
    hart.asleep() ? debugger->poll() : debugger->before_instruction(hart.pc());
  }
  debugger->before_access();
  if (debugger->killed()) throw MachineError("the debugger killed the program" + place());
}

void HostSystem::Parts::handle(const Trap& trap) {
  if (debugging() && trap.cause == Cause::breakpoint) {
    hart.set_pc(hart.pc() + core.next_instruction().length);
    debugger->report(gdb::Signal::trap, "");
    just_resumed = true;
    return;
  }
  latest_trap = with_overflow(fmt::format(
      "the host trapped on {} (mcause {:#x}){}, cycle {}, with ra {}", trap_text(trap),
      static_cast<std::uint64_t>(trap.cause), place(), hart.cycle(), program->describe(hart.x(1))));
  const std::uint64_t handler = hart.csrs().handler();
  const bool can_enter = in_memory(handler, 2) && handler != hart.pc();
  if (debugging()) {
    // GDB stops on the guilty instruction, with the registers that it had.
    const ElfSymbol* fallback = program->find("isovp_default_trap");
    if (!can_enter || (fallback != nullptr && fallback->address == handler)) {
      just_resumed = !debugger->report(signal_for(trap.cause), with_overflow(trap_text(trap)));
      if (just_resumed) return;
      throw MachineError(latest_trap);
    }
  }
  if (!can_enter) throw MachineError(latest_trap);
  hart.take(trap);
}

/// Spares the user the wait for the cycle limit, where it is sure to come.
void HostSystem::Parts::refuse_endless_wait() {
  if (!hart.asleep()) {
    const riscv::Instruction next = core.next_instruction();
    if (next.op != riscv::Op::jal || next.immediate != 0) return;
  }
  core.synchronize();
  if (core.may_be_interrupted()) return;
  throw MachineError(with_overflow(hart.asleep()
                                       ? "the host waits for an interrupt that cannot come"
                                       : "the host is in an endless loop") +
                     place());
}

/// The stack of link.ld grows down toward the data and the code, and nothing guards them. What goes
/// wrong once it has reached them is only a symptom, so the message leads with the cause.
std::string HostSystem::Parts::with_overflow(const std::string& symptom) const {
  // Farther below, `sp` is more likely unset or corrupt.
  constexpr std::uint64_t largest_frame = 1 << 30;
  const ElfSymbol* top = program->find("__stack_top");
  const ElfSymbol* data = program->find("__data_start");
  const ElfSymbol* bss_end = program->find("__bss_end");
  if (top == nullptr || data == nullptr || bss_end == nullptr) return symptom;
  std::uint64_t bottom = bss_end->address;
  for (const ElfSegment& segment : program->segments())
    bottom = std::max(bottom, segment.address + segment.size);
  const std::uint64_t sp = hart.x(2);
  if (sp >= bottom || bottom - sp > largest_frame) return symptom;
  // A program may also keep stacks of its own among its data.
  return fmt::format("the stack {} overflowed: sp is {:#x}, below its {} KiB from {:#x}\n  then {}",
                     sp < data->address ? "has" : "seems to have", sp,
                     (top->address - bottom) >> 10, bottom, symptom);
}

void HostSystem::Parts::fail(gdb::Signal signal, const std::string& text) {
  const std::string cause = with_overflow(text);
  const std::string message = cause + place();
  if (debugging()) debugger->report(signal, cause);
  throw MachineError(message);
}

HostSystem::HostSystem(const sc_core::sc_module_name& name, const Design& design,
                       HostOptions options)
    : sc_module(name), parts_(std::make_unique<Parts>(design, std::move(options))) {}

HostSystem::~HostSystem() {
  if (parts_->debugger)
    parts_->debugger->report_exit(parts_->exit_code.value_or(parts_->failure_status));
}

void HostSystem::map(std::uint64_t base, std::uint64_t size, tlm::tlm_target_socket<>& target) {
  parts_->bus.map(base, size, target);
}

void HostSystem::connect_interrupt(const sc_core::sc_signal_in_if<bool>& line) {
  parts_->core.connect_interrupt(line);
}

void HostSystem::attach(Coprocessor& coprocessor) { parts_->core.attach(coprocessor, *this); }
void HostSystem::watch(InstructionWatcher watcher) { parts_->watcher = std::move(watcher); }
void HostSystem::show_to_debugger(Driver& ram) { parts_->target.show(ram); }

void HostSystem::load(ElfFile program) {
  const auto require_in_memory = [&](const char* what, std::uint64_t address, std::uint64_t size) {
    if (in_memory(address, size)) return;
    throw InputError(fmt::format(
        "{}: {} at {:#x} lies outside the memory, which has {} MiB from {:#x}; link with "
        "firmware/host/riscv/cc",
        program.name(), what, address, ISOVP_MEMORY_BYTES >> 20, ISOVP_MEMORY));
  };
  for (const ElfSegment& segment : program.segments()) {
    require_in_memory("a segment", segment.address, segment.size);
  }
  require_in_memory("the entry point", program.entry(), 2);
  for (const ElfSegment& segment : program.segments()) {
    const std::span place = parts_->window(segment.address, segment.size);
    std::fill(std::ranges::copy(segment.bytes, place.begin()).out, place.end(), 0);
  }
  parts_->htif.reset();
  if (const ElfSymbol* mailbox = program.find("tohost");
      mailbox != nullptr && in_memory(mailbox->address, 8)) {
    parts_->htif.emplace(program, *this, [this](char character) { parts_->print(character); });
    parts_->hart.watch_stores(mailbox->address);
  }
  parts_->target.show_float_registers(program.names_float_abi());
  parts_->program = std::move(program);
}

const ElfFile& HostSystem::program() const { return parts_->program.value(); }

void HostSystem::read(std::uint64_t address, std::span<std::uint8_t> bytes) {
  std::ranges::copy(parts_->window(address, bytes.size()), bytes.begin());
}

void HostSystem::write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  std::ranges::copy(bytes, parts_->window(address, bytes.size()).begin());
}

HostResult HostSystem::run(HostCycle max_cycles) {
  if (!parts_->program) throw std::logic_error("the host has no program");
  parts_->run(max_cycles);
  const riscv::Hart& hart = parts_->hart;
  return {*parts_->exit_code, hart.counters().instructions, hart.cycle()};
}

}  // namespace isovp
