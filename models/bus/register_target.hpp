#pragma once

#include <optional>
#include <span>

#include "models/bus/accelerator.hpp"
#include "models/bus/map/address_map.hpp"
#include "models/execution/sequencer.hpp"
#include "models/isa/encoding.hpp"

namespace isovp {

/// The register map and the interrupt line, in front of a core that a subclass supplies.
class RegisterTarget : public Accelerator {
 public:
  /// Between runs: makes a reconfigurable design compute modulo the prime of `other`, another of
  /// its machines. The memories keep their bits.
  void reconfigure(const Machine& other) {
    change_prime(other);
    reconfigure_core();
  }

  /// What a write of START does, for a front end that is wired to the control unit. It may come in
  /// the last cycle of a run, which then does not show as done.
  void launch(RomAddress entry) {
    begin_run(entry, sc_core::SC_ZERO_TIME);
    request_irq(false);
  }

  /// Of the latest run, for a front end that is wired to the registers.
  [[nodiscard]] const Outcome& outcome() const { return registers_.outcome; }

 protected:
  RegisterTarget(const sc_core::sc_module_name& name, Machine machine);

  /// Spends clock cycles of a transaction, by waiting or by annotating `delay`.
  virtual void spend_cycles(unsigned cycles, sc_core::sc_time& delay) = 0;
  /// The first word runs in the cycle after the next clock edge. A limit of 0 is none.
  virtual void start_core(RomAddress entry, Cycle limit, const sc_core::sc_time& delay) = 0;
  [[nodiscard]] virtual Cycle cycles_so_far(const sc_core::sc_time& delay) const = 0;

  [[nodiscard]] virtual const Value& ram_word(RamAddress address) const = 0;
  virtual void set_ram_word(RamAddress address, const Value& value) = 0;
  virtual void set_rom_word(RomAddress address, const Word& word) = 0;
  virtual std::span<std::uint8_t> buffer() = 0;
  virtual void reconfigure_core() = 0;

  /// The registers now call for this level. A core that runs ahead of the kernel drives it later.
  virtual void request_irq(bool level) { drive_irq(level); }
  /// On reset: drops the levels that were requested and not yet driven.
  virtual void cancel_irq_changes() {}
  void drive_irq(bool level);

  [[nodiscard]] bool busy() const { return registers_.busy; }
  [[nodiscard]] bool done() const { return registers_.done; }
  [[nodiscard]] RawWord rom_word(RomAddress address) const;
  /// The core calls this when its run ends.
  void finish(const Outcome& outcome);

 private:
  SC_HAS_PROCESS(RegisterTarget);

  /// The bytes of a transaction, and where in a region they go.
  struct Access {
    Region region;
    unsigned offset;
    std::span<std::uint8_t> data;
    bool is_write;
  };

  struct Registers {
    bool busy = false;
    bool done = false;
    bool irq_enable = false;
    Cycle limit = 0;
    Outcome outcome;
  };

  void b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay) final;
  unsigned transport_dbg(tlm::tlm_generic_payload& txn) final;

  [[nodiscard]] std::optional<Access> locate(const tlm::tlm_generic_payload& txn) const;
  tlm::tlm_response_status serve(const tlm::tlm_generic_payload& txn,
                                 const sc_core::sc_time& delay);
  [[nodiscard]] std::uint32_t read_register(unsigned offset, const sc_core::sc_time& delay) const;
  tlm::tlm_response_status write_register(unsigned offset, std::uint32_t value,
                                          const sc_core::sc_time& delay);
  void begin_run(RomAddress entry, const sc_core::sc_time& delay);
  unsigned debug_ram(const tlm::tlm_generic_payload& txn);
  void access_memory(const Access& access);
  void access_ram(const Access& access);
  void access_rom(const Access& access);

  void on_reset();
  void write_irq();

  Encoding encoding_;
  Bytes rom_;  ///< As the bus sees it.
  Registers registers_;
  bool irq_level_ = false;
  sc_core::sc_event irq_changed_;
};

}  // namespace isovp
