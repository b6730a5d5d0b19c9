#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/isa/image.hpp"
#include "models/types/observer.hpp"
#include "platform/driver/port_data.hpp"
#include "platform/hosts/riscv/rocc_engine.hpp"

namespace isovp {

/// A driver's accesses as the script that isovp_tb.sv plays. What it read becomes the expectation.
class BusScript {
 public:
  /// The image must outlive the script.
  explicit BusScript(const Image& image) : image_(image) {}

  void on_transfer(const BusTransfer& transfer);
  /// A RoCC request, with the memory that it reads and writes and the cycles that it takes.
  void on_task(const RoccTask& task, const RoccEngine::Result& result);

  [[nodiscard]] bool has_requests() const { return has_requests_; }
  [[nodiscard]] std::size_t steps() const { return steps_.size(); }
  /// For $readmemh.
  [[nodiscard]] std::string text() const;

 private:
  enum class Kind : std::uint8_t { write = 1, read, await, put, find, operand, request };

  struct Step {
    Kind kind;
    std::uint32_t address = 0;
    std::uint32_t data = 0;
    std::uint32_t mask = 0;
    std::string meaning;
  };

  void add_write(std::uint32_t address, std::uint32_t data);
  void add_read(std::uint32_t address, std::uint32_t data);
  void add_memory(Kind kind, std::uint64_t address, const Bytes& bytes);

  const Image& image_;
  std::vector<Step> steps_;
  std::vector<Port> outputs_;  ///< Of the latest run.
  std::size_t await_step_ = 0;
  bool has_requests_ = false;
};

}  // namespace isovp
