#pragma once

#include <cstdint>

#include "platform/analysis/host_profiler.hpp"
#include "platform/analysis/profiler.hpp"
#include "platform/cli/command.hpp"

namespace isovp::cli {

/// Adds all of a profile as JSON, and the `top` rows of each ranking as tables.
void add_profile(Report& report, const Profile& profile, std::uint64_t top);

/// The same, after the share of a host with a coprocessor.
void add_coprocessor_profile(Report& report, const Profile& profile, const HostProfiler& host,
                             std::uint64_t top);

/// And after that of any other host. The accelerator, if there is one, was `idle` so long.
void add_host_profile(Report& report, const Profile& profile, const HostProfiler& host, Cycle idle,
                      std::uint64_t top);

}  // namespace isovp::cli
