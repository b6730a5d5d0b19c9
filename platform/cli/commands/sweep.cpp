#include "platform/sweep/sweep.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/pending_file.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/cluster.hpp"
#include "platform/cli/options/workload_options.hpp"
#include "platform/cli/reports/progress.hpp"
#include "platform/cli/reports/sweep_report.hpp"
#include "platform/sweep/exports.hpp"

namespace isovp::cli {
namespace {

class SweepCommand final : public Command {
  void declare(Arguments& arguments) override {
    chosen_.declare(arguments, "workload,--workload");
    arguments.texts("--vary", "KEY=A,B,C", axes_,
                    "A design key, const.NAME, design, prime or firmware; repeatable. Ranges are "
                    "8..12, 8..32:4 and 64..1024:x2");
    cluster_.declare_jobs(arguments, "Points to run side by side [every core; 1 under --slurm]");
    arguments.text("--picture", "FILE", picture_, "Writes the points' time and area as SVG bars");
    cluster_.declare(arguments,
                     "Gets sweep.csv, sweep.json and report.html; a sweep resumes there");
  }

  [[nodiscard]] Level usual_level() const override { return Level::tlm; }

  Report run(const SharedOptions& options) override {
    const Stopwatch stopwatch;
    cluster_.validate();
    if (!picture_.empty()) check_output_path(picture_);
    ChosenWorkload workload = chosen_.choose(options);
    const Setup base = {workload.work->completed(options.machine), options.given_firmware()};
    sweep::Sweep sweep({base}, axes(), std::move(workload), settings(options));

    sweep::Sweep::Outcome outcome;
    if (cluster_.gathers()) {
      const Cluster::Gathered gathered =
          cluster_.gather(cluster_.folder(sweep.fingerprint()), options);
      if (gathered.loss) return *gathered.loss;
      outcome.points = sweep::interleave(gathered.results);
    } else {
      outcome =
          sweep.run(cluster_.shard(), cluster_.jobs(), cluster_.directory, progress_bar("sweep"));
    }

    const Json study = sweep.study(outcome.points);
    Report report = sweep_report(study, !cluster_.runs_one_shard());
    if (!cluster_.runs_one_shard()) {
      save(study, report);
    } else if (!cluster_.directory.empty()) {
      cluster_.folder(sweep.fingerprint()).save(cluster_.shard().index, outcome.points);
    }
    if (outcome.resumed != 0)
      report.text +=
          fmt::format("{} came from an earlier run.\n", counted(outcome.resumed, "point"));
    report.json.update({{"resumed", outcome.resumed}, {"wall_s", stopwatch.seconds()}});
    return report;
  }

  [[nodiscard]] std::vector<sweep::Axis> axes() const {
    if (axes_.empty()) throw InputError("sweep needs --vary, as in --vary mul.latency=8,16,32");
    std::vector<sweep::Axis> axes;
    std::ranges::transform(axes_, std::back_inserter(axes), sweep::parse_axis);
    return axes;
  }

  [[nodiscard]] SimulationOptions settings(const SharedOptions& options) const {
    SimulationOptions settings = options.simulation(usual_level());
    if (settings.level == Level::board) throw InputError("a board is one design; sweep simulates");
    if (!settings.trace.files.empty())
      throw InputError("sweep writes no traces; run one point with kem or run");
    settings.evidence = {"", ""};
    return settings;
  }

  void save(const Json& study, Report& report) const {
    if (!picture_.empty()) write_file(picture_, sweep::svg_text(study));
    if (cluster_.directory.empty()) return;
    const std::filesystem::path folder = cluster_.directory;
    Json versioned = {{"schema", 1}};
    versioned.update(study);
    write_files(std::vector<FileContent>{{folder / "sweep.json", json_text(versioned, 2) + "\n"},
                                         {folder / "sweep.csv", sweep::csv_text(study)},
                                         {folder / "report.html", sweep::html_text(versioned)}});
    report.text += fmt::format("Wrote {}, with sweep.csv and sweep.json beside it.\n",
                               (folder / "report.html").string());
  }

  WorkloadOptions chosen_{WorkloadOptions::Use::sweep};
  std::vector<std::string> axes_;
  std::string picture_;
  Cluster cluster_;
};

}  // namespace

std::unique_ptr<Command> make_sweep() { return std::make_unique<SweepCommand>(); }

}  // namespace isovp::cli
