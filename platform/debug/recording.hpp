#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/types/machine.hpp"
#include "models/types/observer.hpp"

namespace isovp {

/// All that is needed to repeat a run: what the host gave it, and how far it came.
struct Recording {
  std::vector<std::optional<Value>> ram;
  Bytes buffer;
  Cycle last = 0;  ///< The first cycle that cannot be replayed: a fault, or after the run.
  std::uint64_t inject = 0;
  std::string failure;
  Cycle failure_cycle = 0;
};

/// Records the one run of a simulation. Its owner adds `inject` and the failure.
class Recorder final : public Observer {
 public:
  explicit Recorder(const Machine& machine);

  void on_host_write(RamAddress address, const Value& value) override;
  void on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) override;
  Verdict on_step(const Step& step) override;
  void on_finish(Cycle cycles, Fault fault) override;

  [[nodiscard]] const Recording& recording() const { return recording_; }

 private:
  Recording recording_;
};

}  // namespace isovp
