#pragma once

#include <bit>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "firmware/toolchain/analysis/check.hpp"
#include "firmware/toolchain/analysis/known_values.hpp"
#include "firmware/toolchain/analysis/objection.hpp"
#include "models/isa/opcodes.hpp"
#include "models/support/error.hpp"

namespace isovp {

/// Takes a judge along all paths of an entry, by abstract interpretation.
///
/// Each call is walked in the state of its caller. Paths that meet go on as one, in a state that
/// covers them all. A loop whose count is known is walked pass by pass; any other until a further
/// pass adds nothing.
///
/// A Judge is the part of that state which one check needs. It can be copied, and has:
///
///     std::optional<Objection> step(Cycle now, RomAddress pc, const Word&, const Reach&)
///     std::vector<Objection> finish(Cycle cycles, const Entry&)
///     agrees(), merge() and move_in_time(), as HazardMonitor has them
template <typename Judge>
class PathWalk {
 public:
  /// Both must outlive the walk.
  PathWalk(const Machine& machine, const Image& image) : design_(machine.design), image_(image) {}

  /// Call it once, with the judge as the run starts.
  CheckedEntry walk(const Entry& entry, Judge judge) {
    State state{KnownValues(design_), std::move(judge)};
    if (walk_routine(entry.address, 0, state)) {
      --state.now;
      for (const Objection& objection : state.judge.finish(state.now, entry))
        result_.findings.push_back(
            {objection.kind, objection.message, cycle_of(state), last_return_});
      result_.timing = std::max(result_.timing, state.timing);
      if (result_.timing == Timing::exact) result_.cycles = state.now;
    } else if (result_.timing != Timing::cut_short) {
      result_.timing = Timing::cut_short;
      result_.findings.push_back(sure_fault_.value_or(
          Finding{"control", "no path comes to the entry's `return`", 0, pc_}));
    }
    return std::move(result_);
  }

 private:
  static constexpr std::size_t max_findings = 20;
  static constexpr std::size_t max_remembered = 256;
  static constexpr Cycle max_cycles = Cycle{1} << 63;

  // Effort counts words walked. A state, or an indexed access, counts by its RAM words and bytes.
  static constexpr std::uint64_t places_per_effort = 64;
  static constexpr std::uint64_t worth_remembering = 10'000;
  static constexpr std::uint64_t max_effort_of_unrolled_loop = 1'000'000;
  static constexpr std::uint64_t max_effort_with_unrolling = 10'000'000;
  static constexpr std::uint64_t max_effort = 1'000'000'000;

  struct State {
    KnownValues values;
    Judge judge;
    Cycle now = 1;                  ///< On one of the paths.
    Timing timing = Timing::exact;  ///< Since the current routine began.
  };
  /// What one run of a routine made of a state.
  struct Effect {
    RomAddress routine;
    unsigned depth;
    State before;
    std::optional<State> after;  ///< None if no path returned.
  };
  struct Loop {
    std::uint64_t effort_before = 0;
    std::optional<KnownValues> last_pass{};
    std::optional<State> covered{};  ///< The passes so far, once it is no longer unrolled.
  };
  /// The walk through one run of a routine.
  struct Run {
    std::map<RomAddress, State> waiting;  ///< By the word that the paths have come to.
    std::map<RomAddress, Loop> loops;     ///< By first word.
    std::set<RomAddress> forks;           ///< The jumps that have gone both ways.
    std::optional<State> returned;
  };

  // Those that return a bool give false if no path goes on. The state is then void.

  bool walk_routine(RomAddress address, unsigned depth, State& state) {
    result_.call_depth = std::max(result_.call_depth, depth);
    Run run;
    follow(address, depth, std::move(state), run);
    // The lowest address comes first, so that the arms of a branch meet before they go on.
    while (!run.waiting.empty() && !has_ended_) {
      auto next = run.waiting.extract(run.waiting.begin());
      follow(next.key(), depth, std::move(next.mapped()), run);
    }
    if (!run.returned || has_ended_) return false;
    state = std::move(*run.returned);
    return true;
  }

  /// Goes on to the next jump or return, or to a word at which another path waits.
  void follow(RomAddress pc, unsigned depth, State state, Run& run) {
    static constexpr Word unloaded;
    for (;; ++pc) {
      if (!run.waiting.empty() && run.waiting.begin()->first == pc)
        return arrive(pc, std::move(state), run);
      if (pc >= design_.rom_words)
        return cut("control", "the next word lies outside the ROM", state);
      pc_ = pc;
      const Word& word = pc < image_.words.size() ? image_.words[pc] : unloaded;
      if (!execute(word, depth, state)) return;
      if (word.is_jump()) return jump(pc, std::move(state), run);
      if (!word.returns) continue;
      if (depth == 0) last_return_ = pc;
      return gather(run.returned, std::move(state));
    }
  }

  bool execute(const Word& word, unsigned depth, State& state) {
    const Reach reach = state.values.reach(word);
    spend(1 + places_of(word, reach) / places_per_effort);
    const NumberRange runs = word.opcode == Opcode::call_times
                                 ? state.values.number()
                                 : NumberRange::of(word.opcode == Opcode::call ? word.count : 0);

    std::optional<Objection> objection =
        state.values.is_ambiguous(word)
            ? Objection{"control",
                        "a `read_at` or `write_at` comes before this word on some paths only",
                        Objection::Ends::path}
            : state.judge.step(state.now, pc_, word, reach);
    if (word.opcode == Opcode::illegal)
      objection = {"control", "the word is illegal", Objection::Ends::path};
    if (runs.high > 0 && depth == design_.call_depth) {
      objection = {"call-depth",
                   fmt::format("calls nest deeper than control.call_depth, which is {}", depth),
                   Objection::Ends::path};
    }
    if (objection && !note(*objection, state)) return false;

    if (!state.values.execute(word, reach)) {
      sure_fault_ = {"control", "the index is out of range in every run that comes here",
                     cycle_of(state), pc_};
      return false;
    }
    if (word.opcode == Opcode::reveal) result_.reveals.insert(pc_);
    state.now += duration(word);
    return runs.high == 0 || call(word.operand, runs, depth + 1, state);
  }

  /// About how many RAM words and buffer bytes a judge has to look at.
  static std::uint64_t places_of(const Word& word, const Reach& reach) {
    if (word.opcode == Opcode::datapath)
      return (reach.read_at ? reach.read_at->size() : 0) +
             (reach.write_at ? reach.write_at->size() : 0);
    if (reads_bit(word.opcode)) return reach.pointer.size() / 8;
    if (uses_cursor(word.opcode)) return word.count * (reach.named.size() + reach.cursor.size());
    return reach.named.size();
  }

  void jump(RomAddress pc, State state, Run& run) {
    const Word& word = image_.words[pc];
    const std::optional<bool> flag = state.values.flag();
    if (is_conditional_jump(word.opcode) && !flag) {
      run.forks.insert(pc);
      spend(state_effort_);
      arrive(pc + 1, state, run);
    } else if (!word.jumps(flag.value_or(false))) {
      return arrive(pc + 1, std::move(state), run);
    }
    if (word.operand > pc || begins_another_pass(word.operand, pc, state, run))
      arrive(word.operand, std::move(state), run);
  }

  /// At the jump back from `last` to `first`: whether the passes so far leave this one uncovered.
  bool begins_another_pass(RomAddress first, RomAddress last, State& state, Run& run) {
    const auto forks =
        std::ranges::subrange(run.forks.lower_bound(first), run.forks.upper_bound(last));
    const bool may_have_left = std::ranges::any_of(forks, [&](RomAddress fork) {
      const RomAddress target = image_.words[fork].operand;
      return fork == last || target < first || target > last;
    });
    // The inner loops start afresh, as their counts may be known in each pass of this one.
    if (effort_ < max_effort_with_unrolling)
      run.loops.erase(run.loops.upper_bound(first), run.loops.upper_bound(last));
    run.forks.erase(forks.begin(), forks.end());

    Loop& loop = run.loops.try_emplace(first, Loop{effort_}).first->second;
    const bool is_counted = !loop.covered && !may_have_left && loop.last_pass != state.values;
    if (is_counted && may_unroll(loop.effort_before)) {
      loop.last_pass = state.values;
      return true;
    }
    state.timing = std::max(state.timing, is_counted ? Timing::long_loop : Timing::depends_on_data);
    if (!loop.covered) {
      loop.covered = state;
      return true;
    }
    if (!widen(*loop.covered, state, true)) return false;
    state = *loop.covered;
    return true;
  }

  bool call(RomAddress routine, const NumberRange& runs, unsigned depth, State& state) {
    const bool is_scan = runs.high <= longest_scan_;
    if (runs.is_single()) return repeat(routine, runs.low, depth, state);
    state.timing = std::max(state.timing, Timing::depends_on_data);
    if (!repeat(routine, runs.low, depth, state)) return false;
    for (std::uint32_t done = runs.low; done < runs.high; ++done) {
      State next = state;
      if (!run_once(routine, depth, next) || !widen(state, next, !is_scan)) break;
    }
    return !has_ended_;
  }

  bool repeat(RomAddress routine, std::uint32_t count, unsigned depth, State& state) {
    const std::uint64_t effort_before = effort_;
    const bool is_scan = count <= longest_scan_;
    for (std::uint32_t done = 0; done < count;) {
      // Looking for a repeat ever more seldom costs little, and at most doubles the runs.
      const bool looks = count - done > 1 && (is_scan ? std::has_single_bit(done) : done > 0);
      const std::optional<State> before = looks ? std::optional(state) : std::nullopt;
      if (!run_once(routine, depth, state)) return false;
      ++done;
      if (!before) continue;
      if (!is_scan) {
        // Both stand for the same run, so merging them must leave the cycles exact.
        State covering = *before;
        move_to(covering, state.now);
        widen(covering, state, true);
        state = std::move(covering);
      } else if (!may_unroll(effort_before)) {
        state.values.forget_changed_numbers(before->values);
      }
      if (!agree(state, *before)) continue;
      skip(state, state.now - before->now, count - done);
      break;
    }
    return true;
  }

  bool run_once(RomAddress routine, unsigned depth, State& state) {
    const Timing own = std::exchange(state.timing, Timing::exact);
    const Timing outer = std::exchange(callers_timing_, std::max(callers_timing_, own));
    const std::uint64_t effort_before = effort_;
    std::uint64_t& most_effort = routine_efforts_[routine];
    const bool returns = most_effort < worth_remembering ? walk_routine(routine, depth, state)
                                                         : recall_or_walk(routine, depth, state);
    most_effort = std::max(most_effort, effort_ - effort_before);
    callers_timing_ = outer;
    state.timing = std::max(state.timing, own);
    return returns;
  }

  bool recall_or_walk(RomAddress routine, unsigned depth, State& state) {
    const auto known = std::ranges::find_if(effects_, [&](const Effect& effect) {
      return effect.routine == routine && effect.depth == depth && agree(effect.before, state);
    });
    spend(state_effort_);
    if (known != effects_.end()) {
      if (!known->after) return false;
      const Cycle cycles = known->after->now - known->before.now;
      const Cycle began = std::exchange(state, *known->after).now;
      move_to(state, began + (fits(began, cycles, 1, state) ? cycles : 0));
      return true;
    }
    Effect effect{routine, depth, state, std::nullopt};
    const bool returns = walk_routine(routine, depth, state);
    if (returns) effect.after = state;
    if (effects_.size() == max_remembered) effects_.pop_back();
    effects_.push_front(std::move(effect));
    return returns;
  }

  void skip(State& state, Cycle cycles, std::uint32_t times) {
    if (fits(state.now, cycles, times, state)) move_to(state, state.now + cycles * times);
  }

  static void move_to(State& state, Cycle cycle) {
    state.judge.move_in_time(std::exchange(state.now, cycle), cycle);
  }

  /// Whether the count of cycles can go on so far. If not, the walk goes on without it.
  bool fits(Cycle now, Cycle cycles, std::uint32_t times, State& state) {
    if (now <= max_cycles && cycles <= (max_cycles - now) / times) return true;
    if (cycle_of(state) != 0) note({"cycles", "the run takes more than 2^63 cycles"}, state);
    state.timing = std::max(state.timing, Timing::long_loop);
    return false;
  }

  void arrive(RomAddress pc, State state, Run& run) {
    if (const auto other = run.waiting.find(pc); other != run.waiting.end())
      return merge(other->second, state);
    run.waiting.emplace(pc, std::move(state));
  }

  void gather(std::optional<State>& gathered, State state) {
    if (gathered) return merge(*gathered, state);
    gathered = std::move(state);
  }

  void merge(State& state, const State& other) {
    spend(state_effort_);
    state.values.merge(other.values);
    state.judge.merge(state.now, other.judge, other.now);
    state.timing = std::max({state.timing, other.timing,
                             state.now == other.now ? Timing::exact : Timing::depends_on_data});
  }

  /// A merge that can change a state only so often. Returns whether it did.
  bool widen(State& state, const State& other, bool addresses_too) {
    const State before = state;
    merge(state, other);
    state.values.forget_changed_numbers(before.values);
    if (addresses_too) state.values.forget_changed_addresses(before.values);
    return !agree(state, before);
  }

  bool agree(const State& a, const State& b) {
    if (a.values != b.values) return false;
    spend(state_effort_);
    return a.judge.agrees(a.now, b.judge, b.now);
  }

  [[nodiscard]] bool may_unroll(std::uint64_t effort_before) const {
    return effort_ - effort_before < max_effort_of_unrolled_loop &&
           effort_ < max_effort_with_unrolling;
  }

  [[nodiscard]] Cycle cycle_of(const State& state) const {
    return std::max(callers_timing_, state.timing) == Timing::exact ? state.now : 0;
  }

  void cut(const char* kind, const std::string& message, const State& state) {
    note({kind, message, Objection::Ends::path}, state);
  }

  bool note(const Objection& objection, const State& state) {
    std::vector<Finding>& findings = result_.findings;
    if (std::ranges::count(findings, pc_, &Finding::pc) == 0 ||
        objection.ends == Objection::Ends::walk)
      findings.push_back({objection.kind, objection.message, cycle_of(state), pc_});
    if (objection.ends == Objection::Ends::walk || findings.size() >= max_findings)
      has_ended_ = true;
    if (objection.ends == Objection::Ends::nothing && !has_ended_) return true;
    result_.timing = Timing::cut_short;
    return false;
  }

  void spend(std::uint64_t effort) {
    effort_ += effort;
    if (effort_ <= max_effort) return;
    throw InputError(fmt::format(
        "the program is too long to check: its state has not repeated after {} steps\n  at {}",
        max_effort, image_.describe(pc_)));
  }

  const Design& design_;
  const Image& image_;
  const std::uint64_t state_effort_ =
      32 + (design_.ram_words + design_.buffer_bytes) / places_per_effort;
  /// More runs than this take the bit pointer all the way round the buffer.
  const std::uint32_t longest_scan_ = std::max(8 * design_.buffer_bytes, 4096U);
  RomAddress pc_ = 0;
  RomAddress last_return_ = 0;
  Timing callers_timing_ = Timing::exact;
  bool has_ended_ = false;
  /// The latest word that is sure to fault. That is a finding only if no other path returns.
  std::optional<Finding> sure_fault_;
  std::map<RomAddress, std::uint64_t> routine_efforts_;
  std::deque<Effect> effects_;  ///< The latest comes first.
  std::uint64_t effort_ = 0;
  CheckedEntry result_;
};

}  // namespace isovp
