#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/rtl/sources.hpp"

namespace isovp {

/// Runs Yosys scripts on SystemVerilog files.
class Yosys {
 public:
  /// Throws InputError if it is not installed.
  Yosys();

  /// All that the outcome of such a run depends on, for the cache.
  [[nodiscard]] std::vector<std::string> ingredients(std::string_view script,
                                                     std::span<const RtlFile> files) const;

  /// Reads the files, which it puts below `rtl` in the folder `work`, and runs the script in that
  /// folder. Throws InputError, which calls the files `what`, if Yosys fails.
  void run(std::string_view script, std::span<const RtlFile> files,
           const std::filesystem::path& work, std::string_view what) const;

  /// Whether this version's command has the option.
  [[nodiscard]] bool knows(const std::string& command, std::string_view option) const;

  [[nodiscard]] const std::string& version() const { return version_; }

 private:
  std::filesystem::path program_;
  std::string version_;
};

/// Yosys ignores a failed write. Throws InputError unless its file has this ending.
void require_whole_file(const std::filesystem::path& path, std::string_view ending);

}  // namespace isovp
