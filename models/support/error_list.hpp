#pragma once

#include <cstddef>
#include <vector>

#include "models/support/error.hpp"

namespace isovp {

/// Gathers the independent errors of a user's files, so that one run shows them all.
class ErrorList {
 public:
  static constexpr std::size_t most = 20;

  /// Of two at one place, the second follows from the first and is dropped. The last that fits
  /// throws.
  void add(const Diagnostic& diagnostic);

  /// Calls `work`, and returns whether it succeeded. Its InputError is kept for later if it has a
  /// place. A RuleError is not, as callers tell those apart.
  template <typename Work>
  bool attempt(Work work) {
    try {
      work();
      return true;
    } catch (const InputError& error) {
      keep(error);
      return false;
    }
  }

  [[nodiscard]] bool empty() const { return diagnostics_.empty(); }

  /// Throws one InputError for all, by their lines, unless there are none.
  void throw_if_any() const;

 private:
  void keep(const InputError& error);

  std::vector<Diagnostic> diagnostics_;
};

}  // namespace isovp
