#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "models/isa/encoding.hpp"
#include "platform/cosim/axi_master.hpp"
#include "platform/cosim/line_coverage.hpp"
#include "platform/cosim/lockstep.hpp"
#include "platform/cosim/rocc_master.hpp"
#include "platform/cosim/rtl_library.hpp"
#include "platform/cosim/rtl_lookahead.hpp"
#include "platform/cosim/word_resolver.hpp"
#include "traces/wave_recorder.hpp"

namespace isovp {

/// The Verilated RTL, cycle by cycle: drives its pins, turns its trace port into the observers'
/// events, and has each cycle compared and recorded. It stands still from a failure to a reset.
class RtlCore {
 public:
  /// Who watches. All must outlive the core.
  struct Audience {
    Observer& observer;
    Lockstep* lockstep = nullptr;
    WaveRecorder* recorder = nullptr;
  };

  /// The machine must outlive the core.
  RtlCore(const Machine& machine, RtlLibrary library, const PowerUp& power_up,
          const Audience& audience);
  ~RtlCore();

  /// The first half of a cycle's work, while the clock is low, and the edge that ends the cycle.
  void settle(bool reset_n);
  void clock_edge();

  /// The next reset begins with new registers and memories.
  void power_up_at_reset(const PowerUp& power_up);
  void inject_error(std::uint64_t nth) { operations_to_error_ = nth; }

  AxiMaster& master() { return master_; }
  [[nodiscard]] const RtlOutputs& outputs() const { return now_.outputs; }
  RoccMaster& rocc() { return rocc_; }
  /// Of a run that has ended since the last call.
  std::optional<Outcome> take_outcome() { return std::exchange(outcome_, std::nullopt); }
  /// Tells of a register write that the RTL accepted.
  void note_register_write(std::uint32_t offset, std::uint32_t value);
  /// What the RAM word holds, as far as the host and the trace port have said.
  Value& ram_word(RamAddress address) { return ram_[address]; }
  /// The same of the buffer.
  [[nodiscard]] std::span<const std::uint8_t> buffer() const { return resolver_.buffer(); }
  /// Tells of the host's write to the buffer.
  void note_bytes(unsigned offset, std::span<const std::uint8_t> bytes) {
    resolver_.note_bytes(offset, bytes);
  }

  /// A failure raises it too, so that a waiting host wakes up.
  [[nodiscard]] bool irq() const { return failure_ || (now_.inputs.rst_n && now_.outputs.irq); }

  /// Keeps the first failure, with its time and place.
  void fail(RtlFailure failure);
  [[nodiscard]] const std::optional<RtlFailure>& failure() const { return failure_; }

  /// The cycles of all runs so far.
  [[nodiscard]] Cycle elapsed() const { return clock_.elapsed; }
  /// For cycles that have passed outside the runs, and that a trace window counts.
  void resume_at(Cycle elapsed) { clock_.elapsed = elapsed; }
  /// Since power-up.
  [[nodiscard]] LineCoverage line_coverage() const { return read_line_coverage(rtl_->instance()); }

 private:
  class Waves;

  [[nodiscard]] std::unique_ptr<RtlLookahead> powered_up() const;
  void evaluate(bool clock);
  void read_sample();
  void read_ram_writes();
  void judge_cycle();
  void check_trace_port();
  void report_step();
  void serve_rocc();
  void breach(std::string_view rule);

  const Machine& machine_;
  Encoding encoding_;
  RtlLibrary library_;
  PowerUp power_up_;
  Audience audience_;
  std::unique_ptr<RtlLookahead> rtl_;
  std::unique_ptr<Waves> waves_;
  AxiMaster master_;
  RoccMaster rocc_;
  bool has_rocc_;

  RtlCycle now_;
  WordResolver resolver_;
  Word word_;
  ClockCycle clock_;
  Cycle run_cycles_ = 0;
  std::vector<Value> ram_;
  std::uint64_t operations_to_error_ = 0;
  std::optional<RtlFailure> failure_;
  std::optional<Outcome> outcome_;
  bool wants_power_up_ = false;
  bool has_been_reset_ = false;
  bool in_run_ = false;
  bool irq_enabled_ = false;
  bool awaits_run_ = false;  ///< START was written, and no run has ended since.
  unsigned cycles_waited_ = 0;
};

}  // namespace isovp
