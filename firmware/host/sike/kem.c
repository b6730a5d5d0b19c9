#include "firmware/host/sike/api.h"
#include "firmware/host/sike/shake256.h"

// Tells the simulator which prime this is built for, and takes no memory.
#define QUOTED(text) #text
#define DEFINE_SYMBOL(name, value) __asm__(".globl " #name "\n.set " #name ", " QUOTED(value))
DEFINE_SYMBOL(sike_prime_bits, SIKE_P_BITS);

// A secret key holds the rejection secret, the key and the public key.
enum { KEY_OFFSET = SIKE_MESSAGE_BYTES, PUBLIC_KEY_OFFSET = KEY_OFFSET + SIDH_KEY3_BYTES };

// The sender's key follows from the message, so that the receiver can repeat the encryption.
static void derive_key(uint8_t* key, const uint8_t* message, const uint8_t* pk) {
  shake256(key, SIDH_KEY2_BYTES, message, SIKE_MESSAGE_BYTES, pk, CRYPTO_PUBLICKEYBYTES);
}

// Hides a message, or recovers it.
static void mask_message(uint8_t* masked, const uint8_t* message, const uint8_t j[FP2_BYTES]) {
  shake256(masked, SIKE_MESSAGE_BYTES, j, FP2_BYTES, 0, 0);
  for (unsigned i = 0; i < SIKE_MESSAGE_BYTES; ++i) masked[i] ^= message[i];
}

static void derive_secret(uint8_t* ss, const uint8_t* message, const uint8_t* ct) {
  shake256(ss, CRYPTO_BYTES, message, SIKE_MESSAGE_BYTES, ct, CRYPTO_CIPHERTEXTBYTES);
}

int crypto_kem_keypair(unsigned char* pk, unsigned char* sk) {
  randombytes(sk, SIKE_MESSAGE_BYTES);
  randombytes(sk + KEY_OFFSET, SIDH_KEY3_BYTES);
  sk[PUBLIC_KEY_OFFSET - 1] &= 0xff >> (8 * SIDH_KEY3_BYTES - SIKE_KEY3_BITS);
  isogen3(pk, sk + KEY_OFFSET);
  for (unsigned i = 0; i < CRYPTO_PUBLICKEYBYTES; ++i) sk[PUBLIC_KEY_OFFSET + i] = pk[i];
  return 0;
}

int crypto_kem_enc(unsigned char* ct, unsigned char* ss, const unsigned char* pk) {
  uint8_t message[SIKE_MESSAGE_BYTES], key[SIDH_KEY2_BYTES], j[FP2_BYTES];
  randombytes(message, SIKE_MESSAGE_BYTES);
  derive_key(key, message, pk);
  isogen2(ct, key);
  isoex2(j, key, pk);
  mask_message(ct + SIDH_PUBLIC_KEY_BYTES, message, j);
  derive_secret(ss, message, ct);
  return 0;
}

int crypto_kem_dec(unsigned char* ss, const unsigned char* ct, const unsigned char* sk) {
  uint8_t message[SIKE_MESSAGE_BYTES], key[SIDH_KEY2_BYTES], j[FP2_BYTES];
  isoex3(j, sk + KEY_OFFSET, ct);
  mask_message(message, ct + SIDH_PUBLIC_KEY_BYTES, j);

  uint8_t repeated[SIDH_PUBLIC_KEY_BYTES];
  derive_key(key, message, sk + PUBLIC_KEY_OFFSET);
  isogen2(repeated, key);
  Word differences = 0;
  for (unsigned i = 0; i < SIDH_PUBLIC_KEY_BYTES; ++i) differences |= repeated[i] ^ ct[i];
  const Word rejected = mask_of((differences + 0xff) >> 8);
  for (unsigned i = 0; i < SIKE_MESSAGE_BYTES; ++i) message[i] ^= rejected & (message[i] ^ sk[i]);
  derive_secret(ss, message, ct);
  return 0;
}
