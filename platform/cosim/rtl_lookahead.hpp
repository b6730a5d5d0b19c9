#pragma once

#include <cstdint>
#include <memory>

#include "platform/cosim/plugin/rtl_instance.hpp"

namespace isovp {

/// An RtlInstance that in a long run is evaluated ahead on a second core, on the guess that its
/// input pins stay as they are. If one changes after all, the RTL is restored and brought to the
/// present cycle, so the caller sees exactly what it would without the guess.
class RtlLookahead {
 public:
  /// Without `has_core`, it never looks ahead.
  RtlLookahead(std::unique_ptr<RtlInstance> instance, bool has_core);
  ~RtlLookahead();

  void evaluate(bool clock, const RtlInputs& inputs, RtlOutputs& outputs);
  /// Only while the clock is low and a lane writes.
  void read_ram_data(PackedBits& bits) const;

  /// For waves and coverage. An instance that has them cannot be saved, so it is never ahead.
  RtlInstance& instance() const { return *instance_; }

 private:
  class Thread;

  /// Whether the thread had the outputs. If not, it has ended and the instance is at the present.
  bool take_forecast(bool is_as_guessed, RtlOutputs& outputs);

  std::unique_ptr<RtlInstance> instance_;
  bool may_guess_;  ///< A wrong guess costs the run so far again, so it is the last.
  RtlInputs inputs_;
  bool clock_ = false;
  std::uint64_t steady_evaluations_ = 0;
  std::unique_ptr<Thread> thread_;  ///< While there is one, only it touches the instance.
};

}  // namespace isovp
