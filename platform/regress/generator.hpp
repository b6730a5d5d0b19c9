#pragma once

#include <cstdint>

#include "platform/regress/plan.hpp"

namespace isovp {

/// Throws InputError, naming the design key, if the machine is too small for random programs.
void require_room_for_plans(const Machine& machine);

/// Test number `index` of a seed: a legal program, and a host that makes life hard for it.
Plan random_plan(const Machine& machine, std::uint64_t seed, std::uint64_t index);

}  // namespace isovp
