#include "models/rtl/sources.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "embedded/rtl_sources.hpp"
#include "models/rtl/parameters.hpp"
#include "models/rtl/support.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/pending_file.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

std::vector<RtlFile> built_in_files() {
  std::vector<RtlFile> files;
  for (const auto& [name, text] : rtl_sources()) {
    files.push_back({std::string(name), std::string(text)});
  }
  return files;
}

bool is_source(const fs::path& path) {
  const fs::path kind = path.extension();
  // Editors keep their locks and backups in hidden files.
  return (kind == ".sv" || kind == ".v" || kind == ".svh" || kind == ".vh") &&
         !path.filename().string().starts_with('.') && path.filename() != rtl_package_file;
}

}  // namespace

std::vector<RtlFile> read_rtl_files(const std::string& directory) try {
  std::vector<RtlFile> files;
  for (const fs::path& path : fs::recursive_directory_iterator(directory)) {
    if (!is_source(path)) continue;
    files.push_back({path.lexically_relative(directory).string(), read_file(path.string())});
  }
  if (files.empty()) throw InputError(fmt::format("{} holds no SystemVerilog file", directory));
  std::ranges::sort(files, {}, &RtlFile::name);
  return files;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("cannot read the RTL in {}: {}", directory, error.code().message()));
}

void require_rtl_for(const Machine& machine, const std::string& directory) {
  require_rtl_support(machine, directory.empty() ? RtlUnits::built_in : RtlUnits::any);
}

std::vector<RtlFile> rtl_sources(const Machine& machine, const std::string& directory) {
  require_rtl_for(machine, directory);
  RtlFile package{std::string(rtl_package_file), rtl_package_text(machine)};
  std::vector<RtlFile> files = directory.empty() ? built_in_files() : read_rtl_files(directory);
  std::ranges::sort(files, {}, [](const RtlFile& file) {
    return std::pair<bool, std::string_view>(!file.name.ends_with("_pkg.sv"), file.name);
  });
  files.insert(files.begin(), std::move(package));
  return files;
}

void write_rtl_files(std::span<const RtlFile> files, const fs::path& directory) {
  std::vector<FileContent> contents;
  for (const RtlFile& file : files) {
    const fs::path path = directory / file.name;
    make_folder(path.parent_path());
    contents.push_back({path, file.text});
  }
  write_files(contents);
}

}  // namespace isovp
