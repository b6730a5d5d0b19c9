#pragma once

#include <string>
#include <string_view>

#include "models/support/digest.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp::sweep {

/// A digest of all that a result depends on, so that a saved result is used only while it is valid.
class Fingerprint {
 public:
  /// Starts with this program's build id, and the options that bear on a result.
  explicit Fingerprint(const SimulationOptions& options);

  Fingerprint& add(std::string_view text) {
    hex_ = digest_of({hex_, std::string(text)});
    return *this;
  }
  /// A file and what it imports. A built-in firmware's name counts as text.
  Fingerprint& add_program(const std::string& name);

  [[nodiscard]] const std::string& hex() const { return hex_; }

 private:
  std::string hex_;
};

}  // namespace isovp::sweep
