#pragma once

#include "tests/platform/cli/command_line.hpp"
#include "tests/support/rtl.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {

inline nlohmann::json seeded_regress(const std::string& design, const std::string& prime,
                                     const Words& more) {
  CAPTURE(seed(), design, prime, more);
  const WorkingFolder folder;
  return isovp_json(
      Words{"regress", "--design", design, "--prime", prime, "--seed", std::to_string(seed())} +
      more);
}

inline void require_every_bin(const std::string& design, const std::string& prime) {
  const nlohmann::json coverage = seeded_regress(design, prime, {})["coverage"];
  CAPTURE(design, prime, coverage);
  CHECK(coverage["functional"]["missed"].empty());
  CHECK(coverage["line"]["missed"].empty());
}

struct Variant {
  std::string design;
  std::string prime;
  Words settings;
};

inline void require_short_regress(const Variant& variant) {
  Words more = {"--count", "64"};
  for (const std::string& setting : variant.settings) more.insert(more.end(), {"--set", setting});
  CHECK(seeded_regress(variant.design, variant.prime, more)["passed"] == 64);
}

}  // namespace isovp::test
