#pragma once

#include "models/design/machine.hpp"

namespace isovp {

/// Of the radix-R multiplier. The last needs no register of its own, so its latency may be one
/// less.
inline constexpr unsigned rtl_mul_stages = 16;

/// A user's own units may have any count, latency and interval.
enum class RtlUnits : bool { built_in, any };

/// Throws InputError, naming the design key, unless the RTL can be this machine.
void require_rtl_support(const Machine& machine, RtlUnits units);
/// With the built-in units.
bool has_rtl(const Machine& machine);

}  // namespace isovp
