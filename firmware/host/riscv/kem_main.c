// Runs one step of whichever SIKE it is linked with.
#include "firmware/host/riscv/kem_job.h"
#include "firmware/host/riscv/runtime.h"
#include "firmware/host/sike/nist_kem.h"

#pragma weak kem_prepare

ISOVP_NOINIT struct kem_job kem_job;

int randombytes(unsigned char* bytes, unsigned long long count) {
  static unsigned long long drawn;
  memcpy(bytes, kem_job.coins + drawn, count);
  drawn += count;
  return 0;
}

int main(void) {
  switch (kem_job.step) {
    case KEM_KEYGEN: return crypto_kem_keypair(kem_job.pk, kem_job.sk);
    case KEM_ENCAPS: return crypto_kem_enc(kem_job.ct, kem_job.ss, kem_job.pk);
    case KEM_DECAPS: return crypto_kem_dec(kem_job.ss, kem_job.ct, kem_job.sk);
    default: kem_prepare(); return 0;
  }
}
