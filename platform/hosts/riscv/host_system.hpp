#pragma once

#include <functional>
#include <memory>
#include <systemc>
#include <tlm>

#include "models/design/design.hpp"
#include "platform/hosts/riscv/coprocessor.hpp"
#include "platform/hosts/riscv/host_options.hpp"
#include "platform/soc/elf_file.hpp"

namespace isovp {

class Driver;

/// An RV64IMC core with its bus, memory, console and exit device, at the addresses of
/// firmware/host/riscv/memory_map.h. All that is attached must outlive its runs.
class HostSystem final : public sc_core::sc_module, public HostMemory {
 public:
  HostSystem(const sc_core::sc_module_name& name, const Design& design, HostOptions options = {});
  ~HostSystem() override;

  /// During elaboration: puts a target on the bus. It sees addresses from 0, in accesses of 1 to 8
  /// bytes, and may wait or annotate. An error response is an access fault.
  void map(std::uint64_t base, std::uint64_t size, tlm::tlm_target_socket<>& target);
  /// Adds a level-sensitive line to those that raise the machine's external interrupt.
  void connect_interrupt(const sc_core::sc_signal_in_if<bool>& line);

  void attach(Coprocessor& coprocessor);
  /// Hears of each step, with the instruction's address and the core's own cycles from `begin` to
  /// before `end`. The step's cycles count from the core's reset. That slows the core several
  /// times.
  using InstructionWatcher =
      std::function<void(HostStep step, std::uint64_t pc, HostCycle begin, HostCycle end)>;
  void watch(InstructionWatcher watcher);
  /// For GDB's `monitor`.
  void show_to_debugger(Driver& ram);

  /// Copies the program into memory, at any time outside a run. Throws InputError if it does not
  /// fit the memory map.
  void load(ElfFile program);
  [[nodiscard]] const ElfFile& program() const;

  void read(std::uint64_t address, std::span<std::uint8_t> bytes) override;
  void write(std::uint64_t address, std::span<const std::uint8_t> bytes) override;

  /// Resets the core and runs the program from its entry until it exits. Call it from a SystemC
  /// thread, as often as you like. Memory stays as it is, but the start-up code renews `.data` and
  /// `.bss`, so data for the program belongs in a variable marked ISOVP_NOINIT.
  ///
  /// Throws MachineError, with the program counter, on a trap that the program does not handle and
  /// after `max_cycles`. GDB stays attached from run to run, and sees the exit on destruction.
  HostResult run(HostCycle max_cycles);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace isovp
