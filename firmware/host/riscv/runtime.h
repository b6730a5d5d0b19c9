/* A program's access to the core, and all that it has of a C library without picolibc. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "memory_map.h"

#ifdef ISOVP_PICOLIBC
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#else
void* memcpy(void* to, const void* from, size_t size);
void* memmove(void* to, const void* from, size_t size);
void* memset(void* to, int byte, size_t size);
int memcmp(const void* a, const void* b, size_t size);
size_t strlen(const char* text);

int putchar(int character);
int puts(const char* text);
/* Knows %c, %s, %d, %i, %u, %x, %X, %p and %%, with a width, the flags - and 0, and hh, h, l, ll
   or z. Anything else aborts. */
int printf(const char* format, ...) __attribute__((format(printf, 1, 2)));

_Noreturn void exit(int code);
_Noreturn void abort(void);
#endif

/* For a variable that the start-up code leaves alone, so that the simulator can fill it. */
#define ISOVP_NOINIT __attribute__((section(".noinit"), used))

/* For a function whose address goes to mtvec. */
#define ISOVP_TRAP_HANDLER __attribute__((interrupt("machine"), aligned(4)))
/* Ends the run as a fault. A handler calls it for the traps that it does not expect. */
_Noreturn void isovp_default_trap(void);

#define ISOVP_MSTATUS_MIE 0x8UL
#define ISOVP_MSTATUS_XS 0x18000UL
#define ISOVP_MIE_EXTERNAL 0x800UL
#define ISOVP_MCAUSE_EXTERNAL 0x800000000000000bUL

#define ISOVP_CSR_READ(csr)                                         \
  __extension__({                                                   \
    uint64_t value_;                                                \
    __asm__ volatile("csrr %0, " #csr : "=r"(value_) : : "memory"); \
    value_;                                                         \
  })
#define ISOVP_CSR_WRITE(csr, value) __asm__ volatile("csrw " #csr ", %0" : : "r"(value) : "memory")
#define ISOVP_CSR_SET(csr, bits) __asm__ volatile("csrs " #csr ", %0" : : "r"(bits) : "memory")
#define ISOVP_CSR_CLEAR(csr, bits) __asm__ volatile("csrc " #csr ", %0" : : "r"(bits) : "memory")

static inline uint64_t isovp_cycles(void) { return ISOVP_CSR_READ(cycle); }
static inline void isovp_wait_for_interrupt(void) { __asm__ volatile("wfi" : : : "memory"); }
