#pragma once

#include <map>
#include <vector>

#include "models/design/machine.hpp"
#include "models/isa/image.hpp"
#include "platform/regress/host_script.hpp"

namespace isovp {

/// One step of a program that has no schedule yet. It is one of:
/// - an operation, whose word names both its issue and its write-back in lane 0, and which runs in
///   the lane of its result. One in F_p² has the imaginary parts in lane 1, and may leave that part
///   of its result unwritten. A butterfly may write its other result as lanes 2 and 3 say;
/// - a conversion to abandon, whose word reads, resets the converter, and counts the
///   cycles between;
/// - a sequencer word, where a call names an earlier routine by its index. A `call_times` brings
///   the `number` that sets its count, and a jump counts the actions that it skips or repeats.
struct Action {
  /// When to issue if an operand is still to be written.
  enum class Timing : std::uint8_t { after_write, with_write, at_once };

  Word word;
  Timing timing = Timing::after_write;
  unsigned gap = 0;         ///< Idle cycles before it.
  bool has_offset = false;  ///< An `offset` comes directly before it.
  bool jumps_back = false;  ///< It jumps backward, to a `jump` that then skips the actions.
  bool loops = false;       ///< The jump stands behind the actions, and goes back to the first.

  bool operator==(const Action&) const = default;
};

/// A test in the form that is generated and shrunk: any action can be taken out, and the rest is
/// scheduled anew.
struct Plan {
  std::map<RamAddress, mpz_class> constants;
  std::vector<std::vector<Action>> routines;  ///< The last is the entry.
  HostScript host;

  bool operator==(const Plan&) const = default;
};

struct ScheduledPlan {
  Image image;
  /// The ROM address at which each action begins. Empty for a routine that is never called.
  std::vector<std::vector<RomAddress>> addresses;
};

/// Issues the actions in order, each as early as the ports and the units allow. Operations
/// in a row share a word if their lanes differ. The image is the same for all primes of a
/// reconfigurable design.
ScheduledPlan schedule(const Plan& plan, const Machine& machine);

}  // namespace isovp
