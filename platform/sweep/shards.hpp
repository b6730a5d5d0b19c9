#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/support/json.hpp"

namespace isovp::sweep {

/// JSON with the fingerprint, the result and a digest of the result's text.
std::string saved_result_text(const std::string& fingerprint, const Json& result);

/// Nothing if the text was changed, or saved under another fingerprint.
std::optional<Json> parse_saved_result(std::string_view text, const std::string& fingerprint);

/// The file appears whole or not at all, so processes on many machines may share a folder.
void save_result(const std::filesystem::path& file, const std::string& fingerprint,
                 const Json& result);

/// Nothing if the file is missing, damaged, or saved under another fingerprint.
std::optional<Json> load_result(const std::filesystem::path& file, const std::string& fingerprint);

/// Where the `count` shards of one job leave their results. Shards count from 1.
class ShardFolder {
 public:
  ShardFolder(const std::string& directory, std::uint64_t count, std::string fingerprint);

  void save(std::uint64_t shard, const Json& result) const;
  [[nodiscard]] std::optional<Json> load(std::uint64_t shard) const;
  [[nodiscard]] std::vector<std::uint64_t> missing() const;

  /// What the first of the job's processes to ask has proposed, so that all start alike.
  [[nodiscard]] Json agree_on(const Json& proposal) const;

  /// Runs `command` once for each of `shards` as a Slurm job array, with `--shard K/N` added, and
  /// waits for all to end, well or not. Throws InputError if Slurm does not take the job.
  void run_on_slurm(const std::vector<std::uint64_t>& shards,
                    const std::vector<std::string>& command,
                    const std::vector<std::string>& sbatch_options) const;

  /// The shard's "json" or "log".
  [[nodiscard]] std::filesystem::path file(std::uint64_t shard, const std::string& extension) const;

 private:
  std::filesystem::path folder_;
  std::uint64_t count_;
  std::string fingerprint_;
};

/// Puts back in order what was dealt to the shards in turn.
Json interleave(const std::vector<Json>& lists);

}  // namespace isovp::sweep
