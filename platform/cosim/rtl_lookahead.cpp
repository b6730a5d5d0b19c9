#include "platform/cosim/rtl_lookahead.hpp"

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "models/support/batch_ring.hpp"

namespace isovp {
namespace {

/// A cycle has two evaluations. A short run pays for no thread, and a host that polls never starts
/// one.
constexpr std::uint64_t evaluations_before_guess = 8192;
constexpr std::size_t evaluations_in_batch = 1024;

/// The outputs after each evaluation, with the clock low and high in turn.
struct Forecast {
  std::vector<RtlOutputs> outputs;
  std::vector<std::uint64_t> ram_data;  ///< Of each cycle in which a lane writes.
};

}  // namespace

/// Clocks the instance until its run ends.
class RtlLookahead::Thread {
 public:
  Thread(RtlInstance& instance, const RtlInputs& inputs, const RtlOutputs& outputs)
      : ram_limbs_(instance.ram_data_limbs()),
        thread_([=, this, &instance] { run(instance, inputs, outputs); }) {}

  ~Thread() {
    ring_.close();
    thread_.join();
  }

  /// Null after the last.
  const RtlOutputs* next() {
    if (forecast_ == nullptr || index_ == forecast_->outputs.size()) {
      forecast_ = ring_.receive();
      if (forecast_ == nullptr) return nullptr;
      index_ = ram_end_ = 0;
    }
    const RtlOutputs& outputs = forecast_->outputs[index_++];
    if (taken_++ % 2 == 0 && outputs.ram_write != 0) ram_end_ += ram_limbs_;
    return &outputs;
  }

  void read_ram_data(PackedBits& bits) const {
    std::copy_n(&forecast_->ram_data[ram_end_ - ram_limbs_], ram_limbs_, bits.begin());
  }

  [[nodiscard]] std::uint64_t taken() const { return taken_; }
  /// Once next() has given null.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  void run(RtlInstance& instance, const RtlInputs& inputs, RtlOutputs outputs) {
    try {
      do {
        fill(ring_.open_batch(), instance, inputs, outputs);
      } while (ring_.send() && outputs.running);
    } catch (const std::runtime_error&) {
      has_failed_ = true;  // The caller meets the error again, in its own cycle.
    }
    ring_.close();
  }

  void fill(Forecast& forecast, RtlInstance& instance, const RtlInputs& inputs,
            RtlOutputs& outputs) const {
    forecast.outputs.clear();
    forecast.ram_data.clear();
    PackedBits bits{};
    while (outputs.running && forecast.outputs.size() < evaluations_in_batch) {
      instance.evaluate(false, inputs, outputs);
      forecast.outputs.push_back(outputs);
      if (outputs.ram_write != 0) {
        instance.read_ram_data(bits);
        forecast.ram_data.insert(forecast.ram_data.end(), bits.begin(), bits.begin() + ram_limbs_);
      }
      instance.evaluate(true, inputs, outputs);
      forecast.outputs.push_back(outputs);
    }
  }

  const unsigned ram_limbs_;
  BatchRing<Forecast> ring_;
  bool has_failed_ = false;

  // The caller's place. It has a cache line of its own, or the two cores would fight over it.
  alignas(64) const Forecast* forecast_ = nullptr;
  std::size_t index_ = 0;
  std::size_t ram_end_ = 0;
  std::uint64_t taken_ = 0;

  std::thread thread_;
};

RtlLookahead::RtlLookahead(std::unique_ptr<RtlInstance> instance, bool has_core)
    : instance_(std::move(instance)), may_guess_(has_core) {}

RtlLookahead::~RtlLookahead() = default;

void RtlLookahead::evaluate(bool clock, const RtlInputs& inputs, RtlOutputs& outputs) {
  if (!may_guess_) return instance_->evaluate(clock, inputs, outputs);

  const bool is_steady = std::exchange(clock_, clock) != clock && inputs == inputs_;
  if (thread_ && take_forecast(is_steady, outputs)) return;

  inputs_ = inputs;
  instance_->evaluate(clock, inputs, outputs);
  steady_evaluations_ = is_steady && outputs.running ? steady_evaluations_ + 1 : 0;
  if (!may_guess_ || !clock || steady_evaluations_ < evaluations_before_guess) return;
  steady_evaluations_ = 0;
  may_guess_ = instance_->save();
  try {
    if (may_guess_) thread_ = std::make_unique<Thread>(*instance_, inputs, outputs);
  } catch (const std::system_error&) {
    may_guess_ = false;  // A cluster may limit a job's threads.
  }
}

bool RtlLookahead::take_forecast(bool is_as_guessed, RtlOutputs& outputs) {
  const std::uint64_t taken = thread_->taken();
  const RtlOutputs* forecast = thread_->next();
  if (forecast != nullptr && is_as_guessed) {
    outputs = *forecast;
    return true;
  }
  const bool is_ahead = forecast != nullptr || thread_->has_failed();
  thread_.reset();
  if (is_ahead) {
    may_guess_ = false;
    instance_->restore();
    for (std::uint64_t index = 0; index < taken; ++index)
      instance_->evaluate(index % 2 == 1, inputs_, outputs);
  }
  return false;
}

void RtlLookahead::read_ram_data(PackedBits& bits) const {
  thread_ ? thread_->read_ram_data(bits) : instance_->read_ram_data(bits);
}

}  // namespace isovp
