#pragma once

#include <optional>
#include <systemc>

#include <tlm_utils/simple_initiator_socket.h>

#include "models/cycle/cycle_accelerator.hpp"
#include "models/isa/encoding.hpp"
#include "models/types/comparison.hpp"
#include "models/types/cycle_history.hpp"
#include "platform/cosim/axi_master.hpp"
#include "platform/cosim/known_memory.hpp"
#include "platform/cosim/rtl_failure.hpp"

namespace isovp {

/// The RTL in one cycle.
struct RtlCycle {
  RtlInputs inputs;
  RtlOutputs outputs;
  TraceSample sample;
};

/// The two lines of a failure's detail that show one thing in the model and in the RTL.
std::string both_sides(std::string_view label, std::string_view model, std::string_view rtl);

/// The cycle model beside the RTL: it gets the same beats, and every cycle is compared.
class Lockstep final : public sc_core::sc_module, private Observer {
 public:
  static constexpr unsigned history_cycles = 250;

  sc_core::sc_in<bool> clk{"clk"};
  sc_core::sc_in<bool> reset_n{"reset_n"};

  Lockstep(const sc_core::sc_module_name& name, const Machine& machine, Comparison comparison);

  [[nodiscard]] const CycleAccelerator& model() const { return model_; }

  /// The RTL has been replaced, and its memories are random again.
  void power_up() { known_.forget_all(); }

  // In each cycle, while the clock is low: first all that decides which word runs, then, once the
  // observers have judged that word, the data. A cycle with a difference ends with it.
  [[nodiscard]] std::optional<RtlFailure> compare_control(const RtlCycle& rtl);
  [[nodiscard]] std::optional<RtlFailure> compare_data(const RtlCycle& rtl);
  void end_cycle(const RtlCycle& rtl, Cycle elapsed);

  /// Ends the model's run at the word that it has begun, as trace_halt_i does the RTL's.
  void halt() { halts_ = true; }

  // What a RoCC front end does to the model. A launch comes while the clock is low.
  void reconfigure(const Machine& machine);
  void side_write(std::uint32_t address, std::span<const std::uint8_t> bytes);
  void launch(RomAddress entry) { model_.launch(entry); }

  /// Gives the model a beat that the RTL is to serve in this cycle. Waits.
  AxiAnswer transport(const AxiBeat& beat);
  /// `model` is empty if the RTL has answered before the beat was due.
  [[nodiscard]] std::optional<RtlFailure> compare_beat(const AxiBeat& beat,
                                                       const std::optional<AxiAnswer>& model,
                                                       const AxiAnswer& rtl);
  void abandon_beat(const AxiBeat& beat) { known_.set_beat(beat.address, false); }

  /// Writes both sides of the latest cycles as a VCD file. Throws InputError.
  void save_history(const std::string& path) const;

 private:
  struct PastCycle {
    TraceSample model;
    RtlCycle rtl;
    Cycle elapsed = 0;
  };

  void on_start(RomAddress /*entry*/) override { halts_ = false; }
  Verdict on_step(const Step& /*step*/) override { return halts_ ? Verdict::stop : Verdict::go_on; }

  void forget_unfinished_store();
  [[nodiscard]] bool is_other_representative(const TraceSample& ours, unsigned lane,
                                             const Value& value) const;
  [[nodiscard]] std::string operation_text(const RawWord& raw_word, unsigned lane) const;

  CycleAccelerator model_;
  tlm_utils::simple_initiator_socket<Lockstep> socket_{"socket"};
  sc_core::sc_signal<bool> irq_{"irq"};
  Comparison comparison_;
  Encoding encoding_;
  KnownMemory known_;
  CycleHistory<PastCycle> history_{history_cycles};
  std::uint64_t cycles_ = 0;  ///< Of the clock. The present one is history_[cycles_].
  bool halts_ = false;
};

}  // namespace isovp
