#pragma once

#include <string>

#include "platform/cli/command.hpp"

namespace isovp::cli {

/// `run` for an ELF file, on a RISC-V host.
Report run_on_host(const std::string& path, const SharedOptions& options);

/// The same on a design that is a Cortex-M4 alone.
Report run_cortex_m4(const std::string& path, const SharedOptions& options);

/// Fails unless the program's exit code is 0.
void judge_exit_code(Report& report, const std::string& path, int exit_code);

}  // namespace isovp::cli
