#include "platform/cli/options/cluster.hpp"

#include <filesystem>
#include <future>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/design/design_file.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/shell_words.hpp"
#include "platform/cli/reports/progress.hpp"
#include "platform/sweep/fingerprint.hpp"

namespace isovp::cli {
namespace {

/// Slurm's default MaxArraySize allows no more.
constexpr std::uint64_t most_shards = 1000;

std::vector<std::string> shard_words(const SharedOptions& options) {
  return without_options(options.words(),
                         {"--slurm", "--sbatch", "--merge", "--junit", "--picture"});
}

}  // namespace

void Cluster::declare(Arguments& arguments, const std::string& out_help) {
  arguments.text("--out", "DIR", directory, out_help);
  arguments.text("--shard", "K/N", shard_, "Does only every Nth part of the work, from the Kth");
  arguments.number("--slurm", slurm_, "Runs N shards as a Slurm job array, and merges them", 1,
                   most_shards);
  arguments.texts("--sbatch", "OPTION", sbatch_options_,
                  "Goes to sbatch, as in --sbatch=--partition=long; repeatable");
  arguments.number("--merge", merge_, "Merges the N shards that are in --out", 1, most_shards);
}

void Cluster::declare_jobs(Arguments& arguments, const std::string& help) {
  arguments.number("--jobs", jobs_, help, 1, 256);
}

void Cluster::validate() const {
  if (std::ranges::count(std::array{runs_one_shard(), slurm_ != 0, merge_ != 0}, true) > 1)
    throw InputError("give only one of --shard, --slurm and --merge");
  if (gathers() && directory.empty())
    throw InputError("--slurm and --merge need --out, a folder that every machine sees");
  if (slurm_ == 0 && !sbatch_options_.empty()) throw InputError("--sbatch needs --slurm");
  for (const std::string& option : sbatch_options_) {
    if (!option.starts_with('-')) {
      throw InputError(fmt::format(
          "--sbatch takes one whole option, as in --sbatch=--partition=long, not '{}'", option));
    }
  }
}

sweep::ShardFolder Cluster::folder(const std::string& fingerprint) const {
  return {directory, count(), fingerprint};
}

std::optional<sweep::ShardFolder> Cluster::folder_for_tests(
    const Machine& machine, const SimulationOptions& simulation, const std::string& settings,
    const std::vector<std::string>& files) const {
  if (directory.empty()) return std::nullopt;
  sweep::Fingerprint print(simulation);
  print.add(design_text(machine.design)).add(machine.prime.name).add(settings);
  for (const std::string& file : files) print.add_program(file);
  return folder(print.hex());
}

void Cluster::submit(const sweep::ShardFolder& folder, const SharedOptions& options) const {
  const std::vector<std::uint64_t> missing = folder.missing();
  if (missing.empty()) return;
  std::vector<std::string> command = without_options(shard_words(options), {"--jobs"});
  command.insert(command.begin(), std::filesystem::read_symlink("/proc/self/exe"));
  command.insert(command.end(), {"--jobs", std::to_string(jobs())});
  std::vector<std::string> sbatch_options = {fmt::format("--cpus-per-task={}", jobs())};
  sbatch_options.insert(sbatch_options.end(), sbatch_options_.begin(), sbatch_options_.end());

  fmt::print(stderr, "isovp: submitting {}; if you stop waiting, `--merge {}` collects them\n",
             counted(missing.size(), "shard"), count());
  const Progress progress("shards", missing.size());
  std::future<void> job = std::async(
      std::launch::async, [&] { folder.run_on_slurm(missing, command, sbatch_options); });
  std::vector<std::uint64_t> awaited = missing;
  while (job.wait_for(std::chrono::seconds(2)) != std::future_status::ready) {
    std::erase_if(awaited, [&](std::uint64_t shard) { return folder.load(shard).has_value(); });
    progress.show(missing.size() - awaited.size());
  }
  job.get();
}

Cluster::Gathered Cluster::gather(const sweep::ShardFolder& folder,
                                  const SharedOptions& options) const {
  if (slurm_ != 0) submit(folder, options);
  Gathered gathered;
  Report loss;
  std::vector<std::uint64_t> lost;
  for (std::uint64_t shard = 1; shard <= count(); ++shard) {
    if (const std::optional<Json> result = folder.load(shard)) {
      gathered.results.push_back(*result);
      continue;
    }
    std::vector<std::string> words = shard_words(options);
    words.insert(words.end(), {"--shard", fmt::format("{}/{}", shard, count())});
    const std::string log = folder.file(shard, "log");
    const bool is_foreign = std::filesystem::exists(folder.file(shard, "json"));
    lost.push_back(shard);
    loss.json["lost"].push_back({{"shard", shard}, {"rerun", shell_command(words)}});
    loss.text += fmt::format(
        "Shard {} of {} {}.{} To run it alone:\n  {}\n", shard, count(),
        is_foreign ? "is damaged, or from other options, files or another isovp" : "left no result",
        std::filesystem::exists(log) ? fmt::format(" Its log is {}.", log) : "",
        shell_command(words));
  }
  if (lost.empty()) return gathered;
  loss.text += fmt::format("Then give --merge {0}. Or give --slurm {0}, which submits only {1}.\n",
                           count(), lost.size() == 1 ? "this shard" : "these shards");
  loss.failure = fmt::format("lost shard{} {} of {}", lost.size() == 1 ? "" : "s",
                             fmt::join(lost, ", "), count());
  gathered.loss = loss;
  return gathered;
}

}  // namespace isovp::cli
