#include "platform/soc/clock.hpp"

namespace isovp {
namespace {

sc_core::sc_time half_period(double mhz) { return {0.5 / mhz, sc_core::SC_US}; }

}  // namespace

Clock::Clock(const sc_core::sc_module_name& name, double mhz)
    : sc_module(name), period("period", 2 * half_period(mhz)), half_period_(half_period(mhz)) {
  SC_METHOD(toggle);
  sensitive << started_;
  dont_initialize();
}

void Clock::start() {
  running_ = true;
  started_.notify(half_period_);
}

void Clock::toggle() {
  wave.write(running_ && !wave.read());
  if (running_) next_trigger(half_period_);
}

}  // namespace isovp
