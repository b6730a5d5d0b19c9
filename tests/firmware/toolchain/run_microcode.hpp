#pragma once

#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {

/// `isovp run --json` on this text, as program.uc.
inline Finished run_microcode(const std::string& text, const Words& arguments = {}) {
  const Scratch scratch;
  return isovp(Words{"run", scratch.write("program.uc", text), "--json"} + quickly + arguments);
}

/// The outputs of such a run, which must succeed.
inline nlohmann::json out_of(const std::string& text, const Words& arguments = {}) {
  const Finished finished = run_microcode(text, arguments);
  CAPTURE(text, finished.err);
  REQUIRE(finished.status == 0);
  return finished.json()["out"];
}

}  // namespace isovp::test
