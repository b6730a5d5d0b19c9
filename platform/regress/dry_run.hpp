#pragma once

#include <optional>

#include "models/isa/image.hpp"
#include "platform/regress/host_script.hpp"

namespace isovp {

/// The cycles that a test's runs take without any RTL; or nothing, if right RTL could fail it or a
/// run takes more than `most_cycles`.
///
/// Failing RTL stops a test early, and so may hide that it goes on into a hazard, an endless loop
/// or memory that nobody wrote.
std::optional<Cycle> dry_run(const Machine& machine, const Image& image, const HostScript& script,
                             Cycle most_cycles);

}  // namespace isovp
