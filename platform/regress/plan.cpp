#include "platform/regress/plan.hpp"

#include <limits>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "models/isa/opcodes.hpp"

namespace isovp {
namespace {

constexpr std::uint32_t converter_start = 1U << Machine::converter_unit;

/// What is known of a routine once it is in the image.
struct Callee {
  RomAddress address = 0;
  Cycle cycles = 0;
  bool has_fixed_time = true;  ///< If not, `cycles` means nothing.
};

/// The cycles of one routine, counted from 1 as if no jump were taken. Nothing is in flight where
/// paths part or meet, so the same schedule serves them all.
class RoutineSchedule {
 public:
  RoutineSchedule(const Machine& machine, const std::vector<Callee>& callees)
      : machine_(machine), callees_(callees), unit_free_from_(machine.units.size()) {}

  void add(const Action& action) {
    const Word& word = action.word;
    Cycle begin = (fits_beside_latest(word) ? free_from_ - 1 : free_from_) + action.gap;
    if (action.timing != Action::Timing::at_once) {
      Cycle written = 0;
      for (const Lane& lane : word.lanes)
        written = std::max({written, written_at_[lane.read_a], written_at_[lane.read_b]});
      begin = std::max(begin, written + (action.timing == Action::Timing::after_write ? 1 : 0));
    }
    if (action.loops) {
      open_loop(word, begin);
    } else if (word.is_jump()) {
      add_jump(action, begin);
    } else if (word.opcode != Opcode::datapath) {
      add_sequencer_word(action, begin);
    } else if (word.resets_converter) {
      add_abandoned_conversion(word, begin);
    } else if (machine_.shares_ports) {
      add_transfers(word, begin);
    } else {
      add_operation(word, begin);
    }
    land_jumps(begins_.size());
  }

  /// Appends the routine, and gives the address of each action.
  Callee emit(Image& image, std::vector<RomAddress>& addresses) {
    land_jumps(std::numeric_limits<std::size_t>::max());
    for (const auto& [from, to] : jumps_) slots_.try_emplace(to);
    end_with_return();
    const auto first = static_cast<RomAddress>(image.words.size());
    std::map<Cycle, RomAddress> address_of;
    Cycle next = 1;
    for (const auto& [cycle, slot] : slots_) {
      if (const auto idle = static_cast<std::uint32_t>(cycle - next); idle > 0) {
        image.words.push_back(idle == 1 ? Word{} : Word{.opcode = Opcode::wait, .count = idle});
      }
      address_of[cycle] = static_cast<RomAddress>(image.words.size());
      image.words.push_back(slot.word);
      image.notes.resize(image.words.size());
      for (unsigned lane = 0; lane < max_lanes; ++lane) {
        if (slot.word.lanes[lane].writes())
          image.notes.back().writes[lane].intended_issue = address_of.at(slot.issued[lane]);
      }
      next = cycle + slot.cycles;
    }
    for (const Cycle cycle : begins_) addresses.push_back(address_of.at(cycle));
    for (const auto& [from, to] : jumps_)
      image.words[address_of.at(from)].operand = address_of.at(to);
    return {first, next - 1, has_fixed_time_};
  }

 private:
  struct Slot {
    Word word;
    Cycle cycles = 1;
    std::array<Cycle, max_lanes> issued{};  ///< Of each write-back.
  };

  struct OpenJump {
    Cycle from = 0;                   ///< Of the jump, or of a loop's first word.
    std::optional<Opcode> closing{};  ///< The jump that is to end that loop.
  };

  [[nodiscard]] bool fits_beside_latest(const Word& word) const {
    const auto latest = slots_.find(free_from_ - 1);
    return !machine_.shares_ports && word.writes() && latest != slots_.end() &&
           latest->second.word.issues() &&
           !latest->second.word.lanes[machine_.results[word.lanes[0].result].read_lane].reads();
  }

  /// The lane's port must be free, and the other lane must not write the same word.
  [[nodiscard]] bool can_write(Cycle cycle, unsigned lane, RamAddress address) const {
    const auto slot = slots_.find(cycle);
    if (slot == slots_.end()) return true;
    const auto& lanes = slot->second.word.lanes;
    return !lanes[lane].writes() && std::ranges::count(lanes, address, &Lane::write) == 0;
  }

  Word& begin_at(Cycle cycle) {
    begins_.push_back(cycle);
    free_from_ = cycle + 1;
    return slots_[cycle].word;
  }

  /// The unit itself and those that it borrows.
  [[nodiscard]] std::vector<unsigned> needed_by(unsigned unit) const {
    std::vector<unsigned> needed = {unit};
    for (unsigned other = 0; other < machine_.units.size(); ++other) {
      if ((machine_.units[unit].borrows >> other & 1) != 0) needed.push_back(other);
    }
    return needed;
  }

  [[nodiscard]] Cycle free_from(unsigned unit) const {
    Cycle cycle = 1;
    for (const unsigned needed : needed_by(unit)) cycle = std::max(cycle, unit_free_from_[needed]);
    return cycle;
  }

  void start(unsigned unit, Cycle issue) {
    if (!machine_.units[unit].needs_start()) return;
    slots_[issue].word.starts |= 1U << unit;
    for (const unsigned needed : needed_by(unit))
      unit_free_from_[needed] = issue + machine_.units[unit].interval;
  }

  /// A routine finds its units free and leaves them so. Only the entry uses the converter.
  [[nodiscard]] Cycle last_busy_cycle() const {
    const auto others = std::span(unit_free_from_).subspan(Machine::converter_unit + 1);
    return std::max<Cycle>(std::ranges::max(others), 1) - 1;
  }

  /// Whether shared ports have time for a transfer.
  [[nodiscard]] bool can_transfer(Cycle cycle) const {
    const auto taken = port_cycles_.lower_bound(cycle);
    return taken == port_cycles_.end() || *taken >= cycle + machine_.transfer_cycles();
  }

  Slot& transfer_at(Cycle cycle) {
    for (unsigned row = 0; machine_.shares_ports && row < machine_.transfer_cycles(); ++row)
      port_cycles_.insert(cycle + row);
    return slots_[cycle];
  }

  /// The second load of an earlier operation may also be the first of a later one.
  [[nodiscard]] bool can_load(Cycle cycle, const Lane& operands) const {
    const auto slot = slots_.find(cycle);
    return can_transfer(cycle) ||
           (slot != slots_.end() && slot->second.word.starts == 0 &&
            slot->second.word.lanes[0] == Lane{operands.read_a, operands.read_b});
  }

  /// An operation on shared ports: one or two loads, and a store for each result.
  void add_transfers(const Word& word, Cycle issue) {
    const Lane& operation = word.lanes[0];
    const Result& result = machine_.results[operation.result];
    const auto due = [&](unsigned lane) {
      return issue + machine_.results[word.lanes[lane].result].delay;
    };
    issue = std::max(issue, free_from(result.unit));
    while (!can_load(issue, operation) || !can_transfer(due(0)) ||
           (result.reads() == 2 && !can_transfer(machine_.last_read(result, issue))) ||
           (word.lanes[2].writes() && !can_transfer(due(2))))
      ++issue;

    for (unsigned part = 0; part < result.reads(); ++part) {
      transfer_at(issue + part * machine_.transfer_cycles()).word.lanes[0] = {
          word.lanes[part].read_a, word.lanes[part].read_b};
    }
    begin_at(issue).operation = operation.result;
    start(result.unit, issue);
    if (result.kind == OpKind::convert) conversions_end_ = due(0);
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      const Lane& target = word.lanes[lane];
      if (!target.writes()) continue;
      Slot& store = transfer_at(due(lane));
      store.word.lanes[lane % 2] = {.write = target.write, .result = target.result};
      store.issued[lane % 2] = issue;
      written_at_[target.write] = due(lane) + machine_.transfer_cycles() - 1;
    }
  }

  void add_operation(const Word& word, Cycle issue) {
    const Lane& operation = word.lanes[0];
    const Result& result = machine_.results[operation.result];
    const unsigned lane = result.read_lane;
    issue = std::max(issue, free_from(result.unit));
    while (!can_write(issue + result.delay, lane, operation.write)) ++issue;

    Word& reader = begin_at(issue);
    reader.lanes[lane].read_a = operation.read_a;
    reader.lanes[lane].read_b = operation.read_b;
    start(result.unit, issue);
    if (result.kind == OpKind::convert) conversions_end_ = issue + result.delay;
    Slot& writer = slots_[issue + result.delay];
    writer.word.lanes[lane].write = operation.write;
    writer.word.lanes[lane].result = operation.result;
    writer.issued[lane] = issue;
    written_at_[operation.write] = issue + result.delay;
  }

  void add_abandoned_conversion(const Word& word, Cycle issue) {
    issue = std::max(issue, free_from(Machine::converter_unit));
    while (!can_transfer(issue)) ++issue;
    begin_at(issue).lanes[0].read_a = word.lanes[0].read_a;
    if (machine_.shares_ports) {
      transfer_at(issue).word.operation = static_cast<std::uint8_t>(
          std::ranges::find(machine_.results, OpKind::convert, &Result::kind) -
          machine_.results.begin());
    }
    start(Machine::converter_unit, issue);
    // The reset must spare the earlier conversions that are still in flight.
    const Cycle abandoned = std::max(issue + 2 + word.count, conversions_end_ + 1);
    slots_[abandoned].word.resets_converter = true;
    free_from_ = unit_free_from_[Machine::converter_unit] = abandoned + 1;
  }

  /// The first cycle in which nothing is in flight and every unit is free.
  [[nodiscard]] Cycle quiet_from() const {
    const Cycle behind_slots = slots_.empty() ? 1 : slots_.rbegin()->first + 1;
    return std::max({free_from_, behind_slots, std::ranges::max(unit_free_from_)});
  }

  /// The first time from `begin` on at which no write-back is due for that many cycles.
  [[nodiscard]] Cycle gap_for(Cycle begin, Cycle cycles) const {
    for (auto due = slots_.lower_bound(begin); due != slots_.end() && due->first < begin + cycles;
         ++due) {
      begin = due->first + 1;
    }
    return begin;
  }

  /// Returns the cycle behind the word.
  Cycle place(const Word& word, Cycle begin, Cycle cycles) {
    slots_[begin] = {word, cycles};
    return free_from_ = begin + cycles;
  }

  /// Operations stay in flight through the word, as long as none is due during it.
  void add_sequencer_word(const Action& action, Cycle begin) {
    Word word = action.word;
    std::optional<Word> before;
    if (action.has_offset) before = {.opcode = Opcode::offset};
    Cycle cycles = duration(word);
    if (word.calls()) {
      const Callee& callee = callees_[word.operand];
      begin = std::max(begin, callee.has_fixed_time ? last_busy_cycle() : quiet_from());
      has_fixed_time_ = has_fixed_time_ && callee.has_fixed_time;
      cycles += word.count * callee.cycles;
      word.operand = callee.address;
    }
    if (word.opcode == Opcode::call_times) {
      if (word.count == 0) word.operand = 0;
      before = {.opcode = Opcode::number, .operand = std::exchange(word.count, 0)};
    }
    // A conversion must not be the write-back that it sends elsewhere.
    if (word.opcode == Opcode::write_at) begin = std::max(begin, conversions_end_ + 1);
    begin = gap_for(begin, cycles + (before ? 1 : 0));
    // A callee and a `store` need the ports.
    while ((word.calls() || word.opcode == Opcode::store) && port_cycles_.contains(begin))
      begin = gap_for(begin + 1, cycles);
    if (before) begin = place(*before, begin, 1);
    begins_.push_back(begin);
    place(word, begin, cycles);
  }

  void add_jump(const Action& action, Cycle begin) {
    const Word jump{.opcode = action.word.opcode};
    const Cycle cycles = duration(jump);
    if (action.word.count == 0 && !action.jumps_back) {
      // Both paths are the same, so operations may stay in flight.
      begin = begins_.emplace_back(gap_for(begin, cycles));
      jumps_[begin] = place(jump, begin, cycles);
      return;
    }
    has_fixed_time_ = false;
    begin = std::max(begin, quiet_from());
    Cycle skipping = begin;
    if (action.jumps_back) {
      skipping = place({.opcode = Opcode::jump}, begin, cycles);
      begin = jumps_[begin] = place({.opcode = Opcode::jump}, skipping, cycles);
      jumps_[begin] = skipping;
    }
    begins_.push_back(begin);
    place(jump, begin, cycles);
    open_jumps_.insert({begins_.size() + action.word.count, {.from = skipping}});
  }

  void open_loop(const Word& word, Cycle begin) {
    has_fixed_time_ = false;
    begins_.push_back(free_from_ = std::max(begin, quiet_from()));
    open_jumps_.insert({begins_.size() + word.count, {.from = free_from_, .closing = word.opcode}});
  }

  void land_jumps(std::size_t actions) {
    while (!open_jumps_.empty() && open_jumps_.begin()->first <= actions) {
      const auto [from, closing] = open_jumps_.begin()->second;
      free_from_ = quiet_from();
      if (closing) {
        jumps_[free_from_] = from;
        const Word jump{.opcode = *closing};
        place(jump, free_from_, duration(jump));
      } else {
        jumps_[from] = free_from_;
      }
      open_jumps_.erase(open_jumps_.begin());
    }
  }

  void end_with_return() {
    Cycle last = 1;
    if (!slots_.empty()) {
      const auto& [cycle, slot] = *slots_.rbegin();
      const Word& word = slot.word;
      const bool has_room = word.opcode == Opcode::datapath &&
                            (word.starts & converter_start) == 0 && !word.resets_converter;
      last = has_room ? cycle : cycle + slot.cycles;
    }
    if (!port_cycles_.empty()) last = std::max(last, *port_cycles_.rbegin());
    slots_[std::max(last, last_busy_cycle())].word.returns = true;
  }

  const Machine& machine_;
  const std::vector<Callee>& callees_;
  std::map<Cycle, Slot> slots_;
  std::map<RamAddress, Cycle> written_at_;
  std::vector<Cycle> begins_;
  Cycle free_from_ = 1;
  std::vector<Cycle> unit_free_from_;
  std::set<Cycle> port_cycles_;  ///< Those in which shared ports move a row.
  Cycle conversions_end_ = 0;
  std::map<Cycle, Cycle> jumps_;  ///< The cycle of each jump, and that of its target.
  /// By the number of actions that come before the jump's target, or before the loop's end.
  std::multimap<std::size_t, OpenJump> open_jumps_;
  bool has_fixed_time_ = true;
};

std::set<std::size_t> called_routines(const Plan& plan) {
  std::set<std::size_t> called = {plan.routines.size() - 1};
  for (std::size_t index = plan.routines.size(); index-- > 0;) {
    if (!called.contains(index)) continue;
    for (const Action& action : plan.routines[index]) {
      if (action.word.calls()) called.insert(action.word.operand);
    }
  }
  return called;
}

}  // namespace

ScheduledPlan schedule(const Plan& plan, const Machine& machine) {
  ScheduledPlan scheduled;
  Image& image = scheduled.image;
  scheduled.addresses.resize(plan.routines.size());
  std::vector<Callee> callees(plan.routines.size());
  for (const std::size_t index : called_routines(plan)) {
    RoutineSchedule routine(machine, callees);
    for (const Action& action : plan.routines[index]) routine.add(action);
    callees[index] = routine.emit(image, scheduled.addresses[index]);
    const bool is_entry = index + 1 == plan.routines.size();
    image.routines.push_back(
        {is_entry ? "main" : fmt::format("part{}", index), callees[index].address});
  }
  image.entries.push_back({"main", callees.back().address, {}, {}, {}});

  for (const auto& constant : plan.constants) {
    const bool is_read = std::ranges::any_of(image.words, [&](const Word& word) {
      return word.opcode == Opcode::read_at ||
             std::ranges::any_of(word.lanes, [&](const Lane& lane) {
               return lane.read_a == constant.first || lane.read_b == constant.first;
             });
    });
    if (is_read) image.constants.push_back({constant.first, constant.second});
  }
  return scheduled;
}

}  // namespace isovp
