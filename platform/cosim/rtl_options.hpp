#pragma once

#include <string>
#include <string_view>

#include "models/types/comparison.hpp"
#include "platform/cosim/plugin/rtl_instance.hpp"

namespace isovp {

struct RtlOptions {
  std::string directory{};  ///< Of a user's sources; empty for the built-in ones.
  PowerUp power_up{};
  bool coverage = false;
  Comparison compare = Comparison::digits;
};

/// What comes with a failure of the RTL. Either may be empty.
struct Evidence {
  std::string waveform = "isovp-mismatch.vcd";  ///< Where lockstep saves the cycles up to it.
  std::string command{};                        ///< Repeats the runs; it has no trace options.
};

/// "zeros", "ones", or the seed of random values. Throws InputError.
PowerUp parse_power_up(std::string_view text);

/// "digits" or "residues". Throws InputError.
Comparison parse_comparison(std::string_view text);

}  // namespace isovp
