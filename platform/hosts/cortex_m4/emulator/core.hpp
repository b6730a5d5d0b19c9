#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <systemc>
#include <unordered_map>

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/tlm_quantumkeeper.h>

#include "platform/hosts/cortex_m4/emulator/block_timing.hpp"

struct uc_struct;

namespace isovp::m4 {

/// A Cortex-M4 without interrupts: Unicorn executes, and BlockTiming counts the cycles.
///
/// Flash and RAM, at the addresses of firmware/host/cortex_m4/board.h, must grant direct memory
/// access. Each access to the peripheral region is a transaction.
class Core final : public sc_core::sc_module {
 public:
  static constexpr unsigned sp = 13;
  static constexpr unsigned lr = 14;

  tlm_utils::simple_initiator_socket<Core> socket{"socket"};

  /// Called before each block of instructions. What it throws ends the run.
  std::function<void(std::uint32_t address)> on_block;

  Core(const sc_core::sc_module_name& name, const sc_core::sc_time& clock_period);

  /// From reset to a breakpoint instruction. Call it once, from a SystemC thread. Returns r0, and
  /// throws MachineError on a fault.
  std::uint32_t run();

  /// Up to the start of the block, while `on_block` runs; else to the end of the latest.
  [[nodiscard]] std::uint64_t cycles() const { return cycles_; }
  [[nodiscard]] std::uint64_t instructions() const { return instructions_; }
  [[nodiscard]] std::uint32_t block_address() const { return block_address_; }

  [[nodiscard]] std::uint32_t reg(unsigned number) const;
  /// Flash or RAM, in no time. Throws MachineError if the bytes lie in neither.
  [[nodiscard]] std::span<std::uint8_t> memory(std::uint32_t address, std::uint32_t count) const;

 private:
  struct Callbacks;

  tlm::tlm_dmi map_directly(std::uint32_t address, std::uint32_t permissions);
  void enter_block(std::uint32_t address, std::uint32_t bytes);
  void transport(tlm::tlm_command command, std::uint64_t address, unsigned bytes,
                 std::uint64_t& value);
  void account_time();

  std::unique_ptr<uc_struct, void (*)(uc_struct*)> unicorn_;
  sc_core::sc_time period_;
  tlm_utils::tlm_quantumkeeper keeper_;
  tlm::tlm_dmi flash_;
  tlm::tlm_dmi ram_;
  std::unordered_map<std::uint64_t, BlockTiming> blocks_;  ///< By address and size.
  const BlockTiming* previous_ = nullptr;
  unsigned straddlers_ = 0;
  std::uint32_t block_address_ = 0;
  std::uint64_t cycles_ = 0;
  std::uint64_t accounted_cycles_ = 0;  ///< Those that the quantum keeper knows of.
  std::uint64_t instructions_ = 0;
  std::optional<std::uint32_t> exit_code_;
  std::exception_ptr failure_;
};

}  // namespace isovp::m4
