#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/design/machine.hpp"
#include "models/design/prime.hpp"
#include "models/support/source.hpp"

namespace isovp {

/// What the user said of the machine. Empty means the default.
struct MachineChoice {
  MachineChoice() = default;
  /// Throws InputError if the prime cannot be read.
  MachineChoice(std::string design_name, std::string_view prime_text,
                std::vector<std::string> assignments);

  std::string design;  ///< A built-in name or a file.
  std::optional<Prime> prime;
  std::vector<std::string> overrides;
};

std::vector<std::string> design_names();
Design load_design(const MachineChoice& choice);
Machine load_machine(const MachineChoice& choice);
/// Like load_machine() and elaborate(), but these also take a design that runs no microcode. Its
/// Machine has no units, and a representation only if it has a multiplier.
Machine load_system(const MachineChoice& choice);
/// For the RTL, which a lone multiplier has too; see elaborate_hardware().
Machine load_hardware(const MachineChoice& choice);
Machine machine_of_system(const Design& design, const Prime& prime);
/// The prime that was chosen, or else the design's.
Prime chosen_prime(const Design& design, const MachineChoice& choice);

/// The design with the choice's overrides applied. Every command gets its design through this,
/// so the rules that bind several keys, whatever the prime, are checked here.
Design overridden(Design design, const MachineChoice& choice);

/// Whether what was given in place of a built-in name means a file. A bare word that is no file is
/// taken for a mistyped name.
bool names_a_file(const std::string& name);

/// Reads a file that was given in place of a built-in `what`.
Source read_named(const std::string& name, std::string_view what,
                  const std::vector<std::string>& known);

}  // namespace isovp
