#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace isovp {

struct HostOptions {
  /// Before the first instruction, wait for GDB on this loopback port; 0 takes a free one.
  std::optional<std::uint16_t> gdb_port{};
  /// Takes what the program prints; standard error if there is none.
  std::function<void(std::string_view)> console{};
  /// The cycles that the core may run ahead of the kernel. Neither this nor DMI changes a result.
  std::uint64_t quantum = 100'000;
  bool dmi = true;
};

/// One instruction of the host, or its sleep, in cycles of the accelerator.
struct HostStep {
  std::string_view function;
  std::uint64_t begin = 0;  ///< From 0, through all runs.
  std::uint64_t cycles = 0;
  std::uint64_t stalled = 0;  ///< Those in which it waited for the accelerator or its bus.
  std::uint64_t awaited = 0;  ///< Those in which a coprocessor waited for it.
  std::uint64_t instructions = 1;
};

using HostWatcher = std::function<void(const HostStep&)>;

struct HostResult {
  int exit_code = 0;
  std::uint64_t instructions = 0;
  std::uint64_t cycles = 0;  ///< Of the core's clock, from reset to exit.
};

}  // namespace isovp
