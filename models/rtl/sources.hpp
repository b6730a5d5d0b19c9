#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/design/machine.hpp"

namespace isovp {

inline constexpr std::string_view rtl_top = "isovp_accelerator";
inline constexpr std::string_view rtl_lone_top = "isovp_multiplier";
inline constexpr std::string_view rtl_package_file = "isovp_pkg.sv";

struct RtlFile {
  std::string name;  ///< A relative path, such as "falu/isovp_falu.sv".
  std::string text;

  /// A header is reached through `include, and is not given to a tool.
  [[nodiscard]] bool is_header() const { return name.ends_with("vh"); }
  [[nodiscard]] bool is_source() const { return name.ends_with(".sv") || name.ends_with(".v"); }
};

/// The .sv, .v, .svh and .vh files below `directory` by name, less any copy of the generated
/// package. Throws InputError.
std::vector<RtlFile> read_rtl_files(const std::string& directory);

/// Throws InputError, naming the design key, unless the sources that `directory` stands for can be
/// this machine. An empty one means those built into the program, whose units are more limited.
void require_rtl_for(const Machine& machine, const std::string& directory);

/// The accelerator for `machine`, in an order that every tool accepts: the generated package, the
/// other packages, then the rest.
///
/// An empty `directory` means the sources built into the program. Throws InputError.
std::vector<RtlFile> rtl_sources(const Machine& machine, const std::string& directory = "");

inline std::string_view rtl_top_of(const Design& design) {
  return design.system().runs_microcode ? rtl_top : rtl_lone_top;
}

/// What messages call those sources.
inline std::string rtl_title(const std::string& directory) {
  return directory.empty() ? "the RTL" : "the RTL in " + directory;
}

/// Writes the files below `directory`, which is made if need be. Throws InputError.
void write_rtl_files(std::span<const RtlFile> files, const std::filesystem::path& directory);

}  // namespace isovp
