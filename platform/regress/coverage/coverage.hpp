#pragma once

#include <map>
#include <string>

#include "models/design/machine.hpp"
#include "models/execution/call_stack.hpp"
#include "models/isa/image.hpp"
#include "models/types/observer.hpp"
#include "platform/cosim/axi_master.hpp"
#include "platform/regress/coverage/branch_coverage.hpp"
#include "platform/regress/coverage/carry_coverage.hpp"
#include "platform/regress/coverage/compare_coverage.hpp"
#include "platform/regress/coverage/transfer_coverage.hpp"
#include "platform/regress/host_script.hpp"

namespace isovp {

/// Watches what really ran, and marks the coverage bins that it reached.
class FunctionalCoverage final : public Observer {
 public:
  /// Both must outlive it. The image may change between runs.
  FunctionalCoverage(const Machine& machine, const Image& image);

  /// Every bin. Taking them starts the count anew.
  Bins take();

  [[nodiscard]] bool wants_operations() const override { return true; }
  void on_start(RomAddress entry) override;
  Verdict on_step(const Step& step) override;
  void on_finish(Cycle cycles, Fault fault) override;

  /// A step that the host has carried out: an access, or any other.
  void on_host_access(const BusStep& step, const AxiAnswer& answer);
  void on_host_step(const BusStep& step);

 private:
  void hit(const std::string& name, bool condition = true);
  void see_issue(const Step& step, unsigned lane);
  void see_conversion_start(const Step& step);
  void see_write_back(const RetiredOperation& operation);
  void see_product(const RetiredOperation& operation);
  void see_operand(const Value& value);
  void see_sequencer_word(const Step& step);

  const Machine& machine_;
  const Image& image_;
  Value largest_;
  Value zero_as_p_;
  std::unique_ptr<CarryCoverage> carries_;
  Bins bins_;
  CallStack stack_;

  /// Products that a unit has taken as fast as it can.
  struct Streak {
    Cycle latest_issue = 0;
    unsigned length = 0;
  };

  /// Of the present run.
  struct Run {
    bool is_on = false;
    Word previous;
    Cycle latest_call = 0;
    Cycle latest_byte_word = 0;
    Cycle latest_conversion = 0;
    std::map<unsigned, Streak> products{};  ///< By unit.
    unsigned sponge_position = 0;
    BranchCoverage branches{};
    CompareCoverage compares{};
    TransferCoverage transfers{};
  };
  Run run_;
};

}  // namespace isovp
