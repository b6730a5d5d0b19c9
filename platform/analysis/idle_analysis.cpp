#include "platform/analysis/idle_analysis.hpp"

#include <algorithm>

#include "models/isa/opcodes.hpp"

namespace isovp {
namespace {

/// How many cycles before an issue are examined for a clash on the write port.
constexpr unsigned clash_horizon = 256;
/// Bounds the memory for a loop that never issues.
constexpr std::size_t max_gap_pieces = 4096;

Idle reason_for_sequencer_word(Opcode opcode) {
  if (is_call(opcode)) return Idle::call;
  return is_branch_word(opcode) ? Idle::branches : Idle::bytes;
}

}  // namespace

IdleAnalysis::IdleAnalysis(const Machine& machine)
    : machine_(machine), slack_before_(0), writes_(0) {}

void IdleAnalysis::start() {
  words_.assign(machine_.design.ram_words, {});
  unit_free_from_.assign(machine_.units.size(), 0);
  read_free_from_ = write_free_from_ = drained_from_ = 0;
  slack_before_ = CycleHistory<Span>(machine_.longest_delay());
  writes_ = CycleHistory<Cycle>(clash_horizon + machine_.transfer_cycles());
}

void IdleAnalysis::follow(const Step& step) {
  const Word& word = step.word;
  const bool is_datapath = word.opcode == Opcode::datapath || word.opcode == Opcode::wait;
  if (word.resets_converter) unit_free_from_[Machine::converter_unit] = 0;
  const bool bypass = machine_.design.bypass;
  if (word.writes() && bypass) write_backs(step);
  if (word.issues()) {
    issue(step);
  } else if (is_datapath) {
    wait({step.cycle, step.cycle + duration(word)});
  } else {
    if (word.opcode == Opcode::store || word.opcode == Opcode::test_zero)
      explain_gap(words_[word.named()], {});
    count(reason_for_sequencer_word(word.opcode)) += duration(word);
  }
  if (word.writes() && !bypass) write_backs(step);
  if (word.returns || !is_datapath) drained_from_ = write_free_from_;
}

void IdleAnalysis::finish() { explain_gap({}, {}); }

void IdleAnalysis::issue(const Step& step) {
  const Word& word = step.word;
  Obstacle unit{Idle::unit_busy};
  for (unsigned index = 0; (word.starts >> index) != 0; ++index) {
    if (((word.starts >> index) & 1) == 0) continue;
    unit.until = std::max(unit.until, unit_free_from_[index]);
    unit_free_from_[index] = step.cycle + machine_.units[index].interval;
  }
  Obstacle operand;
  for (const Lane& lane : word.lanes) {
    operand =
        std::ranges::max({operand, words_[lane.read_a], words_[lane.read_b]}, {}, &Obstacle::until);
  }
  slack_before_[step.cycle] = explain_gap(operand, unit);
  read_free_from_ = step.cycle + machine_.transfer_cycles();
}

void IdleAnalysis::write_backs(const Step& step) {
  write_free_from_ = step.cycle + machine_.transfer_cycles();
  for (const RetiredOperation& operation : step.retired) {
    blame_write_port(step.cycle, operation.issued);
    words_[step.word.lanes[operation.lane].write] = {
        static_cast<Idle>(operation.result->kind),
        machine_.design.bypass ? step.cycle : write_free_from_};
  }
  for (Cycle cycle = step.cycle; cycle < write_free_from_; ++cycle) writes_[cycle] = cycle;
}

/// Only at the write-back is it known whether an earlier issue would have found the port free.
void IdleAnalysis::blame_write_port(Cycle cycle, Cycle issued) {
  const unsigned transfer = machine_.transfer_cycles();
  Span& slack = slack_before_[issued];
  for (Cycle earlier = slack.end; earlier-- > slack.begin;) {
    const Cycle write = earlier + (cycle - issued);
    if (cycle - write > clash_horizon) break;
    if (writes_[write] != write && writes_[write + transfer - 1] != write + transfer - 1) continue;
    --count(Idle::slack);
    ++count(Idle::write_port);
  }
  slack = {};
}

void IdleAnalysis::wait(Span span) {
  if (!gap_.empty() && gap_.back().end == span.begin) {
    gap_.back().end = span.end;
    return;
  }
  if (gap_.size() == max_gap_pieces) explain_gap({}, {});
  gap_.push_back(span);
}

IdleAnalysis::Span IdleAnalysis::explain_gap(Obstacle operand, Obstacle unit) {
  const std::array<Obstacle, 4> obstacles = {
      {{Idle::read_ports, read_free_from_}, operand, unit, {Idle::drain, drained_from_}}};
  Span rest;
  for (const Span& span : gap_) {
    rest = span;
    for (const Obstacle& obstacle : obstacles) {
      const Cycle end = std::clamp(obstacle.until, rest.begin, rest.end);
      count(obstacle.reason) += end - rest.begin;
      rest.begin = end;
    }
    count(Idle::slack) += rest.end - rest.begin;
  }
  gap_.clear();
  return rest;
}

}  // namespace isovp
