#pragma once

#include <array>
#include <string>
#include <string_view>

#include "models/design/machine.hpp"

namespace isovp {

struct Proof {
  std::string_view name;  ///< Its Yosys script is NAME.ys.
  std::string_view claim;
  bool allows_branches = true;
  bool has_state = true;  ///< If not, the script has built the step of an induction itself.
};

inline constexpr std::array<Proof, 3> proofs = {{
    {"axi", "the bus slave keeps the AXI4-Lite rules"},
    {"control", "the control unit and its counters keep their invariants"},
    {"secrecy", "no RAM content or buffer byte can reach the program counter", false, false},
}};

struct ProofOutcome {
  std::string broken_rule;  ///< Empty if all are proved.
  /// Whether the solver's example begins with a reset. If not, no run may ever reach it.
  bool is_from_reset = false;
  std::string waveform;  ///< Of that example, as VCD.
};

/// Proves it for all time, by induction with Yosys and Z3. An empty `directory` means the built-in
/// sources. Throws InputError if a tool is missing or fails.
ProofOutcome prove(const Proof& proof, const Machine& machine, const std::string& directory);

}  // namespace isovp
