#pragma once

#include <string>
#include <vector>

#include "platform/cli/port_values.hpp"

namespace isovp::cli {

/// What `check`, `debug` and `profile` work on: one entry of a program with the user's inputs, or
/// else the firmware's steps on known-answer record 0.
class Workload {
 public:
  /// What a FILE without --entry stands for.
  enum class Scope : bool { last_entry, every_entry };

  explicit Workload(Scope scope = Scope::last_entry) : scope_(scope) {}

  void declare(Arguments& arguments);

  [[nodiscard]] bool is_firmware() const { return file_.empty(); }
  [[nodiscard]] const std::string& file() const { return file_; }
  /// Whether the entries are the steps of SIKE, which a coprocessor's firmware leaves to its host.
  [[nodiscard]] bool runs_steps(const StoredImage& program) const {
    return is_firmware() && !has_coprocessor(program.machine.design);
  }
  /// Those of keygen, encaps and decaps that --entry leaves. Throws InputError.
  [[nodiscard]] std::vector<std::string> steps() const;
  [[nodiscard]] bool has_inputs() const { return !inputs_.empty(); }

  [[nodiscard]] StoredImage load(const SharedOptions& options) const;
  /// At least one. Throws InputError.
  [[nodiscard]] std::vector<const Entry*> entries(const StoredImage& program) const;
  RunResult run(Simulation& simulation, const Entry& entry) const;

  /// Such as "double" or "firmware paper".
  [[nodiscard]] std::string title(const std::vector<const Entry*>& entries,
                                  const SharedOptions& options) const;

 private:
  [[nodiscard]] bool takes_every_entry() const {
    return scope_ == Scope::every_entry && inputs_.entry.empty();
  }

  Scope scope_;
  std::string file_;
  InputOptions inputs_;
};

}  // namespace isovp::cli
