// The part of HazardMonitor that compares and merges the states of paths, for the static check.
#include <algorithm>
#include <utility>

#include "models/execution/hazard_monitor.hpp"

namespace isovp {
namespace {

/// A cycle by another clock, which shows `to` when its own shows `from`. Nothing lies before 0.
Cycle moved(Cycle cycle, Cycle from, Cycle to) {
  return cycle >= from ? to + (cycle - from) : to - std::min(from - cycle, to);
}

Cycle cycles_until(Cycle cycle, Cycle now) { return std::max(cycle, now) - now; }

}  // namespace

const HazardMonitor::Issue* HazardMonitor::issue_before(Cycle now, Cycle age) const {
  return age < now && issues_[now - age].cycle == now - age ? &issues_[now - age] : nullptr;
}

bool HazardMonitor::agrees(Cycle now, const HazardMonitor& other, Cycle other_now) const {
  const unsigned depth = machine_->longest_delay();
  const auto same_time = [&](Cycle own, Cycle others) {
    return cycles_until(own, now) == cycles_until(others, other_now);
  };
  const auto same_word = [&](const RamWord& own, const RamWord& others) {
    return own.content == others.content && same_time(own.readable_from, others.readable_from);
  };
  const auto same_operands = [](const Operands& own, const Operands& others) {
    return own.a.content == others.a.content && own.b.content == others.b.content;
  };
  for (Cycle age = 1; age <= depth; ++age) {
    const Issue* own = issue_before(now, age);
    const Issue* others = other.issue_before(other_now, age);
    if ((own == nullptr) != (others == nullptr)) return false;
    if (own != nullptr &&
        (own->pc != others->pc || !std::ranges::equal(own->lanes, others->lanes, same_operands)))
      return false;
  }
  return same_time(read_free_from_, other.read_free_from_) &&
         same_time(write_free_from_, other.write_free_from_) &&
         same_time(converter_reset_at_ + depth, other.converter_reset_at_ + depth) &&
         std::ranges::equal(unit_free_from_, other.unit_free_from_, same_time) &&
         std::ranges::equal(ram_, other.ram_, same_word) && buffer_ == other.buffer_;
}

void HazardMonitor::merge(Cycle now, const HazardMonitor& other, Cycle other_now) {
  const auto take_later = [&](Cycle& own, Cycle others) {
    own = std::max(own, moved(others, other_now, now));
  };
  for (std::size_t address = 0; address < ram_.size(); ++address) {
    ram_[address].content = merged(ram_[address].content, other.ram_[address].content);
    take_later(ram_[address].readable_from, other.ram_[address].readable_from);
  }
  for (std::size_t byte = 0; byte < buffer_.size(); ++byte) {
    if (buffer_[byte] != other.buffer_[byte]) buffer_[byte] = Content::maybe_unwritten;
  }
  for (std::size_t unit = 0; unit < unit_free_from_.size(); ++unit)
    take_later(unit_free_from_[unit], other.unit_free_from_[unit]);
  take_later(read_free_from_, other.read_free_from_);
  take_later(write_free_from_, other.write_free_from_);
  take_later(converter_reset_at_, other.converter_reset_at_);

  // A result can be collected only if both paths issued it equally long ago.
  const unsigned depth = machine_->longest_delay() + extra_history;
  for (Cycle age = 1; age <= depth; ++age) {
    if (issue_before(now, age) == nullptr) continue;
    Issue& own = issues_[now - age];
    const Issue* others = other.issue_before(other_now, age);
    if (others == nullptr || others->pc != own.pc) {
      own = {};
      continue;
    }
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      own.lanes[lane] = {merged(own.lanes[lane].a, others->lanes[lane].a),
                         merged(own.lanes[lane].b, others->lanes[lane].b)};
    }
  }
}

void HazardMonitor::move_in_time(Cycle from, Cycle to) {
  const auto move = [&](Cycle& cycle) { cycle = moved(cycle, from, to); };
  const unsigned depth = machine_->longest_delay() + extra_history;
  CycleHistory<Issue> issues(depth);
  for (Cycle age = 1; age <= depth && age < to; ++age) {
    if (const Issue* issue = issue_before(from, age)) move((issues[to - age] = *issue).cycle);
  }
  issues_ = std::move(issues);
  for (RamWord& word : ram_) move(word.readable_from);
  std::ranges::for_each(unit_free_from_, move);
  for (Cycle* cycle : {&read_free_from_, &write_free_from_, &converter_reset_at_}) move(*cycle);
}

}  // namespace isovp
