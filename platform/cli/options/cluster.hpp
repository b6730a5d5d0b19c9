#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/support/workers.hpp"
#include "platform/cli/command.hpp"
#include "platform/sweep/shards.hpp"

namespace isovp::cli {

/// The options that spread a job over many machines: --out, --shard, --slurm, --sbatch and --merge.
class Cluster {
 public:
  /// Empty if --out is not given.
  std::string directory;

  /// `out_help` says what the command writes to the directory.
  void declare(Arguments& arguments, const std::string& out_help);

  /// Throws InputError for options that do not go together.
  void validate() const;

  [[nodiscard]] bool runs_one_shard() const { return !shard_.empty(); }
  /// Whether this process leaves the work to shards.
  [[nodiscard]] bool gathers() const { return slurm_ != 0 || merge_ != 0; }
  /// `given` is 0 without --jobs. This machine's cores then say nothing of a cluster's.
  [[nodiscard]] unsigned jobs(std::uint64_t given) const {
    if (given != 0) return static_cast<unsigned>(given);
    return slurm_ != 0 ? 1 : available_cores();
  }
  [[nodiscard]] Shard shard() const { return runs_one_shard() ? parse_shard(shard_) : Shard{}; }
  [[nodiscard]] sweep::ShardFolder folder(const std::string& fingerprint) const;

  struct Gathered {
    std::vector<Json> results;
    std::optional<Report> loss;  ///< Names the shards without a result, and how to run them.
  };

  /// With --slurm, first runs the shards that have no result yet, with `jobs` cores each.
  [[nodiscard]] Gathered gather(const sweep::ShardFolder& folder, const SharedOptions& options,
                                std::uint64_t jobs) const;

 private:
  [[nodiscard]] std::uint64_t count() const { return gathers() ? slurm_ + merge_ : shard().count; }
  void submit(const sweep::ShardFolder& folder, const SharedOptions& options,
              std::uint64_t jobs) const;

  std::string shard_;
  std::uint64_t slurm_ = 0;
  std::uint64_t merge_ = 0;
  std::vector<std::string> sbatch_options_;
};

}  // namespace isovp::cli
