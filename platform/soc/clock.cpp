#include "platform/soc/clock.hpp"

namespace isovp {
namespace {

sc_core::sc_time half_period(double mhz) { return {0.5 / mhz, sc_core::SC_US}; }

}  // namespace

Clock::Clock(const sc_core::sc_module_name& name, double mhz, Edges edges)
    : sc_module(name),
      wave("wave", edges == Edges::rising ? &rise_ : nullptr),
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

sc_core::sc_time Clock::period_of(double mhz) { return 2 * half_period(mhz); }

void Clock::start(const sc_core::sc_time& until_rise) {
  running_ = true;
  rise_.notify(until_rise);
}

void Clock::stop() {
  running_ = false;
  if (edges_ == Edges::rising) rise_.cancel();
}

void Clock::toggle() {
  if (running_ || wave.read()) wave.write(!wave.read());
  if (running_) next_trigger(half_period_);
}

void Clock::rise() {
  if (running_) rise_.notify(period.read());
}

}  // namespace isovp
