#pragma once

#include "models/reference/nist_random.hpp"
#include "models/reference/sike_parameters.hpp"
#include "models/types/value.hpp"

/// SIKE on plain integers: an oracle for the firmware. It does not run in constant time.
/// Bytes of the wrong length raise InputError.
namespace isovp::sike {

struct KeyPair {
  Bytes public_key;
  Bytes secret_key;  ///< The rejection secret, the key, then the public key.
};

struct Encapsulation {
  Bytes ciphertext;
  Bytes shared_secret;
};

/// Uses the coins' rejection secret and key.
KeyPair keygen(const SikeParameters& parameters, const KemCoins& coins);

Encapsulation encaps(const SikeParameters& parameters, const Bytes& public_key,
                     const Bytes& message);

/// The shared secret; for a corrupt ciphertext, the one that implicit rejection gives.
Bytes decaps(const SikeParameters& parameters, const Bytes& secret_key, const Bytes& ciphertext);

/// OpenSSL's SHAKE256.
Bytes shake256(const Bytes& input, std::size_t length);

}  // namespace isovp::sike
