#pragma once

#include <algorithm>
#include <string>

#include "models/execution/executor.hpp"
#include "models/isa/image.hpp"

namespace isovp {

/// All that is needed to repeat the one run of a simulation: what the host gave it, and how far it
/// came. Attach it to the simulation, and then add the failure, if there was one.
class Recording final : public Observer {
 public:
  /// The machine must outlive the recording.
  explicit Recording(const Machine& machine) : loaded(machine) {}

  Executor loaded;  ///< As the host left it, before the run.
  Cycle last = 0;   ///< The first cycle that cannot be replayed: a fault, or after the run.
  std::string failure;
  Cycle failure_cycle = 0;
  bool can_go_on = false;  ///< The failure is a wrong value, past which a replay may continue.

 private:
  void on_host_write(RamAddress address, const Value& value) override {
    loaded.host_write(address, value);
  }
  void on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) override {
    std::ranges::copy(bytes, loaded.buffer().subspan(offset).begin());
  }
  Verdict on_step(const Step& step) override {
    last = step.cycle;  // A run that an exception abandons never finishes.
    return Verdict::go_on;
  }
  void on_finish(Cycle cycles, Fault fault) override {
    last = fault == Fault::none ? cycles + 1 : cycles;
  }
};

}  // namespace isovp
