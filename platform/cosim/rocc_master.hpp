#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "platform/cosim/plugin/rtl_instance.hpp"
#include "platform/hosts/riscv/rocc_engine.hpp"

namespace isovp {

/// Drives the RoCC pins as a core and its memory would, and holds the front end to its task. Pins
/// that mean nothing in a cycle carry noise.
class RoccMaster {
 public:
  /// What the front end has done with the latest task.
  struct Record {
    Cycle cycles = 0;
    Cycle own_cycles = 0;  ///< Those in which no routine ran.
    std::vector<RoccTask::Item> items{};
    Bytes output{};
    unsigned launches = 0;
    RomAddress entry = 0;  ///< Where the latest launch had to go.
  };

  /// Offers it in the next cycle. It must last until the master is no longer active.
  void begin(const RoccTask& task);
  void abandon() { task_ = nullptr; }
  [[nodiscard]] bool active() const { return task_ != nullptr; }

  /// Sets the pins for this cycle.
  void drive(RtlInputs& pins);
  /// Gives the rule that the front end breaks in this cycle, or nothing.
  std::string_view observe(const RtlOutputs& out);
  /// With the outputs after the edge that ends the cycle.
  void end_cycle(const RtlOutputs& out);

  Record record;

 private:
  std::uint64_t noise();
  std::string_view serve_read(const RtlOutputs& out);
  std::string_view serve_write(const RtlOutputs& out);

  const RoccTask* task_ = nullptr;
  std::array<std::optional<std::uint64_t>, 2> reads_;  ///< On their way, the earlier first.
  std::uint64_t noise_ = 1;
};

}  // namespace isovp
