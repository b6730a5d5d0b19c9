#pragma once

#include <string>

#include "platform/cli/arguments.hpp"
#include "platform/simulation/loading.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp::cli {

/// The options that every command takes.
class SharedOptions {
 public:
  MachineChoice machine;
  bool json = false;

  void declare(Arguments& arguments);

  [[nodiscard]] SimulationOptions simulation() const;
  /// As given, or else the design's.
  [[nodiscard]] std::string firmware() const;

 private:
  SimulationOptions simulation_;
  std::string level_{name_of(simulation_.level)};
  std::string firmware_;
  bool no_check_ = false;
};

}  // namespace isovp::cli
