#pragma once

#include <string>
#include <vector>

#include "platform/cli/port_values.hpp"

namespace isovp::cli {

/// What `check`, `debug` and `profile` work on: one entry of a program with the user's inputs, or
/// else the firmware's steps on known-answer record 0.
class Workload {
 public:
  void declare(Arguments& arguments);

  [[nodiscard]] bool is_firmware() const { return file_.empty(); }
  [[nodiscard]] StoredImage load(const SharedOptions& options) const;
  /// At least one. Throws InputError.
  [[nodiscard]] std::vector<const Entry*> entries(const StoredImage& program) const;
  RunResult run(Simulation& simulation, const Entry& entry) const;

  /// Such as "double" or "firmware paper".
  [[nodiscard]] std::string title(const std::vector<const Entry*>& entries,
                                  const SharedOptions& options) const;

 private:
  std::string file_;
  InputOptions inputs_;
};

}  // namespace isovp::cli
