#pragma once

#include <string>
#include <vector>

#include "models/support/json.hpp"
#include "platform/designs/catalogue.hpp"
#include "platform/estimate/area.hpp"
#include "platform/fpga/synthesis.hpp"

namespace isovp {

/// What Yosys made of one machine.
struct SynthesisRun {
  MachineChoice choice;
  Machine machine;
  Parts parts{};
  double path_ns = 0;
  std::string slowest{};  ///< The unit in which the longest path lies: mul, add or control.
};

/// Those of synthesis_runs.json.
const std::vector<SynthesisRun>& recorded_runs();

/// Those of them whose units are of the same family as the design's.
std::vector<SynthesisRun> runs_like(const Design& design,
                                    std::vector<SynthesisRun> runs = recorded_runs());

/// The recorded run of the same RTL as this machine's, if there is one.
const SynthesisRun* recorded_run(const Machine& machine);

SynthesisRun summarize(const MachineChoice& choice, const Synthesis& synthesis);

/// As synthesis_runs.json holds it.
Json run_json(const SynthesisRun& run);

}  // namespace isovp
