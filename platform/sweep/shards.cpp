#include "platform/sweep/shards.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/digest.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/process.hpp"
#include "models/support/text.hpp"

namespace isovp::sweep {
namespace {

namespace fs = std::filesystem;

constexpr int result_schema = 1;

/// All that varies reaches the script as arguments, so no shell ever parses a user's words.
constexpr std::string_view batch_script = R"(#!/bin/sh
# Arguments: the working directory, the number of shards, and the command.
cd -- "$1" || exit
shards=$2
shift 2
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
)";

/// The folder as part of a Slurm file pattern, in which % is special and \ cannot be written.
std::string log_pattern(const fs::path& folder) {
  const std::string path = fs::absolute(folder);
  if (path.find('\\') != std::string::npos)
    throw InputError("Slurm cannot write logs to a path with a backslash: " + folder.string());
  return replace_all(path, "%", "%%");
}

/// With --parsable, sbatch prints "ID" or "ID;CLUSTER" once it has submitted.
bool is_job_id(std::string_view line) { return parse_integer(split(line, ';')[0]).has_value(); }

constexpr std::string_view result_key = R"("result":)";

std::string sealed(const std::string& fingerprint, std::string_view result) {
  return fmt::format(R"({{"schema":{},"fingerprint":"{}","digest":"{}",{}{}}})", result_schema,
                     fingerprint, digest_of_bytes(result), result_key, result);
}

}  // namespace

std::string saved_result_text(const std::string& fingerprint, const Json& result) {
  return sealed(fingerprint, json_text(result)) + "\n";
}

// The digest is checked first, so only text that isovp wrote is parsed, and has the shape it gave.
std::optional<Json> parse_saved_result(std::string_view text, const std::string& fingerprint) {
  text = trim(text);
  const std::size_t key = text.find(result_key);
  if (key == std::string_view::npos || !text.ends_with('}')) return std::nullopt;
  const std::string_view result = text.substr(0, text.size() - 1).substr(key + result_key.size());
  if (text != sealed(fingerprint, result)) return std::nullopt;
  return std::optional<Json>(std::in_place, Json::parse(result));
}

void save_result(const fs::path& file, const std::string& fingerprint, const Json& result) {
  write_file(file, saved_result_text(fingerprint, result));
}

std::optional<Json> load_result(const fs::path& file, const std::string& fingerprint) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  return parse_saved_result(read_file(file), fingerprint);
}

ShardFolder::ShardFolder(const std::string& directory, std::uint64_t count, std::string fingerprint)
    : folder_(fs::path(directory) / "shards"), count_(count), fingerprint_(std::move(fingerprint)) {
  make_folder(folder_);
}

fs::path ShardFolder::file(std::uint64_t shard, const std::string& extension) const {
  return folder_ / fmt::format("{}-of-{}.{}", shard, count_, extension);
}

void ShardFolder::save(std::uint64_t shard, const Json& result) const {
  save_result(file(shard, "json"), fingerprint_, result);
}

std::optional<Json> ShardFolder::load(std::uint64_t shard) const {
  return load_result(file(shard, "json"), fingerprint_);
}

std::vector<std::uint64_t> ShardFolder::missing() const {
  std::vector<std::uint64_t> shards;
  for (std::uint64_t shard = 1; shard <= count_; ++shard) {
    if (!load(shard)) shards.push_back(shard);
  }
  return shards;
}

Json ShardFolder::agree_on(const Json& proposal) const {
  const fs::path agreement = folder_ / "start.json";
  if (const std::optional<Json> agreed = load_result(agreement, fingerprint_)) return *agreed;
  save_result(agreement, fingerprint_, proposal);
  return proposal;
}

void ShardFolder::run_on_slurm(const std::vector<std::uint64_t>& shards,
                               const std::vector<std::string>& command,
                               const std::vector<std::string>& sbatch_options) const {
  const fs::path sbatch = find_program("sbatch", "slurm-client");
  write_file(folder_ / "shard.sh", batch_script);
  std::vector<std::string> arguments = {
      "--job-name=isovp", fmt::format("--output={}/%a-of-{}.log", log_pattern(folder_), count_)};
  arguments.insert(arguments.end(), sbatch_options.begin(), sbatch_options.end());
  arguments.insert(arguments.end(),
                   {"--wait", "--parsable", fmt::format("--array={}", fmt::join(shards, ",")),
                    "shard.sh", fs::current_path().string(), std::to_string(count_)});
  arguments.insert(arguments.end(), command.begin(), command.end());
  const ProcessResult result = run_process(sbatch, arguments, folder_);
  // A refusal and a failed shard give the same status, and under --quiet sbatch prints no job ID.
  const auto has_result = [&](std::uint64_t shard) { return load(shard).has_value(); };
  const bool was_taken = std::ranges::any_of(split(result.output, '\n'), is_job_id) ||
                         trim(result.output).empty() || std::ranges::any_of(shards, has_result);
  if (!was_taken)
    throw InputError(fmt::format("Slurm did not take the job:\n{}", trim(result.output)));
}

Json interleave(const std::vector<Json>& lists) {
  Json whole = Json::array();
  for (std::size_t turn = 0; turn < lists.front().size(); ++turn) {
    for (const Json& list : lists) {
      if (turn < list.size()) whole.push_back(list[turn]);
    }
  }
  return whole;
}

}  // namespace isovp::sweep
