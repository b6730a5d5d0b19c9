#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace isovp::test {

/// The seed of every property test. Set ISOVP_TEST_SEED to try or replay another.
inline std::uint64_t seed() {
  const char* chosen = std::getenv("ISOVP_TEST_SEED");
  return chosen != nullptr ? std::stoull(chosen) : 1;
}

}  // namespace isovp::test
