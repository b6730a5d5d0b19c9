#pragma once

#include <systemc>

#include "models/bus/skipping_clock.hpp"
#include "models/cycle/program_rom.hpp"
#include "models/cycle/signals.hpp"
#include "models/execution/byte_unit.hpp"
#include "models/types/trace_sample.hpp"

namespace isovp {

/// Steps through the ROM, executes the sequencer words and counts the clock edges of a run.
class ControlUnit final : public sc_core::sc_module {
 public:
  sc_core::sc_in<bool> clk{"clk"};
  sc_core::sc_in<bool> reset_n{"reset_n"};
  sc_core::sc_in<StartRequest> start{"start"};
  sc_core::sc_in<Instruction> instruction{"instruction"};
  sc_core::sc_in<Data> operand_a{"operand_a"};      ///< For `store` and `test_zero`.
  sc_core::sc_vector<sc_core::sc_in<Data>> result;  ///< For the observer alone.
  sc_core::sc_port<FetchPort> rom{"rom"};
  sc_core::sc_out<bool> flag{"flag"};
  sc_core::sc_out<Data> load_data{"load_data"};
  sc_core::sc_out<Completion> completion{"completion"};

  ControlUnit(const sc_core::sc_module_name& name, const Machine& machine, Observer& observer);

  /// The count as a register shows it: without an edge at this very time.
  [[nodiscard]] Cycle cycles_before_now() const;
  std::span<std::uint8_t> buffer() { return bytes_.buffer(); }

  /// Fills in the running word's phase, the flag, and the byte or loaded word that the next edge
  /// will write.
  void describe_cycle(TraceSample& sample) const;

 private:
  SC_HAS_PROCESS(ControlUnit);

  void end_of_elaboration() override;
  void on_clock();
  void sleep_through(Cycle edges);
  void begin_run();
  void end_cycle();
  void drive_load(const Word& word);
  void end_run(RomAddress pc, Fault fault);

  Observer& observer_;
  SkippingClock* skipping_clock_ = nullptr;
  bool is_asleep_ = false;
  Sequencer sequencer_;
  ByteUnit bytes_;
  StartRequest request_;
  Cycle cycles_ = 0;
  sc_core::sc_time counted_at_;
  unsigned phase_ = 0;  ///< The cycles that the current word has had.
};

}  // namespace isovp
