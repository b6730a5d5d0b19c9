#include "platform/fpga/board_description.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/fpga_files.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/fpga/board_file.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view description_name = "board.toml";

std::vector<RtlFile> files_of_board(const std::string& name) {
  std::vector<RtlFile> files;
  std::set<std::string> built_in;
  for (const auto& [path, text] : fpga_files()) {
    const std::vector<std::string_view> parts = split(path, '/');
    if (parts[0] != "boards") continue;
    built_in.emplace(parts[1]);
    if (parts[1] == name) files.push_back({std::string(parts[2]), std::string(text)});
  }
  if (!files.empty()) return files;

  std::error_code ignored;
  if (!fs::is_regular_file(fs::path(name) / description_name, ignored)) {
    throw InputError(fmt::format("there is no board '{}': give {}, or a folder with a {}", name,
                                 fmt::join(built_in, ", "), description_name));
  }
  const std::set<fs::path> kinds = {".toml", ".sv", ".v", ".svh", ".vh", ".lpf", ".xdc", ".tcl"};
  std::size_t bytes = 0;
  for (const fs::path& path : fs::directory_iterator(name)) {
    if (!kinds.contains(path.extension()) || path.filename().string().starts_with('.')) continue;
    files.push_back({path.filename(), Source::read(path).text()});
    bytes += files.back().text.size();
    if (bytes > max_file_bytes) {
      throw InputError(fmt::format("{}: a board's files may have {} MiB together at most", name,
                                   max_file_bytes >> 20));
    }
  }
  std::ranges::sort(files, {}, &RtlFile::name);
  return files;
}

}  // namespace

BoardDescription load_board(const std::string& name) {
  std::vector<RtlFile> files = files_of_board(name);
  const auto description = std::ranges::find(files, description_name, &RtlFile::name);
  BoardDescription board = parse_board({fs::path(name) / description_name, description->text});
  files.erase(description);
  board.files = std::move(files);
  if (board.family != FpgaFamily::ecp5) return board;

  for (const RtlFile& file : board.files) {
    if (file.name.ends_with(".lpf")) board.pins += file.text + "\n";
  }
  if (board.pins.empty()) throw InputError(name + " has no .lpf file, which places the pins");
  return board;
}

}  // namespace isovp
