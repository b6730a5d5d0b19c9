#pragma once

#include <stdexcept>

namespace isovp {

/// The user asked for something that cannot be done. The message names the place and the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A result differs from its reference: GMP, a known answer or another level.
struct CheckError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The simulated machine faulted, or ran past its cycle limit.
struct MachineError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace isovp
