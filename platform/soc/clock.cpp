#include "platform/soc/clock.hpp"

#include <algorithm>

namespace isovp {
namespace {

sc_core::sc_time half_period(double mhz) { return {0.5 / mhz, sc_core::SC_US}; }

std::uint64_t now() { return sc_core::sc_time_stamp().value(); }

}  // namespace

Clock::Clock(const sc_core::sc_module_name& name, double mhz, Edges edges)
    : sc_module(name),
      wave("wave", *this),
      period("period", period_of(mhz)),
      edges_(edges),
      half_period_(half_period(mhz)) {
  if (edges == Edges::both) {
    SC_METHOD(toggle);
  } else {
    SC_METHOD(rise);
  }
  sensitive << rise_;
  dont_initialize();
}

const sc_core::sc_event& Clock::Wave::posedge_event() const {
  if (clock_.edges_ == Edges::both) return sc_signal::posedge_event();
  clock_.awaited_at_ = now();
  clock_.stop_skipping();
  return clock_.rise_;
}

void Clock::Wave::skip(Cycle edges) {
  if (edges == 0) clock_.stop_skipping();
  clock_.skip_ends_ = 0;
  // One who waits for an edge is likely to wait for the next.
  const std::uint64_t ticks = clock_.period.read().value();
  if (edges == 0 || clock_.edges_ == Edges::both || !clock_.running_ ||
      clock_.awaited_at_ + ticks >= now())
    return;
  clock_.skip_began_ = now();
  clock_.skip_ends_ = now() + (edges + 1) * ticks;
  clock_.rise_.cancel();
  clock_.rise_.notify(sc_core::sc_time::from_value((edges + 1) * ticks));
}

Cycle Clock::Wave::skipped() const {
  const std::uint64_t end = std::min(now(), clock_.skip_ends_);
  return end <= clock_.skip_began_ ? 0
                                   : (end - clock_.skip_began_ - 1) / clock_.period.read().value();
}

/// An edge at this very time counts as skipped.
void Clock::stop_skipping() {
  if (skip_ends_ <= now()) return;
  const std::uint64_t ticks = period.read().value();
  skip_ends_ = now() + ticks - (now() - skip_began_) % ticks;
  if (running_) rise_.notify(sc_core::sc_time::from_value(skip_ends_ - now()));
}

sc_core::sc_time Clock::period_of(double mhz) { return 2 * half_period(mhz); }

void Clock::start(const sc_core::sc_time& until_rise) {
  running_ = true;
  rise_.notify(until_rise);
}

void Clock::stop() {
  running_ = false;
  stop_skipping();
  if (edges_ == Edges::rising) rise_.cancel();
}

void Clock::toggle() {
  if (running_ || wave.read()) wave.write(!wave.read());
  if (running_) next_trigger(half_period_);
}

void Clock::rise() {
  // The accelerator may have come first on this edge.
  if (running_ && skip_ends_ <= now()) rise_.notify(period.read());
}

}  // namespace isovp
