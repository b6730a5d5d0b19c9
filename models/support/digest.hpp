#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace isovp {

inline constexpr std::size_t digest_digits = 24;

/// The one digest of all caches and fingerprints: the first 96 bits of a SHA-256, in hex.
std::string digest_of_bytes(std::string_view text);
std::string digest_of(const std::vector<std::string>& ingredients);

}  // namespace isovp
