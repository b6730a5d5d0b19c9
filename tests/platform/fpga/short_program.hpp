#pragma once

#include <string>
#include <vector>

#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {

/// A program of some hundred cycles that uses every unit and a constant. Its byte output ends
/// in mid-beat, and its byte input holds the two values that the bridge's protocol must escape.
struct ShortProgram {
  explicit ShortProgram(const Words& machine = {"--prime", "p434"})
      : options(machine + Words{"--in", "a=3,-5", "--in", "b=0x1234", "--in", "text=7E7D5E"}) {}

  Scratch folder;
  std::string file = folder.write("short.uc", R"(
routine mix(a: fp2, b: fp, text: bytes[3]) -> (c: fp2, digest: bytes[5]) {
  c = a * a - b + 7
  digest = shake256(text ++ to_bytes(b)[0..2], 5)
}
)");
  Words options;

  [[nodiscard]] Words run_command() const { return Words{"run", file} + options; }

  /// Returns the export's folder.
  [[nodiscard]] std::string exported(const Words& more = {}) const {
    const std::string directory = folder.path("the export");
    isovp_json(Words{"export", directory, "--program", file} + options + more);
    return directory;
  }
};

}  // namespace isovp::test
