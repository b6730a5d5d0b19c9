#pragma once

#include <optional>
#include <utility>

#include "models/execution/observer_list.hpp"
#include "platform/regress/case_runner.hpp"
#include "platform/regress/coverage/coverage.hpp"
#include "platform/regress/coverage/range_coverage.hpp"

namespace isovp {

/// The hazard monitor, the GMP checker and coverage, for the runs that begin inside the image.
/// Other runs execute words that the host script wrote, which only lockstep can check.
class CaseMonitors final : public Observer {
 public:
  /// The machine may change its prime; it and the image must outlive the monitors.
  CaseMonitors(const Machine& machine, const Image& image, const SimulationOptions& options)
      : hazards(machine, image),
        coverage(std::in_place, machine, image),
        ranges(machine),
        machine_(machine),
        image_(image),
        comparison_(options.rtl.compare),
        all_(machine) {
    all_.attach(hazards);
    if (options.check) all_.attach(checker_.emplace(machine, options.rtl.compare));
    all_.attach(*coverage);
  }

  void forget() {
    hazards.forget_memory();
    hazard.reset();
    mismatch.reset();
    operands.clear();
    take_bins();
  }

  /// The machine has another prime. Each is made anew in its old place, where the list finds it.
  void follow_prime() {
    hazards.forget_memory();
    for (const auto& [name, reached] : coverage->take()) earlier_bins_[name] |= reached;
    coverage.emplace(machine_, image_);
    if (checker_) checker_.emplace(machine_, comparison_);
  }

  Bins take_bins() {
    Bins bins = std::exchange(earlier_bins_, {});
    for (const auto& [name, reached] : coverage->take()) bins[name] |= reached;
    bins.merge(ranges.take());
    return bins;
  }

  void on_host_write(RamAddress address, const Value& value) override {
    all_.on_host_write(address, value);
  }
  void on_load(RamAddress address, const Value& value) override { all_.on_load(address, value); }
  void on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) override {
    all_.on_host_bytes(offset, bytes);
  }
  void on_start(RomAddress entry) override {
    in_image_ = entry < image_.words.size();
    all_.on_start(entry);
  }
  Verdict on_step(const Step& step) override {
    if (!in_image_) return Verdict::go_on;
    const Verdict verdict = all_.on_step(step);
    const Pipeline& pipeline = *all_.pipeline();
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      if (const Pipeline::Issue* issue = pipeline.issue_at(step.cycle, lane)) {
        operands[{step.pc, lane}] = {pipeline.ram().content(issue->a).value,
                                     pipeline.ram().content(issue->b).value};
      }
    }
    if (verdict == Verdict::go_on) return verdict;
    hazard = hazards.hazard();
    if (!hazard) mismatch = checker_->mismatch();
    return Verdict::stop;
  }
  void on_finish(Cycle cycles, Fault fault) override { all_.on_finish(cycles, fault); }

  HazardMonitor hazards;
  std::optional<FunctionalCoverage> coverage;
  RangeCoverage ranges;  ///< Attached on its own, since it counts the other runs too.
  // Unlike the monitors' own, these outlast the next start.
  std::optional<Hazard> hazard;
  std::optional<Mismatch> mismatch;
  decltype(CaseResult::operands) operands;

 private:
  const Machine& machine_;
  const Image& image_;
  Comparison comparison_;
  Bins earlier_bins_;  ///< Of the primes before the present one.
  std::optional<Checker> checker_;
  ObserverList all_;
  bool in_image_ = false;
};

}  // namespace isovp
