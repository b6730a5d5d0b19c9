#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "traces/waveform.hpp"

namespace isovp {

/// Copies the signals of another simulator's VCD text into a waveform, whose time it leaves alone.
class VcdImporter {
 public:
  /// Declares the signals of `text`, whose top scope becomes `scope`. Those named `clock_name`
  /// follow the waveform's own clock.
  VcdImporter(Waveform& waveform, std::string_view text, const std::string& scope,
              std::string_view clock_name);

  /// Sets the values in any whole lines of VCD.
  void apply(std::string_view text);

 private:
  Waveform& waveform_;
  std::unordered_map<std::string, Waveform::Signal> signals_;  ///< By code.
};

}  // namespace isovp
