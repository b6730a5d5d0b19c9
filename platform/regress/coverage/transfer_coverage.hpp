#pragma once

#include "models/design/machine.hpp"
#include "models/types/observer.hpp"
#include "platform/regress/coverage/bins.hpp"

namespace isovp {

/// The bins of a machine with shared ports: how its transfers meet, and the rare words of Su and
/// Bai's multiplier and inverter. One object follows one run.
class TransferCoverage {
 public:
  static Bins all_bins(const Machine& machine);

  /// Marks what a datapath word reaches.
  void see(const Step& step, const Machine& machine, Bins& bins);

 private:
  Word latest_;  ///< The latest transfer.
  Cycle ports_free_from_ = 0;
  Cycle inverter_free_from_ = 0;
};

}  // namespace isovp
