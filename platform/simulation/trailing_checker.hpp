#pragma once

#include <memory>

#include "models/reference/checker.hpp"

namespace isovp {

/// The GMP checker, which in a long run may trail behind the machine: after a whole block, or on a
/// second core. It has caught up when the run finishes. A mismatch is then still the run's first,
/// with its own cycle, but the machine has gone some way past it.
class TrailingChecker final : public Observer {
 public:
  /// With `has_core`, it may use a thread.
  TrailingChecker(const Machine& machine, Comparison comparison, bool has_core);
  ~TrailingChecker() override;

  /// Between runs. Forbid it where anything shows what the machine does after a mismatch.
  void allow_trailing(bool allowed) { may_trail_ = allowed; }

  void on_host_write(RamAddress address, const Value& value) override;
  void on_start(RomAddress entry) override;
  Verdict on_step(const Step& step) override;
  bool takes_block(const DecodedBlock& block, Cycle cycle) override;
  Verdict on_block(const BlockRun& run) override;
  void on_load(RamAddress address, const Value& value) override;
  void on_finish(Cycle cycles, Fault fault) override;

  /// Between runs.
  [[nodiscard]] const Checker& checker() const { return checker_; }

 private:
  class Thread;

  /// Whether it trails in this cycle. The first that does starts the thread.
  bool trails(Cycle cycle);

  Checker checker_;
  unsigned limbs_;
  bool has_core_;
  bool may_trail_ = false;
  std::unique_ptr<Thread> thread_;  ///< While there is one, only it touches the checker.
};

}  // namespace isovp
