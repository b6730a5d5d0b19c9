#include "platform/mutate/campaign.hpp"

#include <fmt/format.h>

#include "platform/cosim/rtl_library.hpp"
#include "platform/mutate/equivalence.hpp"
#include "platform/regress/case_runner.hpp"
#include "platform/regress/generator/generator.hpp"

namespace isovp {
namespace {

/// Most faults fall to the first tests. For the rest, a proof is quicker than the other tests.
constexpr std::uint64_t tests_before_proof = 20;

/// The regression on a netlist with one of its faults switched on, or with none for number 0.
class Trial {
 public:
  Trial(const Machine& machine, const SimulationOptions& options, std::size_t number)
      : runner_(make_case_runner(machine, with_fault(options, number))) {}

  /// Goes on until `tests` have run in all. True if one fails.
  bool fails_within(std::uint64_t tests) {
    while (!failure && tests_run < tests) {
      const Plan plan = random_plan(runner_->machine(), default_seed, tests_run++);
      failure = runner_->run(schedule(plan, runner_->machine()).image, plan.host).failure;
    }
    return failure.has_value();
  }

  std::uint64_t tests_run = 0;
  std::optional<CaseFailure> failure;

 private:
  static SimulationOptions with_fault(SimulationOptions options, std::size_t number) {
    options.rtl.power_up.fault = static_cast<unsigned>(number);
    return options;
  }

  std::unique_ptr<CaseRunner> runner_;
};

Json facts_of(const Mutant& mutant, std::size_t number, const Netlist& netlist) {
  const NetlistCell& cell = netlist.cells[mutant.cell];
  return {{"number", number},
          {"file", cell.file},
          {"line", cell.line},
          {"source", netlist.source_of(cell)},
          {"instance", cell.instance()},
          {"fault", mutant.description(netlist)}};
}

}  // namespace

Json run_campaign(const Machine& machine, const SimulationOptions& simulation,
                  const CampaignOptions& options,
                  const std::function<void(std::size_t, std::size_t)>& progress) {
  require_room_for_plans(machine);
  const Yosys yosys;
  const Netlist netlist(yosys, machine, simulation.rtl.directory);
  const std::vector<Mutant> mutants = draw_mutants(netlist, options.faults, options.seed);
  const EquivalenceProver prover(yosys, netlist);
  SimulationOptions faulty = simulation;
  faulty.rtl.directory = rtl_with_mutants(yosys, netlist, mutants);
  // Built here, the library is ready for every worker, and fails but once.
  const RtlLibrary ready(machine, {faulty.rtl.directory});

  const auto require_pass = [&] {
    Trial trial(machine, faulty, 0);
    if (!trial.fails_within(options.tests)) return;
    throw CheckError(fmt::format(
        "test {} fails without any fault, on {}. If `isovp regress` passes, Yosys reads the RTL "
        "otherwise than Verilator does",
        trial.tests_run, trial.failure->signature));
  };
  const auto judge = [&](std::size_t number) {
    const Mutant& mutant = mutants[number - 1];
    Json result = facts_of(mutant, number, netlist);
    Trial trial(machine, faulty, number);
    if (!trial.fails_within(std::min(tests_before_proof, options.tests)) && prover.proves(mutant)) {
      result["fate"] = "equivalent";
    } else if (trial.fails_within(options.tests)) {
      result.update(
          {{"fate", "caught"}, {"test", trial.tests_run}, {"signature", trial.failure->signature}});
    } else {
      result["fate"] = "survived";
    }
    return result;
  };

  std::vector<std::size_t> numbers;
  for (std::size_t number = options.shard.index; number <= mutants.size();
       number += options.shard.count)
    numbers.push_back(number);
  std::vector<Json> results(numbers.size());
  std::size_t done = 0;
  // Task 0 makes sure that a failing test is the fault's doing.
  run_apart(
      numbers.size() + 1, options.jobs,
      [&](std::size_t task) {
        return task == 0 ? (require_pass(), "") : json_text(judge(numbers[task - 1]));
      },
      [&](std::size_t task, const std::function<std::string()>& answer) {
        const std::string text = answer();
        if (task > 0) results[task - 1] = Json::parse(text);
        progress(++done, numbers.size() + 1);
      });
  return results;
}

}  // namespace isovp
