#pragma once

#include <stdexcept>
#include <string>

namespace isovp {

/// The user asked for something that cannot be done. The message names the place and the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A program breaks a rule of the machine: it does not fit, clashes on a port or branches on data.
/// To `check` that is a finding; to every other command, bad input.
struct RuleError : InputError {
  RuleError(const char* broken, const std::string& message) : InputError(message), rule(broken) {}

  const char* rule;  ///< The kind of finding, such as "ram".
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
