// SIKE in portable, freestanding C, with NIST's interface. The time that it takes depends on no
// secret. A program supplies the functions of field.h, and randombytes.
#pragma once

#include "firmware/host/sike/nist_kem.h"
#include "firmware/host/sike/sidh.h"

#define CRYPTO_PUBLICKEYBYTES SIDH_PUBLIC_KEY_BYTES
#define CRYPTO_SECRETKEYBYTES (SIKE_MESSAGE_BYTES + SIDH_KEY3_BYTES + SIDH_PUBLIC_KEY_BYTES)
#define CRYPTO_CIPHERTEXTBYTES (SIDH_PUBLIC_KEY_BYTES + SIKE_MESSAGE_BYTES)
#define CRYPTO_BYTES SIKE_SHARED_SECRET_BYTES
