#pragma once

namespace isovp {

/// The longest integer of microcode, and so of a constant that a design sets.
inline constexpr unsigned max_integer_bits = 1 << 16;

/// The quotient, rounded up.
constexpr unsigned divided_up(unsigned whole, unsigned each) { return (whole + each - 1) / each; }

}  // namespace isovp
