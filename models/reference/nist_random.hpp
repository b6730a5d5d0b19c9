#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/reference/sike_parameters.hpp"
#include "models/types/value.hpp"

namespace isovp {

using Seed = std::array<std::uint8_t, 48>;

/// NIST's AES-256 CTR_DRBG without derivation function, which the known-answer files use.
class NistRandom {
 public:
  explicit NistRandom(const Seed& seed);

  Bytes draw(std::size_t length);

 private:
  Bytes key_stream(std::size_t length);
  void update(const Seed& provided);

  std::array<std::uint8_t, 32> key_{};
  std::array<std::uint8_t, 16> counter_{};
};

/// The seeds of the first `count` records of every known-answer file.
std::vector<Seed> known_answer_seeds(std::size_t count);

/// A seed from the operating system.
Seed fresh_seed();

/// All the randomness of one key generation and one encapsulation.
struct KemCoins {
  Bytes rejection_secret;  ///< The specification's s.
  Bytes key;               ///< Masked to key3_bits.
  Bytes message;
};

/// Draws in the order of a known-answer record.
KemCoins draw_coins(const SikeParameters& parameters, const Seed& seed);

}  // namespace isovp
