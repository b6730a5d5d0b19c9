#include "platform/regress/shrinker.hpp"

#include <bit>
#include <limits>
#include <set>

#include "models/bus/map/register_map.hpp"
#include "models/reference/integers.hpp"
#include "platform/regress/dry_run.hpp"

namespace isovp {
namespace {

constexpr std::size_t most_actions_for_pairs = 12;

/// Without a limit or a loop's count, a smaller test may run for hours. It gets this long.
Cycle patience_after(Cycle original) { return 2 * original + 10'000; }

class Shrinker {
 public:
  Shrinker(const Plan& plan, CaseRunner& runner)
      : machine_(machine_under(plan.host, runner.machine())),
        runner_(runner),
        plan_(plan),
        scheduled_(schedule(plan, machine_)),
        result_(runner.run(scheduled_.image, plan.host)),
        dry_cycles_(
            dry_run(machine_, scheduled_.image, plan.host, std::numeric_limits<Cycle>::max())),
        most_cycles_(patience_after(std::max(result_.cycles, dry_cycles_.value_or(0)))) {}

  Plan shrink() {
    if (!result_.failure) return plan_;
    // Most failures need nothing of the host.
    attempt([](Plan& plan) { plan.host.steps = HostScript{}.steps; });
    for (Plan before; before != plan_;) {
      before = plan_;
      for_each_routine(&Shrinker::remove_actions);
      remove_runs([](Plan& plan) -> auto& { return plan.host.steps; });
      shorten_host_times();
      for_each_routine(&Shrinker::inline_calls);
      for_each_routine(&Shrinker::idle_instead);
      for_each_routine(&Shrinker::simplify_actions);
      if (before == plan_) remove_a_pair();
    }
    return plan_;
  }

 private:
  /// Keeps the change if the plan still fails in the same way.
  template <typename Change>
  bool attempt(Change change) {
    Plan candidate = plan_;
    change(candidate);
    if (candidate == plan_) return false;
    ScheduledPlan scheduled = schedule(candidate, machine_);
    if (dry_cycles_ && !dry_run(machine_, scheduled.image, candidate.host, most_cycles_))
      return false;
    CaseResult result = runner_.run(scheduled.image, candidate.host, most_cycles_);
    if (!result.failure || result.failure->signature != result_.failure->signature) return false;
    plan_ = std::move(candidate);
    scheduled_ = std::move(scheduled);
    result_ = std::move(result);
    return true;
  }

  /// The entry first, since what it no longer calls needs no work.
  void for_each_routine(void (Shrinker::*pass)(std::size_t)) {
    for (std::size_t routine = plan_.routines.size(); routine-- > 0;) {
      if (!scheduled_.addresses[routine].empty()) (this->*pass)(routine);
    }
  }

  /// Delta debugging: tries to take out ever shorter runs of a list, from its end.
  template <typename List>
  void remove_runs(List list) {
    for (std::size_t run = std::bit_ceil(list(plan_).size()); run > 0; run /= 2) {
      for (std::size_t end = list(plan_).size(); end > 0; end -= std::min(run, end)) {
        attempt([&](Plan& plan) {
          const auto last = list(plan).begin() + static_cast<std::ptrdiff_t>(end);
          list(plan).erase(last - static_cast<std::ptrdiff_t>(std::min(run, end)), last);
        });
      }
    }
  }

  void remove_actions(std::size_t routine) {
    remove_runs([&](Plan& plan) -> auto& { return plan.routines[routine]; });
  }

  /// Two actions may each be there only for the other's sake.
  void remove_a_pair() {
    if (plan_.routines.back().size() > most_actions_for_pairs) return;
    for (std::ptrdiff_t later = 1; later < std::ssize(plan_.routines.back()); ++later) {
      for (std::ptrdiff_t earlier = 0; earlier < later; ++earlier) {
        const auto remove_both = [&](Plan& plan) {
          std::vector<Action>& actions = plan.routines.back();
          for (const std::ptrdiff_t index : {later, earlier})
            actions.erase(actions.begin() + index);
        };
        if (attempt(remove_both)) return;
      }
    }
  }

  /// An action may be there only to keep the next one in its cycle, beside some write-back.
  void idle_instead(std::size_t routine) {
    for (std::size_t next = plan_.routines[routine].size(); next-- > 1;) {
      attempt([&](Plan& plan) {
        std::vector<Action>& actions = plan.routines[routine];
        actions[next].gap += actions[next - 1].gap + 1;
        actions.erase(actions.begin() + static_cast<std::ptrdiff_t>(next - 1));
      });
    }
  }

  /// A failure at a limit or after a wait keeps the program that long, until these come down.
  void shorten_host_times() {
    for (std::size_t index = 0; index < plan_.host.steps.size(); ++index) {
      const BusStep step = plan_.host.steps[index];
      const bool sets_limit = step.kind == BusStep::Kind::write && step.address == reg::limit_low;
      if (!sets_limit && step.kind != BusStep::Kind::wait) continue;
      while (attempt([&](Plan& plan) { plan.host.steps[index].value /= 2; })) {
      }
    }
  }

  void inline_calls(std::size_t routine) {
    for (std::size_t index = plan_.routines[routine].size(); index-- > 0;) {
      const Word word = plan_.routines[routine][index].word;
      if (!word.calls()) continue;
      attempt([&](Plan& plan) {
        std::vector<Action>& actions = plan.routines[routine];
        const std::vector<Action>& body = plan.routines[word.operand];
        actions.insert(actions.erase(actions.begin() + static_cast<std::ptrdiff_t>(index)),
                       body.begin(), body.end());
      });
    }
  }

  void simplify_actions(std::size_t routine) {
    for (std::size_t index = 0; index < plan_.routines[routine].size(); ++index) {
      const auto change = [&](auto edit) {
        return attempt([&](Plan& plan) { edit(plan.routines[routine][index]); });
      };
      change([](Action& action) { action.gap = 0; });
      change([](Action& action) { action.jumps_back = false; });
      change([](Action& action) {
        if (action.word.calls()) action.word.opcode = Opcode::call;
      });
      change([](Action& action) {
        action.word.count = action.word.is_jump() ? 0 : action.word.count;
      });
      change([](Action& action) { action.word.count = std::min(action.word.count, 1U); });
      while (change([](Action& action) { action.word.count -= action.word.count / 2; })) {
      }
      fold_operand(routine, index, &Lane::read_a);
      fold_operand(routine, index, &Lane::read_b);
    }
  }

  /// Gives an operation its operand as a constant, so that what computed it can go.
  void fold_operand(std::size_t routine, std::size_t index, RamAddress Lane::* operand) {
    const Lane operation = plan_.routines[routine][index].word.lanes[0];
    const RamAddress address = operation.*operand;
    const auto seen = result_.operands.find(
        {scheduled_.addresses[routine][index], machine_.results[operation.result].read_lane});
    const auto writers = std::ranges::count_if(scheduled_.image.words, [&](const Word& word) {
      return std::ranges::count(word.lanes, address, &Lane::write) != 0;
    });
    if (seen == result_.operands.end() || address == idle_address ||
        writers <= (operation.write == address ? 1 : 0)) {
      return;
    }
    const RamAddress spare = unused_word();
    if (spare == idle_address) return;
    const Representation& form = machine_.representation;
    const Value value = operand == &Lane::read_a ? seen->second.first : seen->second.second;
    attempt([&](Plan& plan) {
      plan.constants[spare] = element_of(form, value);
      plan.routines[routine][index].word.lanes[0].*operand = spare;
    });
  }

  [[nodiscard]] RamAddress unused_word() const {
    std::set<RamAddress> used;
    for (const Word& word : scheduled_.image.words) {
      for (const Lane& lane : word.lanes) used.insert({lane.read_a, lane.read_b, lane.write});
    }
    RamAddress word = 1;
    while (used.contains(word)) ++word;
    return word < machine_.design.ram_words ? word : idle_address;
  }

  Machine machine_;
  CaseRunner& runner_;
  Plan plan_;
  ScheduledPlan scheduled_;
  CaseResult result_;
  std::optional<Cycle> dry_cycles_;  ///< Of the first plan, if that is legal.
  Cycle most_cycles_;
};

}  // namespace

Plan shrink(const Plan& plan, CaseRunner& runner) { return Shrinker(plan, runner).shrink(); }

}  // namespace isovp
