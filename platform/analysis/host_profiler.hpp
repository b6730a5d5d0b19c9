#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "platform/systems/hosted_simulation.hpp"

namespace isovp {

/// The sum of the HostSteps of one function, without the functions that it calls.
struct FunctionCost {
  std::string name;
  std::uint64_t instructions = 0;
  Cycle cycles = 0;
  Cycle stalled = 0;
  Cycle awaited = 0;
};

/// Adds up where a host's cycles go.
class HostProfiler {
 public:
  void add(const HostStep& step) {
    auto found = costs_.find(step.function);
    if (found == costs_.end())
      found = costs_.emplace(step.function, FunctionCost{std::string(step.function)}).first;
    for (FunctionCost* cost : {&found->second, &total_}) {
      cost->instructions += step.instructions;
      cost->cycles += step.cycles;
      cost->stalled += step.stalled;
      cost->awaited += step.awaited;
    }
  }

  /// First those that keep a coprocessor waiting longest, and then those that take longest.
  [[nodiscard]] std::vector<FunctionCost> functions() const {
    std::vector<FunctionCost> ranked;
    ranked.reserve(costs_.size());
    for (const auto& [name, cost] : costs_) ranked.push_back(cost);
    std::ranges::sort(ranked, [](const FunctionCost& a, const FunctionCost& b) {
      return std::tie(b.awaited, b.cycles, a.name) < std::tie(a.awaited, a.cycles, b.name);
    });
    return ranked;
  }

  [[nodiscard]] const FunctionCost& total() const { return total_; }

 private:
  std::map<std::string, FunctionCost, std::less<>> costs_;
  FunctionCost total_{"total"};
};

}  // namespace isovp
