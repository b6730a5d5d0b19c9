#pragma once

#include <array>

#include "platform/simulation/simulation.hpp"

namespace isovp::test {

/// One machine and program, twice.
struct BothLevels {
  BothLevels(const Machine& machine, const Image& image)
      : tlm(machine, image, at(Level::tlm)), cycle(machine, image, at(Level::cycle)) {}

  std::array<Simulation*, 2> each() { return {&tlm, &cycle}; }

  Simulation tlm;
  Simulation cycle;

 private:
  static SimulationOptions at(Level level) {
    SimulationOptions options;
    options.level = level;
    return options;
  }
};

}  // namespace isovp::test
