#include <map>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/cluster.hpp"
#include "platform/cli/reports/progress.hpp"
#include "platform/mutate/campaign.hpp"
#include "platform/regress/generator/generator.hpp"

namespace isovp::cli {
namespace {

constexpr std::uint64_t default_faults = 200;
constexpr std::uint64_t most_faults = 10'000;
constexpr std::array fates = {"caught", "equivalent", "survived"};

/// How many faults have met each fate.
using Tally = std::map<std::string, std::uint64_t>;

Row tally_row(const std::string& title, Tally tally) {
  Row row = {title};
  for (const char* fate : fates) row.push_back(grouped(tally[fate]));
  return row;
}

std::string survivor_text(const Json& fault) {
  const std::string instance = fault["instance"];
  return fmt::format("\nSURVIVED fault {} at {}:{}: {}\n  {}{}\n", plain_text(fault["number"]),
                     plain_text(fault["file"]), plain_text(fault["line"]),
                     plain_text(fault["source"]), plain_text(fault["fault"]),
                     instance.empty() ? "" : ", in " + instance);
}

void add_faults(Report& report, const Json& faults) {
  Tally total;
  std::map<std::string, Tally> by_file;
  Json survivors = Json::array();
  for (const Json& fault : faults) {
    ++total[fault["fate"]];
    ++by_file[fault["file"]][fault["fate"]];
    if (fault["fate"] == "survived") survivors.push_back(fault);
  }
  Table table = {{"File", "Caught", "Equivalent", "Survived"}};
  for (const auto& [file, tally] : by_file) table.push_back(tally_row(file, tally));
  table.push_back(tally_row("all", total));
  report.text += table_text(table);
  for (const Json& fault : survivors) report.text += survivor_text(fault);

  for (const char* fate : fates) report.json[fate] = total[fate];
  report.json["score"] = nullptr;
  if (const std::uint64_t real = total["caught"] + total["survived"]; real > 0) {
    const double score = static_cast<double>(total["caught"]) / static_cast<double>(real);
    report.json["score"] = score;
    report.text += fmt::format("\ncaught {} of the {} not proved equivalent: {:.1f}%\n",
                               total["caught"], counted(real, "fault"), 100 * score);
  }
  report.json["survivors"] = survivors;
  report.json["faults"] = faults;
}

class Mutate final : public Command {
  void declare(Arguments& arguments) override {
    arguments.number("--count", plan_.faults, fmt::format("Faults [{}]", default_faults), 1,
                     most_faults);
    arguments.number("--seed", plan_.seed, "Chooses the faults [1]", 0);
    arguments.number(
        "--tests", plan_.tests,
        fmt::format("The tests of `regress` that each fault must pass [{}]", default_tests), 1,
        1'000'000);
    cluster_.declare_jobs(arguments);
    cluster_.declare(arguments, "Where the shards leave their results");
  }

  [[nodiscard]] Level usual_level() const override { return Level::cosim; }

  Report run(const SharedOptions& options) override {
    const Stopwatch stopwatch;
    const SimulationOptions simulation = options.simulation(usual_level());
    if (simulation.level != Level::cosim) throw InputError("mutate runs only at --level cosim");
    if (simulation.inject != 0 || !simulation.trace.files.empty())
      throw InputError("mutate takes neither --inject nor --trace");
    cluster_.validate();
    const Machine machine = load_machine(options.machine);
    plan_.shard = cluster_.shard();
    plan_.jobs = cluster_.jobs();

    const std::optional<sweep::ShardFolder> shards = cluster_.folder_for_tests(
        machine, simulation, fmt::format("mutate {} {} {}", plan_.seed, plan_.faults, plan_.tests));
    Json faults;
    if (cluster_.gathers()) {
      const Cluster::Gathered gathered = cluster_.gather(*shards, options);
      if (gathered.loss) return *gathered.loss;
      faults = sweep::interleave(gathered.results);
    } else {
      faults = run_campaign(machine, simulation, plan_, progress_bar("mutate"));
      if (shards) shards->save(plan_.shard.index, faults);
    }

    Report report;
    report.json = setting_json(machine, simulation);
    report.json["seed"] = plan_.seed;
    report.json["tests"] = plan_.tests;
    report.text = fmt::format("{} against {} on {}\n\n", counted(faults.size(), "fault"),
                              counted(plan_.tests, "test"), setting_text(machine, simulation));
    add_faults(report, faults);
    report.json["wall_s"] = stopwatch.seconds();
    return report;
  }

  CampaignOptions plan_{.faults = default_faults, .tests = default_tests};
  Cluster cluster_;
};

}  // namespace

std::unique_ptr<Command> make_mutate() { return std::make_unique<Mutate>(); }

}  // namespace isovp::cli
