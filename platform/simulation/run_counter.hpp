#pragma once

#include <array>
#include <map>
#include <string>

#include "models/design/machine.hpp"
#include "models/execution/call_stack.hpp"
#include "models/isa/image.hpp"
#include "models/types/observer.hpp"

namespace isovp {

struct OperationCounts {
  std::array<std::uint64_t, op_names.size()> by_kind{};
  std::uint64_t checked = 0;

  bool operator==(const OperationCounts&) const = default;
  std::uint64_t operator[](OpKind kind) const { return by_kind[static_cast<unsigned>(kind)]; }
  OperationCounts& operator+=(const OperationCounts& other);
  [[nodiscard]] std::uint64_t field_operations() const;
};

/// Counts the retired operations of a run, and times its routines.
class RunCounter final : public Observer {
 public:
  /// Both must outlive the counter.
  RunCounter(const Machine& machine, const Image& image) : machine_(machine), image_(image) {}

  void on_start(RomAddress entry) override;
  Verdict on_step(const Step& step) override;
  bool takes_block(const DecodedBlock& /*block*/, Cycle /*cycle*/) override { return true; }
  Verdict on_block(const BlockRun& run) override;

  [[nodiscard]] const OperationCounts& operations() const { return operations_; }

  /// The cycles of the longest call of each routine that ran, the calling word included.
  [[nodiscard]] std::map<std::string, Cycle> routine_cycles() const;

 private:
  void follow_calls(Cycle cycle, RomAddress pc, const Word& word);

  const Machine& machine_;
  const Image& image_;
  OperationCounts operations_;
  CallStack calls_;
  std::map<RomAddress, Cycle> cycles_by_address_;
};

}  // namespace isovp
