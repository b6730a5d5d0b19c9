#include "models/support/digest.hpp"

#include <array>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

namespace isovp {

std::string digest_of(const std::vector<std::string>& ingredients) {
  std::string text;
  for (const std::string& each : ingredients) text += fmt::format("{}:{}", each.size(), each);
  return digest_of_bytes(text);
}

std::string digest_of_bytes(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(digest_digits / 2), ""));
}

}  // namespace isovp
