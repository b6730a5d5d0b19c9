#pragma once

#include <systemc>

#include "models/bus/skipping_clock.hpp"

namespace isovp {

/// A clock that can be stopped, and that costs a fraction of an sc_clock.
class Clock final : public sc_core::sc_module {
 public:
  /// Without falling edges the wave has no level, only an event for each rising one. That event is
  /// the timed one itself, which saves a delta cycle.
  enum class Edges : bool { rising, both };

  /// Without falling edges, it also skips those that the accelerator sleeps through. A process that
  /// begins to wait for an edge ends that.
  class Wave final : public sc_core::sc_signal<bool>, public SkippingClock {
   public:
    Wave(const char* name, Clock& clock) : sc_signal(name), clock_(clock) {}
    [[nodiscard]] const sc_core::sc_event& posedge_event() const override;
    void skip(Cycle edges) override;
    [[nodiscard]] Cycle skipped() const override;

   private:
    Clock& clock_;
  };

  Wave wave;
  sc_core::sc_signal<sc_core::sc_time> period;

  Clock(const sc_core::sc_module_name& name, double mhz, Edges edges = Edges::both);

  /// In whole picoseconds, as a clock of this frequency has it.
  static sc_core::sc_time period_of(double mhz);

  /// The wave begins with a low half period.
  void start() { start(half_period_); }
  void start(const sc_core::sc_time& until_rise);
  void stop();

 private:
  SC_HAS_PROCESS(Clock);

  void toggle();
  void rise();
  void stop_skipping();

  Edges edges_;
  sc_core::sc_time half_period_;
  sc_core::sc_event rise_;  ///< With both edges, only the first after a start.
  bool running_ = false;
  // In ticks of the kernel:
  std::uint64_t skip_began_ = 0;  ///< The edge before the skipped ones.
  std::uint64_t skip_ends_ = 0;   ///< The edge after them; 0 if there are none.
  std::uint64_t awaited_at_ = 0;  ///< When a process last began to wait for an edge.
};

/// Lets a clock, if there is one, run for as long as it lives.
class RunningClock {
 public:
  explicit RunningClock(Clock* clock) : clock_(clock) {
    if (clock_ != nullptr) clock_->start();
  }
  RunningClock(const RunningClock&) = delete;
  RunningClock& operator=(const RunningClock&) = delete;
  ~RunningClock() {
    if (clock_ != nullptr) clock_->stop();
  }

 private:
  Clock* clock_;
};

}  // namespace isovp
