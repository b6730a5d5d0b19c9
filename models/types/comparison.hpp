#pragma once

#include <cstdint>

namespace isovp {

/// What a check asks of a computed field value.
enum class Comparison : std::uint8_t {
  digits,    ///< It obeys its form's invariant, and in lockstep it has the model's very digits.
  residues,  ///< It is right modulo p, however it is written.
};

}  // namespace isovp
