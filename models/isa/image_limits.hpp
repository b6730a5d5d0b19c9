#pragma once

namespace isovp {

/// The byte ranges of one input or output.
inline constexpr unsigned max_port_ranges = 4096;

/// The ranges of the public memory. The largest buffer has as many bytes.
inline constexpr unsigned max_public_ranges = 1 << 16;

}  // namespace isovp
