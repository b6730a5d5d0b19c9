// SIKE on the coprocessor, with NIST's interface. The time that it takes depends on no secret.
// A program supplies randombytes, and calls sike_select before the others.
#pragma once

#include "firmware/host/cgrha/sike_set.h"
#include "firmware/host/sike/nist_kem.h"

// The loader fills this in.
extern struct sike_set cgrha_sike_sets[SIKE_MOST_SETS];

// Such as sike_find(434). Null if the accelerator lacks that prime.
const struct sike_set* sike_find(unsigned prime_bits);

// Plans the walks of this set for the ROM at hand. The choice outlasts a reset.
void sike_select(const struct sike_set* chosen);

// Room for the keys of any set. A smaller set uses the start of it.
#define CRYPTO_PUBLICKEYBYTES (6 * CGRHA_INTEGER_BYTES)
#define CRYPTO_SECRETKEYBYTES (2 * SIKE_MOST_KEY_BYTES + CRYPTO_PUBLICKEYBYTES)
#define CRYPTO_CIPHERTEXTBYTES (CRYPTO_PUBLICKEYBYTES + SIKE_MOST_KEY_BYTES)
#define CRYPTO_BYTES SIKE_MOST_KEY_BYTES
