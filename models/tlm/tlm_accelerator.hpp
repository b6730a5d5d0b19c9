#pragma once

#include <deque>

#include "models/bus/register_target.hpp"
#include "models/execution/executor.hpp"
#include "models/tlm/cycle_counter.hpp"

namespace isovp {

/// The loosely timed accelerator. A write to START executes the whole routine at once; the
/// registers and the interrupt then follow at the time that it would have taken. It never waits.
class TlmAccelerator final : public RegisterTarget {
 public:
  /// The clock comes as a period, not a signal with edges, so that idle time costs nothing. It may
  /// change at any time, and 0 stops the clock.
  sc_core::sc_in<sc_core::sc_time> clock_period{"clock_period"};

  TlmAccelerator(const sc_core::sc_module_name& name, Machine description);

  void inject_error(std::uint64_t nth) override { executor_.inject_error(nth); }

 private:
  SC_HAS_PROCESS(TlmAccelerator);

  using Position = CycleCounter::Position;
  struct IrqChange {
    Position due;
    bool level;
  };

  void spend_cycles(unsigned cycles, sc_core::sc_time& delay) override;
  void start_core(RomAddress entry, Cycle limit, const sc_core::sc_time& delay) override;
  [[nodiscard]] Cycle cycles_so_far(const sc_core::sc_time& delay) const override;
  [[nodiscard]] const Value& ram_word(RamAddress address) const override {
    return executor_.ram(address).value;
  }
  void set_ram_word(RamAddress address, const Value& value) override {
    executor_.host_write(address, value);
  }
  void set_rom_word(RomAddress address, const Word& word) override {
    rom_[address] = word;
    blocks_.forget();
  }
  std::span<std::uint8_t> buffer() override { return executor_.buffer(); }
  void reconfigure_core() override { executor_.reconfigure(machine()); }
  void request_irq(bool level) override;
  void cancel_irq_changes() override;
  Position position_after(const sc_core::sc_time& delay);
  void catch_up(Position now);
  void wake_at(Position position);
  void keep_time();

  std::vector<Word> rom_;
  BlockCache blocks_{machine(), rom_};
  Executor executor_;
  Outcome outcome_;
  CycleCounter clock_;
  Position present_ = 0;  ///< Of what the registers do now, which may be ahead of the kernel.
  Position run_begin_ = 0;
  Position run_end_ = 0;
  bool requested_irq_ = false;
  std::deque<IrqChange> irq_changes_;  ///< Those that the kernel's time has yet to reach.
  sc_core::sc_event something_due_;
};

}  // namespace isovp
