#include "platform/cosim/rtl_multiplier.hpp"

#include <cstring>

#include <fmt/format.h>

#include "models/bus/map/multiplier_registers.h"
#include "models/reference/integers.hpp"
#include "platform/cosim/lockstep.hpp"
#include "platform/cosim/packed_value.hpp"

namespace isovp {

RtlMultiplier::RtlMultiplier(const sc_core::sc_module_name& name, const Machine& machine,
                             const RtlLibrary& library, const PowerUp& power_up, bool is_lockstep,
                             WaveRecorder* recorder)
    : TlmMultiplier(name, machine),
      form_(machine.representation),
      title_(fmt::format("design {}, {}", machine.design.name, machine.prime.name)),
      patience_(4 * (machine.design.mul.latency + machine.design.multiplier_access_cycles)),
      is_lockstep_(is_lockstep),
      instance_(library.instantiate(power_up)),
      recorder_(recorder) {
  if (recorder != nullptr)
    inside_.emplace(recorder->waveform(), instance_->dump(), "rtl.top", "clk_i");
}

void RtlMultiplier::b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay) {
  // The port cannot carry anything else.
  if (txn.get_data_length() != sizeof(Limb) || txn.get_byte_enable_ptr() != nullptr ||
      !(txn.is_read() || txn.is_write()))
    return TlmMultiplier::b_transport(txn, delay);

  sc_core::sc_time own_delay = delay;
  const RtlOutputs answer = access(txn, own_delay);
  TlmMultiplier::b_transport(txn, delay);
  if (answer.error != txn.is_response_error())
    breach(answer.error ? "it refuses a good access" : "it takes a bad access");
  if (answer.error) return;

  if (txn.is_read()) {
    Limb expected = 0;
    std::memcpy(&expected, txn.get_data_ptr(), sizeof expected);
    if (expected != answer.data)
      compare("the data of a read", fmt::format("{:#x}", expected),
              fmt::format("{:#x}", answer.data));
    std::memcpy(txn.get_data_ptr(), &answer.data, sizeof answer.data);
  }
  if (delay != own_delay)
    compare("the end of an access", std::to_string(cycle_at(delay)), std::to_string(cycle_));
  delay = own_delay;
}

RtlOutputs RtlMultiplier::access(const tlm::tlm_generic_payload& txn, sc_core::sc_time& delay) {
  if (!inputs_.rst_n) {
    evaluate(false);
    evaluate(true);
    inputs_.rst_n = true;
  }
  align(delay);
  const Cycle first = std::max(cycle_at(delay), cycle_);
  while (outputs_.busy && cycle_ < first) tick();
  cycle_ = first;

  inputs_.valid = true;
  inputs_.write = txn.is_write();
  inputs_.address = static_cast<std::uint32_t>(txn.get_address());
  if (txn.is_write()) std::memcpy(&inputs_.data, txn.get_data_ptr(), sizeof inputs_.data);
  RtlOutputs answer;
  tick_until([&] { return (answer = tick()).ready; }, "an access does not end");
  inputs_.valid = false;
  if (txn.is_write() && txn.get_address() == MULTIPLIER_START) {
    inputs_.flip = starts_to_error_ == 1 ? 1 : 0;
    if (starts_to_error_ != 0) --starts_to_error_;
  }
  delay += sc_core::sc_time::from_value((cycle_ - cycle_at(delay)) * period().value());
  return answer;
}

void RtlMultiplier::begin(const Value& a, const Value& b, sc_core::sc_time& delay) {
  // The product would be undefined, and the RTL is not to be blamed for it.
  if (is_lockstep_ && !(invariant_breach(form_, a) + invariant_breach(form_, b)).empty()) {
    throw MachineError(fmt::format("an operand of the multiplier is not below p in cycle {} ({})",
                                   cycle_, title_));
  }
  TlmMultiplier::begin(a, b, delay);
}

const Value& RtlMultiplier::await_product(sc_core::sc_time& delay) {
  const Value& expected = TlmMultiplier::await_product(delay);
  if (finished_.empty())
    tick_until([&] { return tick(), !finished_.empty(); }, "a product does not end");
  product_ = finished_.front();
  finished_.pop_front();
  if (product_ != expected) {
    compare("the result of `mul`", hex_text(from_converted(form_, expected)),
            hex_text(from_converted(form_, product_)));
  }
  return product_;
}

RtlOutputs RtlMultiplier::tick() {
  evaluate(false);
  const RtlOutputs before = outputs_;
  const ClockCycle cycle{.number = cycle_, .elapsed = cycle_ + 1, .reset_n = true};
  if (recorder_ != nullptr && recorder_->wants(cycle)) {
    inside_->apply(instance_->dump());
    recorder_->write(cycle);
  }
  evaluate(true);
  ++cycle_;
  if (before.busy && !outputs_.busy) {
    PackedBits bits{};
    instance_->read_ram_data(bits);
    finished_.push_back(unpack_value(form_, bits));
  }
  return before;
}

void RtlMultiplier::tick_until(const std::function<bool()>& is_done, std::string_view what) {
  for (Cycle waited = 0; !is_done(); ++waited) {
    if (waited == patience_) breach(what);
  }
}

void RtlMultiplier::evaluate(bool clock) {
  try {
    instance_->evaluate(clock, inputs_, outputs_);
  } catch (const std::runtime_error& error) {
    breach(error.what());
  }
}

Cycle RtlMultiplier::cycle_at(const sc_core::sc_time& delay) const {
  return (sc_core::sc_time_stamp() + delay).value() / period().value();
}

void RtlMultiplier::compare(std::string_view subject, const std::string& model,
                            const std::string& rtl) const {
  if (!is_lockstep_) return;
  throw MultiplierFailure(std::string(subject),
                          fmt::format("RTL and model first disagree in cycle {} ({}), on {}{}",
                                      cycle_, title_, subject, both_sides("value", model, rtl)));
}

void RtlMultiplier::breach(std::string_view rule) const {
  throw MultiplierFailure(std::string(rule),
                          fmt::format("the RTL fails in cycle {} ({}): {}", cycle_, title_, rule));
}

}  // namespace isovp
