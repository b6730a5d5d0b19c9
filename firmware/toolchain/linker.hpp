#pragma once

#include "firmware/toolchain/ir.hpp"
#include "firmware/toolchain/scheduler.hpp"

namespace isovp {

/// Schedules every block, gives out the addresses and lays out the ROM. Leaves `sources` empty.
Image link(const Machine& machine, Scheduler& scheduler, const ir::Program& program);

}  // namespace isovp
