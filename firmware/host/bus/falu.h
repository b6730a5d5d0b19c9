/* A freestanding driver for a bus-mapped accelerator, on any little-endian CPU. It needs no library
   and no integer wider than 64 bits. `isovp asm --header` writes the image and its routines.

   Each input and output is an array of bytes. An fp is a little-endian integer of FALU_FP_BYTES,
   and an fp2 is two of them, the real part first. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "firmware/host/bus/radix.h"

#define FALU_HEADER_FORMAT 1

enum falu_kind {
  FALU_BYTES,   /* `length` bytes at `offset` in a port are at `address` in the buffer. */
  FALU_ELEMENT, /* The integer of `length` bytes at `offset` in a port is in RAM word `address`. */
  FALU_DECODED, /* The same, but the integer lies at `offset` in the buffer. */
};

struct falu_place {
  enum falu_kind kind;
  uint32_t port, offset, length, address;
};

struct falu_routine {
  uint32_t address;
  uint32_t inputs, outputs;        /* How many places each has. */
  const struct falu_place* places; /* The inputs first. */
};

struct falu_image {
  struct radix_field field;
  uint32_t ram_words; /* Of the design, whose encoding depends on it. */
  uint32_t rom_beats;
  const uint32_t* rom;
  uint32_t constant_count;
  const uint32_t* constants; /* For each, its RAM word and then that word's beats. */
  uint32_t rom_stride;       /* The bytes of a ROM word on the bus; 0 stands for 8. */
};

struct falu {
  volatile uint32_t* base;
  const struct falu_image* image;
};

/* A result is one of these, or the positive code of the FAULT register. Compiled microcode gives
   6 for an index out of range; docs/instruction-set.md lists the other codes. */
enum { FALU_OK = 0, FALU_NO_DEVICE = -1, FALU_WRONG_MACHINE = -2, FALU_BUSY = -3 };

/* Checks that the image is for this machine, and loads it. The image must stay. */
int falu_open(struct falu* falu, uintptr_t base, const struct falu_image* image);

/* Converts and writes the inputs, starts the routine and returns. */
int falu_start(const struct falu* falu, const struct falu_routine* routine,
               const void* const inputs[]);
bool falu_is_busy(const struct falu* falu);
/* Polls until the routine is done, and reads and converts its outputs. */
int falu_finish(const struct falu* falu, const struct falu_routine* routine, void* const outputs[]);
/* Both in one. */
int falu_call(const struct falu* falu, const struct falu_routine* routine,
              const void* const inputs[], void* const outputs[]);

/* The same without the conversions, which take most of a short call. An fp is a RAM word here, of
   FALU_FP_LIMBS uint32_t, as an earlier call or radix_from_bytes has made it. */
int falu_call_words(const struct falu* falu, const struct falu_routine* routine,
                    const void* const inputs[], void* const outputs[]);

/* While enabled, the line is high from the end of a routine until it is acknowledged. */
void falu_enable_interrupt(const struct falu* falu, bool enable);
void falu_acknowledge(const struct falu* falu);
