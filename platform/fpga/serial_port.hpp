#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>

#include "models/types/value.hpp"
#include "platform/fpga/board_options.hpp"

namespace isovp {

/// Throws InputError unless a serial port can be set to this rate.
void require_standard_baud(std::uint64_t baud);

/// A raw 8N1 line without flow control, which no other isovp can open meanwhile. Nothing here
/// waits past its deadline. A line that breaks throws MachineError.
class SerialPort {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  /// Throws InputError.
  explicit SerialPort(const BoardOptions& options);
  SerialPort(const SerialPort&) = delete;
  SerialPort& operator=(const SerialPort&) = delete;
  ~SerialPort();

  void write(std::span<const std::uint8_t> bytes, Deadline deadline);
  /// Gives fewer than `count` bytes if the deadline comes first.
  Bytes read(std::size_t count, Deadline deadline);

  /// How long that many bytes are on the line.
  [[nodiscard]] std::chrono::milliseconds line_time(std::size_t bytes) const;
  [[nodiscard]] const std::string& name() const { return options_.port; }
  [[nodiscard]] std::uint64_t baud() const { return options_.baud; }

 private:
  void configure() const;
  [[nodiscard]] bool await(short event, Deadline deadline) const;
  /// The bytes that a read or write moved, given what it returned.
  [[nodiscard]] std::size_t moved(std::ptrdiff_t result) const;

  BoardOptions options_;
  int descriptor_ = -1;
};

}  // namespace isovp
