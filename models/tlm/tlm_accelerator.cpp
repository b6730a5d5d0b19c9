#include "models/tlm/tlm_accelerator.hpp"

#include <limits>
#include <utility>

namespace isovp {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

TlmAccelerator::TlmAccelerator(const sc_core::sc_module_name& name, Machine description)
    : RegisterTarget(name, std::move(description)),
      rom_(machine().design.rom_words),
      executor_(machine()) {
  SC_METHOD(keep_time);
  sensitive << something_due_ << clock_period;
}

CycleCounter::Position TlmAccelerator::position_after(const sc_time& delay) {
  // A thread may see a new period before keep_time() does.
  clock_.set_period(sc_time_stamp(), clock_period.read());
  return clock_.position_at(sc_time_stamp() + delay);
}

void TlmAccelerator::spend_cycles(unsigned cycles, sc_time& delay) {
  // An initiator that runs ahead of the kernel must see the state at its own time.
  const Position begin = position_after(delay);
  catch_up(begin);
  present_ = begin + CycleCounter::cycles(cycles);
  delay += sc_time::from_value(clock_period.read().value() * cycles);
}

void TlmAccelerator::start_core(RomAddress entry, Cycle limit, const sc_time& /*delay*/) {
  observers().on_start(entry);
  outcome_ = executor_.run(rom_, entry, limit == 0 ? std::numeric_limits<Cycle>::max() : limit,
                           observers(), &blocks_);
  observers().on_finish(outcome_.cycles, outcome_.fault);

  run_begin_ = present_ + CycleCounter::cycles(1);
  run_end_ = run_begin_ + CycleCounter::cycles(outcome_.cycles);
  wake_at(run_end_);
}

Cycle TlmAccelerator::cycles_so_far(const sc_time& delay) const {
  const Position now = clock_.position_at(sc_time_stamp() + delay);
  if (now <= run_begin_) return 0;
  // A register shows what it held before the edge on which it is read.
  return std::min(static_cast<Cycle>((now - run_begin_ - 1) >> CycleCounter::fraction_bits),
                  outcome_.cycles);
}

void TlmAccelerator::catch_up(Position now) {
  if (!busy() || now < run_end_) return;
  present_ = run_end_;
  finish(outcome_);
}

void TlmAccelerator::request_irq(bool level) {
  if (level == std::exchange(requested_irq_, level)) return;
  irq_changes_.push_back({present_, level});
  wake_at(irq_changes_.front().due);
}

void TlmAccelerator::cancel_irq_changes() {
  irq_changes_.clear();
  requested_irq_ = false;
}

void TlmAccelerator::wake_at(Position position) {
  if (position <= position_after(sc_core::SC_ZERO_TIME)) {
    something_due_.notify(sc_core::SC_ZERO_TIME);
  } else if (const std::optional<sc_time> time = clock_.time_of(position)) {
    something_due_.notify(*time - sc_time_stamp());
  }
}

/// Does what is due at the kernel's time. An event keeps only its earliest notification, and a new
/// period moves the others, so this may find nothing to do but to ask for the next.
void TlmAccelerator::keep_time() {
  const Position now = position_after(sc_core::SC_ZERO_TIME);
  catch_up(now);
  for (; !irq_changes_.empty() && irq_changes_.front().due <= now; irq_changes_.pop_front())
    drive_irq(irq_changes_.front().level);
  something_due_.cancel();
  if (!irq_changes_.empty()) wake_at(irq_changes_.front().due);
  if (busy()) wake_at(run_end_);
}

}  // namespace isovp
