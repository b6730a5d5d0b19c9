#include "platform/sweep/fingerprint.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "firmware/toolchain/syntax/modules.hpp"
#include "models/rtl/sources.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "platform/workloads/firmware_cache.hpp"

namespace isovp::sweep {

namespace fs = std::filesystem;

Fingerprint::Fingerprint(const SimulationOptions& options) {
  add(build_id());
  add(fmt::format("{} {} {} {} {} {} {}", name_of(options.level), options.check, options.inject,
                  options.max_cycles, static_cast<int>(options.rtl.power_up.fill),
                  options.rtl.power_up.seed, static_cast<int>(options.rtl.compare)));
  if (options.rtl.directory.empty()) return;
  for (const RtlFile& file : read_rtl_files(options.rtl.directory)) add(file.name).add(file.text);
}

Fingerprint& Fingerprint::add_program(const std::string& name) {
  add(name);
  std::error_code ignored;
  if (!fs::is_regular_file(name, ignored)) return *this;
  add(read_file(name));
  try {
    const Modules modules(Source::read(name));
    for (unsigned file = 1; file < modules.file_count(); ++file) add(modules.source(file).text());
  } catch (const InputError& error) {
    // Assembly and images import nothing, and broken microcode is reported by its run.
    add(error.what());
  }
  return *this;
}

}  // namespace isovp::sweep
