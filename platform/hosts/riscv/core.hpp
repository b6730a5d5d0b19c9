#pragma once

#include <systemc>
#include <utility>
#include <vector>

#include <tlm_utils/simple_initiator_socket.h>

#include "platform/hosts/riscv/hart.hpp"
#include "platform/hosts/riscv/host_options.hpp"

namespace isovp::riscv {

/// A hart as a temporally decoupled TLM-2.0 initiator, run from its caller's thread.
///
/// It runs up to a quantum ahead of the kernel. While it could take an interrupt, it also stops at
/// the kernel's next event, before which no line can change. So it sees an interrupt at the first
/// instruction that begins after the line rose, whatever the quantum.
class Core final : public sc_core::sc_module, private HartPort {
 public:
  tlm_utils::simple_initiator_socket<Core> socket{"socket"};

  Core(const sc_core::sc_module_name& name, const Design& design, const HostOptions& options);

  void connect_interrupt(const sc_core::sc_signal_in_if<bool>& line);
  void attach(Coprocessor& coprocessor, HostMemory& memory);

  /// Cycle 0 is now.
  void reset(std::uint64_t entry);
  /// Runs or sleeps toward `until`, and may return earlier. The caller lets the hart take a trap.
  std::optional<Trap> advance(HostCycle until);
  /// Waits for the coprocessor.
  void drain() { hart_.stall_until(coprocessor_idle_from()); }
  /// Lets the kernel catch up with the hart.
  void synchronize();

  /// Whether an interrupt may yet change what the hart does.
  [[nodiscard]] bool may_be_interrupted();
  /// As the kernel has it now.
  [[nodiscard]] bool line_is_high() const;
  /// In no time, and without side effects.
  bool debug_access(Access kind, std::uint64_t address, std::span<std::uint8_t> bytes);

  /// Illegal if the program counter is not in a memory.
  [[nodiscard]] Instruction next_instruction();
  /// What the next instruction is about to read and write, itself or through the coprocessor.
  [[nodiscard]] std::vector<MemoryUse> next_memory_uses();

  /// The cycles that accesses have waited for the bus since the last call.
  HostCycle take_bus_wait() { return std::exchange(bus_wait_, 0); }

  [[nodiscard]] Hart& hart() { return hart_; }

 private:
  BusReply access(Access kind, std::uint64_t address, std::span<std::uint8_t> bytes) override;
  bool interrupt_line() override;
  RoccResponse issue(const RoccRequest& request) override;
  HostCycle coprocessor_idle_from() override;

  [[nodiscard]] bool is_listening();
  void sleep(HostCycle until);
  void prepare(Access kind, std::uint64_t address, std::span<std::uint8_t> bytes);
  void request_direct_memory();
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last);

  /// How far `cycle` lies ahead of the kernel, which a coprocessor may have taken beyond it.
  [[nodiscard]] sc_core::sc_time lead_of(HostCycle cycle) const;
  [[nodiscard]] HostCycle first_cycle_after(const sc_core::sc_time& time) const;

  Hart hart_;
  sc_core::sc_time period_;
  HostCycle quantum_;
  bool wants_dmi_;
  sc_core::sc_time origin_;
  HostCycle synchronized_ = 0;
  HostCycle bus_wait_ = 0;
  tlm::tlm_generic_payload txn_;
  std::vector<const sc_core::sc_signal_in_if<bool>*> lines_;
  Coprocessor* coprocessor_ = nullptr;
  HostMemory* coprocessor_memory_ = nullptr;
};

}  // namespace isovp::riscv
