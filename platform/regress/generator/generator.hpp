#pragma once

#include <cstdint>

#include "platform/regress/plan.hpp"

namespace isovp {

/// The tests of a default regression. The last is a run of more than 2^long_run_bits cycles.
inline constexpr std::uint64_t default_tests = 400;
inline constexpr std::uint64_t default_seed = 1;
inline constexpr unsigned long_run_bits = 20;

/// Throws InputError, naming the design key, if the machine is too small for random programs.
void require_room_for_plans(const Machine& machine);

/// Test number `index` of a seed: a mixed program, a drill or a long run.
Plan random_plan(const Machine& machine, std::uint64_t seed, std::uint64_t index);

}  // namespace isovp
