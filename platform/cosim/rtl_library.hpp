#pragma once

#include <memory>
#include <string>

#include "models/design/machine.hpp"
#include "platform/cosim/plugin/rtl_instance.hpp"

namespace isovp {

struct RtlBuild {
  std::string directory;  ///< Of a user's sources; empty for the built-in ones.
  bool waves = false;     ///< Lets every inner signal be traced.
  bool coverage = false;  ///< Counts the lines that run.
};

/// The RTL of one machine, Verilated and loaded. The first use compiles it, with a note on
/// standard error; later ones find it in the cache.
class RtlLibrary {
 public:
  /// Throws InputError if the RTL cannot be this machine or does not compile, or a tool is missing.
  RtlLibrary(const Machine& machine, const RtlBuild& build);

  [[nodiscard]] std::unique_ptr<RtlInstance> instantiate(const PowerUp& power_up) const {
    return std::unique_ptr<RtlInstance>(factory_(power_up));
  }

 private:
  RtlFactory* factory_;
};

}  // namespace isovp
