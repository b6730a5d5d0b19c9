#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "models/execution/pipeline.hpp"

namespace isovp {

/// Passes each event on in the order of attachment. If an observer stops a step, the later ones do
/// not see it. For those that want it, this also joins each write-back with its operands.
class ObserverList final : public Observer {
 public:
  /// The machine must outlive the list.
  explicit ObserverList(const Machine& machine) : machine_(machine) {}

  /// Before the host's first write.
  void attach(Observer& observer) {
    observers_.push_back(&observer);
    if (observer.wants_operations() && !pipeline_) pipeline_.emplace(machine_);
  }

  /// What the steps so far have left in the RAM and in flight, if an observer wants operations.
  [[nodiscard]] const std::optional<Pipeline>& pipeline() const { return pipeline_; }

  void on_host_write(RamAddress address, const Value& value) override {
    if (pipeline_) pipeline_->host_write(address, value);
    for (Observer* observer : observers_) observer->on_host_write(address, value);
  }
  void on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) override {
    for (Observer* observer : observers_) observer->on_host_bytes(offset, bytes);
  }
  void on_start(RomAddress entry) override {
    if (pipeline_) pipeline_->start();
    for (Observer* observer : observers_) observer->on_start(entry);
  }
  Verdict on_step(const Step& step) override {
    return pipeline_ && step.word.opcode == Opcode::datapath ? pass_on_with_operations(step)
                                                             : pass_on(step);
  }
  bool takes_block(const DecodedBlock& block, Cycle cycle) override {
    return std::ranges::all_of(
        observers_, [&](Observer* observer) { return observer->takes_block(block, cycle); });
  }
  /// All see it, since all of it has run.
  Verdict on_block(const BlockRun& run) override {
    Verdict verdict = Verdict::go_on;
    for (Observer* observer : observers_) verdict = std::min(verdict, observer->on_block(run));
    return verdict;
  }
  void on_load(RamAddress address, const Value& value) override {
    if (pipeline_) pipeline_->host_write(address, value);
    for (Observer* observer : observers_) observer->on_load(address, value);
  }
  void on_finish(Cycle cycles, Fault fault) override {
    for (Observer* observer : observers_) observer->on_finish(cycles, fault);
  }

 private:
  Verdict pass_on(const Step& step) {
    for (Observer* observer : observers_) {
      if (observer->on_step(step) == Verdict::stop) return Verdict::stop;
    }
    return Verdict::go_on;
  }

  [[gnu::noinline]] Verdict pass_on_with_operations(Step step) {
    std::array<RetiredOperation, max_lanes> retired;
    std::size_t count = 0;
    pipeline_->step(step.cycle, step.pc, step.word, step.flag,
                    [&](const RetiredOperation& operation, Value& value) {
                      value = *step.written[operation.lane];
                      retired[count++] = operation;
                    });
    step.retired = std::span(retired).first(count);
    return pass_on(step);
  }

  const Machine& machine_;
  std::vector<Observer*> observers_;
  std::optional<Pipeline> pipeline_;
};

}  // namespace isovp
