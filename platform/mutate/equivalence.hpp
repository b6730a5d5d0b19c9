#pragma once

#include <vector>

#include "platform/mutate/mutant.hpp"

namespace isovp {

/// Proves of a fault that it changes nothing.
///
/// It cuts a window of logic around the fault out of the netlist, and has Yosys's SAT solver show
/// that all which leaves the window is the same with the fault and without, whatever enters it.
class EquivalenceProver {
 public:
  /// Both must outlive it.
  EquivalenceProver(const Yosys& yosys, const Netlist& netlist);

  /// False means only that no proof was found. Throws InputError if Yosys fails.
  [[nodiscard]] bool proves(const Mutant& mutant) const;

 private:
  class Window;

  [[nodiscard]] bool proves_in_logic(const Mutant& mutant) const;

  const Yosys& yosys_;
  const Netlist& netlist_;
  // By net, as indices into Netlist::cells. One past the last cell stands for the top's ports.
  std::vector<std::size_t> drivers_;
  std::vector<std::vector<std::size_t>> readers_;
};

}  // namespace isovp
