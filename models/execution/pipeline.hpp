#pragma once

#include <array>

#include "models/design/machine.hpp"
#include "models/types/cycle_history.hpp"
#include "models/types/observer.hpp"
#include "models/types/versioned_ram.hpp"

namespace isovp {

/// The lane of a ROM word that writes back.
struct WriteSite {
  RomAddress pc = 0;
  unsigned lane = 0;

  auto operator<=>(const WriteSite&) const = default;
};

/// A RAM word's content, and the write that brought it.
struct Written {
  Value value;
  RamAddress word = idle_address;  ///< Idle if nothing was written yet.
  bool converted = false;          ///< It is the converter's output, and no field element.
  bool is_set = false;             ///< The debugger has changed the value since.
  Cycle cycle = 0;                 ///< 0 for the host.
  WriteSite site{};
};

/// The RAM and the operations in flight, as the instruction set defines them: a write-back belongs
/// to the read that lies Result::delay cycles back. It assumes a legal schedule, and computes
/// nothing itself.
class Pipeline {
 public:
  /// What a lane read in one cycle.
  struct Issue {
    Cycle cycle = 0;
    RomAddress pc = 0;
    RamAddress read_a = idle_address;
    RamAddress read_b = idle_address;
    VersionedRam<Written>::Version a = 0;
    VersionedRam<Written>::Version b = 0;
    bool flag = false;
  };

  /// The machine must outlive the pipeline.
  explicit Pipeline(const Machine& machine)
      : machine_(&machine),
        ram_(machine.design.ram_words, machine.writes_in_flight()),
        issues_(machine.longest_delay()) {}

  [[nodiscard]] const VersionedRam<Written>& ram() const { return ram_; }
  void host_write(RamAddress address, const Value& value) {
    ram_.overwrite(address) = {value, address};
  }

  /// A write while nothing is in flight, which needs no new version and keeps no record.
  void put(RamAddress address, const Value& value) {
    Written& written = ram_.amend(address, /*apart=*/false);
    written.value = value;
    written.word = address;
  }

  /// The write with which the `load` at `pc` ends.
  void load(RamAddress address, const Value& value, Cycle cycle, RomAddress pc) {
    ram_.overwrite(address) = {.value = value, .word = address, .cycle = cycle, .site = {pc, 0}};
  }

  /// Changes a word for the reads from `cycle` on, and for one that has just bypassed its write.
  void amend(RamAddress address, const Value& value, Cycle cycle) {
    const bool is_bypassed = machine_->design.bypass && ram_[address].cycle + 1 == cycle;
    Written& written = ram_.amend(address, !is_bypassed);
    written.value = value;
    written.word = address;
    written.is_set = true;
  }

  /// Forgets what is in flight, since each run counts its cycles from 1.
  void start() { issues_.clear(); }

  /// Null if the lane read nothing in that cycle, which must be within the longest delay.
  [[nodiscard]] const Issue* issue_at(Cycle cycle, unsigned lane) const {
    const Issue& issue = issues_[cycle][lane];
    return issue.cycle == cycle && cycle != 0 ? &issue : nullptr;
  }

  /// Carries out a datapath word. For each write-back, `produce(operation, value)` fills in the
  /// value.
  template <typename Produce>
  void step(Cycle cycle, RomAddress pc, const Word& word, bool flag, Produce produce) {
    const bool bypass = machine_->design.bypass;
    if (!bypass) read_operands(cycle, pc, word, flag);
    for (unsigned lane = 0; lane < machine_->write_lanes(); ++lane) {
      if (word.lanes[lane].writes()) write_back(cycle, {pc, lane}, word.lanes[lane], produce);
    }
    if (bypass) read_operands(cycle, pc, word, flag);
  }

 private:
  void read_operands(Cycle cycle, RomAddress pc, const Word& word, bool flag) {
    for (unsigned index = 0; index < machine_->read_lanes(); ++index) {
      const Lane& lane = word.lanes[index];
      if (!lane.reads()) continue;
      issues_[cycle][index] = {cycle,
                               pc,
                               lane.read_a,
                               lane.read_b,
                               ram_.version_of(lane.read_a),
                               ram_.version_of(lane.read_b),
                               flag};
    }
  }

  template <typename Produce>
  void write_back(Cycle cycle, WriteSite site, const Lane& lane, Produce& produce) {
    const Result& result = machine_->results[lane.result];
    const Cycle issued = cycle - result.delay;
    const Issue& real = issues_[issued][result.read_lane];
    const Issue& imaginary = issues_[machine_->last_read(result, issued)][result.read_lane];

    Written& target = ram_.overwrite(lane.write);
    target.word = lane.write;
    target.converted = result.kind == OpKind::convert ||
                       (result.kind == OpKind::select && ram_.content(real.a).converted);
    target.is_set = false;
    target.cycle = cycle;
    target.site = site;
    produce(RetiredOperation{site.lane, &result, &target.value, real.cycle == issued ? issued : 0,
                             real.read_a, real.read_b, operands_of(real), operands_of(imaginary)},
            target.value);
  }

  [[nodiscard]] OperandPair operands_of(const Issue& issue) const {
    return {&ram_.content(issue.a).value, &ram_.content(issue.b).value, issue.flag};
  }

  const Machine* machine_;
  VersionedRam<Written> ram_;
  CycleHistory<std::array<Issue, max_lanes>> issues_;
};

}  // namespace isovp
