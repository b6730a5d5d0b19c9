// NIST's interface of a key encapsulation, which every SIKE here has.
#pragma once

// Each returns 0. A corrupt ciphertext gives the secret of implicit rejection.
int crypto_kem_keypair(unsigned char* pk, unsigned char* sk);
int crypto_kem_enc(unsigned char* ct, unsigned char* ss, const unsigned char* pk);
int crypto_kem_dec(unsigned char* ss, const unsigned char* ct, const unsigned char* sk);

// Key generation draws the rejection secret and then the key. Encapsulation draws the message.
int randombytes(unsigned char* bytes, unsigned long long count);
