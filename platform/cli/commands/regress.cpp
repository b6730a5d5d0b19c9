#include <map>

#include <fmt/format.h>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/cluster.hpp"
#include "platform/cli/reports/progress.hpp"
#include "platform/cli/reports/test_results.hpp"
#include "platform/regress/coverage/carry_coverage.hpp"
#include "platform/regress/generator/generator.hpp"
#include "platform/regress/regression.hpp"
#include "traces/trace_options.hpp"

namespace isovp::cli {
namespace {

constexpr std::uint64_t not_given = UINT64_MAX;

void add_coverage(Report& report, const std::string& key, const std::string& noun,
                  const std::map<std::string, bool>& points) {
  constexpr std::size_t most_listed = 8;
  std::vector<std::string> missed;
  for (const auto& [name, reached] : points) {
    if (!reached) missed.push_back(name);
  }
  const std::size_t reached = points.size() - missed.size();
  report.json["coverage"][key] = {
      {"reached", reached}, {"total", points.size()}, {"missed", missed}};
  report.text += fmt::format("{} coverage: {} of {} {}\n", key, reached, points.size(), noun);
  for (std::size_t i = 0; i < std::min(missed.size(), most_listed); ++i) {
    report.text += fmt::format("  missed {}\n", missed[i]);
  }
  if (missed.size() > most_listed) report.text += "  and more, which --json lists\n";
}

void add_cases_out_of_reach(Report& report, const Machine& machine) {
  const std::vector<std::string> cases =
      make_carry_coverage(machine.representation)->out_of_reach();
  report.json["coverage"]["functional"]["out_of_reach"] = cases;
  for (const std::string& each : cases) {
    report.text += fmt::format("  warning: with {} there cannot be {}; try another prime too\n",
                               machine.prime.name, each);
  }
}

/// Like failures together, each group told by its shortest test.
void add_groups(Report& report, const std::vector<TestOutcome>& tests,
                const SharedOptions& options) {
  std::map<std::string, std::vector<const TestOutcome*>> groups;
  for (const TestOutcome& test : tests) {
    if (!test.signature.empty()) groups[test.signature].push_back(&test);
  }
  report.json["groups"] = Json::array();
  for (const auto& [signature, members] : groups) {
    const TestOutcome& shortest = **std::ranges::min_element(members, {}, &TestOutcome::words);
    const std::string replay = options.command_for({"regress", shortest.file});
    report.json["groups"].push_back({{"signature", signature},
                                     {"tests", members.size()},
                                     {"file", shortest.file},
                                     {"words", shortest.words},
                                     {"replay", replay}});
    report.text += fmt::format(
        "\nFAILED {} on {}; the shortest has {}\n  {}\n"
        "  to see it again, with every signal: {} --trace replay{}\n",
        counted(members.size(), "test"), signature, counted(shortest.words, "word"),
        shortest.message, replay, best_waveform_extension());
  }
}

class Regress final : public Command {
  void declare(Arguments& arguments) override {
    arguments.texts("file", "FILE", plan_.files, "Saved tests to replay, in place of all others");
    arguments.number("--count", count_, fmt::format("Random tests [{}]", default_tests), 0,
                     1'000'000'000);
    arguments.number("--seed", plan_.seed, "Chooses the tests [1]", 0);
    cluster_.declare_jobs(arguments);
    arguments.text("--junit", "FILE", junit_, "Writes the results as JUnit XML");
    arguments.text("--saved", "DIR", plan_.directory,
                   "Where shrunk failures go, and are replayed from [regress-failures]");
    cluster_.declare(arguments, "Where the shards leave their results");
  }

  [[nodiscard]] Level usual_level() const override { return Level::cosim; }

  Report run(const SharedOptions& options) override {
    const Stopwatch stopwatch;
    const SimulationOptions simulation = options.simulation(usual_level());
    if (simulation.level != Level::cosim) throw InputError("regress runs only at --level cosim");
    cluster_.validate();
    if (!junit_.empty()) check_output_path(junit_);
    MachineChoice choice = options.machine;
    if (!choice.prime && !plan_.files.empty())
      choice.prime = prime_of_assembly(Source::read(plan_.files.front()));
    const Machine machine = load_hardware(choice);
    plan_.count = count_ != not_given ? count_ : plan_.files.empty() ? default_tests : 0;
    plan_.shard = cluster_.shard();
    plan_.jobs = cluster_.jobs();

    const std::optional<sweep::ShardFolder> shards = cluster_.folder_for_tests(
        machine, simulation,
        fmt::format("regress {} {} {}", plan_.seed, plan_.count, plan_.directory), plan_.files);
    if (plan_.files.empty()) plan_.files = saved_tests(machine, plan_.directory);
    // The first shard replays for all, and never what another has just saved.
    if (shards) plan_.files = shards->agree_on(plan_.files).get<std::vector<std::string>>();
    if (shards && plan_.shard.index != 1) plan_.files.clear();

    RegressionReport outcome;
    if (cluster_.gathers()) {
      const Cluster::Gathered gathered = cluster_.gather(*shards, options);
      if (gathered.loss) return *gathered.loss;
      outcome =
          merge_shards(Json(gathered.results).get<std::vector<std::string>>(), plan_.files.size());
    } else {
      outcome = run_regression(machine, simulation, plan_, progress_bar("regress"));
      if (shards) shards->save(plan_.shard.index, report_text(outcome));
    }

    std::vector<TestResult> results;
    results.reserve(outcome.tests.size());
    for (const TestOutcome& test : outcome.tests) {
      results.push_back(
          {test.name, test.signature.empty() ? "" : test.message + "\n  in " + test.file});
    }
    Report report;
    report.json = setting_json(machine, simulation);
    report.json["seed"] = plan_.seed;
    add_results(report, results);
    const std::size_t failed = report.json["failed"];
    if (simulation.inject != 0 && failed == 0) {
      throw InputError(fmt::format("--inject {} is past the end of every test", simulation.inject));
    }

    // The groups stand in for the list of failures.
    report.text =
        fmt::format("{} replayed and {} random on {}\n", plan_.files.size(),
                    results.size() - plan_.files.size(), setting_text(machine, simulation));
    add_coverage(report, "functional", "bins", outcome.bins);
    add_cases_out_of_reach(report, machine);
    add_coverage(report, "line", "points", outcome.lines);
    add_groups(report, outcome.tests, options);
    report.text += fmt::format("\n{} passed, {} failed\n", results.size() - failed, failed);
    if (failed > 0)
      report.failure = fmt::format("{} of {} failed", failed, counted(results.size(), "test"));
    report.json["wall_s"] = stopwatch.seconds();
    if (!junit_.empty()) write_file(junit_, junit_text("regress", results, stopwatch.seconds()));
    return report;
  }

  RegressionOptions plan_{
      .files = {}, .seed = default_seed, .shard = {}, .directory = "regress-failures"};
  std::uint64_t count_ = not_given;
  Cluster cluster_;
  std::string junit_;
};

}  // namespace

std::unique_ptr<Command> make_regress() { return std::make_unique<Regress>(); }

}  // namespace isovp::cli
