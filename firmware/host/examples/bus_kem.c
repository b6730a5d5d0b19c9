/* SIKE on a bus-mapped accelerator: key generation polled, the other two steps by interrupt.
   docs/c-programs.md shows how to build and run it. */
#include <stdio.h>

#include "sike_image.h"

/* A real program draws these at random. */
#ifndef COINS
#define COINS {1}, {2}, {3}
#endif

static const struct {
  uint8_t s[FALU_KEYGEN_S_BYTES], key[FALU_KEYGEN_KEY_BYTES], m[FALU_ENCAPS_M_BYTES];
} coins = {COINS};

static struct falu falu;
static volatile bool done;

ISOVP_TRAP_HANDLER static void on_trap(void) {
  if (ISOVP_CSR_READ(mcause) != ISOVP_MCAUSE_EXTERNAL) isovp_default_trap();
  falu_acknowledge(&falu);
  done = true;
}

static void require(int result, const char* step) {
  if (result == FALU_OK) return;
  printf("%s failed with %d%s\n", step, result,
         result == FALU_WRONG_MACHINE ? ": the header is for another design or prime" : "");
  exit(1);
}

static int call_and_sleep(const struct falu_routine* routine, const void* const inputs[],
                          void* const outputs[]) {
  done = false;
  const int started = falu_start(&falu, routine, inputs);
  if (started != FALU_OK) return started;
  /* Interrupts are off from the test to the wfi, so none can slip in between. */
  while (!done) {
    isovp_wait_for_interrupt();
    ISOVP_CSR_SET(mstatus, ISOVP_MSTATUS_MIE);
    ISOVP_CSR_CLEAR(mstatus, ISOVP_MSTATUS_MIE);
  }
  return falu_finish(&falu, routine, outputs);
}

static void print_bytes(const char* name, const uint8_t* bytes, size_t length) {
  printf("%s = ", name);
  for (size_t i = 0; i < length; ++i) printf("%02X", bytes[i]);
  putchar('\n');
}

int main(void) {
  uint8_t pk[FALU_KEYGEN_PK_BYTES], sk[FALU_KEYGEN_SK_BYTES], ct[FALU_ENCAPS_CT_BYTES];
  uint8_t sent[FALU_ENCAPS_SS_BYTES], received[FALU_DECAPS_SS_BYTES];
  require(falu_open(&falu, ISOVP_ACCELERATOR, &falu_program), "loading");
  require(
      falu_call(&falu, &falu_entry_keygen, (const void*[]){coins.s, coins.key}, (void*[]){pk, sk}),
      "keygen");

  ISOVP_CSR_WRITE(mtvec, on_trap);
  ISOVP_CSR_SET(mie, ISOVP_MIE_EXTERNAL);
  falu_enable_interrupt(&falu, true);
  require(call_and_sleep(&falu_entry_encaps, (const void*[]){coins.m, pk}, (void*[]){ct, sent}),
          "encaps");
  require(call_and_sleep(&falu_entry_decaps, (const void*[]){sk, ct}, (void*[]){received}),
          "decaps");

  print_bytes("pk", pk, sizeof pk);
  print_bytes("sk", sk, sizeof sk);
  print_bytes("ct", ct, sizeof ct);
  print_bytes("ss", received, sizeof received);
  return memcmp(sent, received, sizeof sent) != 0;
}
