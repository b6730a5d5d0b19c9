#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/support/workers.hpp"
#include "platform/cli/command.hpp"
#include "platform/sweep/shards.hpp"

namespace isovp::cli {

/// The options that spread a job over many machines: --out, --shard, --slurm, --sbatch and --merge;
/// and over the cores of each, --jobs.
class Cluster {
 public:
  /// Empty if --out is not given.
  std::string directory;

  /// `out_help` says what the command writes to the directory.
  void declare(Arguments& arguments, const std::string& out_help);
  void declare_jobs(Arguments& arguments,
                    const std::string& help = "Processes to run side by side [one for each core]");

  /// Throws InputError for options that do not go together.
  void validate() const;

  [[nodiscard]] bool runs_one_shard() const { return !shard_.empty(); }
  /// Whether this process leaves the work to shards.
  [[nodiscard]] bool gathers() const { return slurm_ != 0 || merge_ != 0; }
  /// Without --jobs it is this machine's cores, but those say nothing of a cluster's.
  [[nodiscard]] unsigned jobs() const {
    if (jobs_ != 0) return static_cast<unsigned>(jobs_);
    return slurm_ != 0 ? 1 : available_cores();
  }
  [[nodiscard]] Shard shard() const { return runs_one_shard() ? parse_shard(shard_) : Shard{}; }
  [[nodiscard]] sweep::ShardFolder folder(const std::string& fingerprint) const;
  /// For tests of one machine, which `settings` and the programs in `files` choose. Nothing without
  /// --out.
  [[nodiscard]] std::optional<sweep::ShardFolder> folder_for_tests(
      const Machine& machine, const SimulationOptions& simulation, const std::string& settings,
      const std::vector<std::string>& files = {}) const;

  struct Gathered {
    std::vector<Json> results;
    std::optional<Report> loss;  ///< Names the shards without a result, and how to run them.
  };

  /// With --slurm, first runs the shards that have no result yet, with jobs() cores each.
  [[nodiscard]] Gathered gather(const sweep::ShardFolder& folder,
                                const SharedOptions& options) const;

 private:
  [[nodiscard]] std::uint64_t count() const { return gathers() ? slurm_ + merge_ : shard().count; }
  void submit(const sweep::ShardFolder& folder, const SharedOptions& options) const;

  std::string shard_;
  std::uint64_t jobs_ = 0;
  std::uint64_t slurm_ = 0;
  std::uint64_t merge_ = 0;
  std::vector<std::string> sbatch_options_;
};

}  // namespace isovp::cli
