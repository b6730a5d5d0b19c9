/* From reset to main, and the trap handler of a program that has none. */
#include "memory_map.h"

#define MSTATUS_XS_INITIAL (1 << 15)

  .cfi_sections .debug_frame
  .section .text.isovp_start, "ax"
  .globl _start
  .type _start, @function
_start:
  .cfi_startproc
  .cfi_undefined ra
  .option push
  .option norelax
  la gp, __global_pointer$
  .option pop
  la sp, __stack_top
  la t0, isovp_default_trap
  csrw mtvec, t0
  li t0, MSTATUS_XS_INITIAL
  csrs mstatus, t0

  la t0, __data_start
  la t1, __data_end
  la t2, __data_image
  j 2f
1:
  ld t3, 0(t2)
  addi t2, t2, 8
  sd t3, 0(t0)
  addi t0, t0, 8
2:
  bltu t0, t1, 1b

  la t0, __bss_start
  la t1, __bss_end
  j 2f
1:
  sd zero, 0(t0)
  addi t0, t0, 8
2:
  bltu t0, t1, 1b

#ifdef ISOVP_PICOLIBC
  la tp, __tls_base
#endif

  la s0, __init_array_start
  la s1, __init_array_end
  j 2f
1:
  ld t0, 0(s0)
  addi s0, s0, 8
  jalr t0
2:
  bltu s0, s1, 1b

  li a0, 0
  li a1, 0
  call main
#ifdef ISOVP_PICOLIBC
  call exit
#endif
  li t0, ISOVP_EXIT
  sw a0, 0(t0)
  j .
  .cfi_endproc
  .size _start, . - _start

/* It needs no stack, which may be what went wrong. The platform reports cause and place. */
  .balign 4
  .globl isovp_default_trap
  .type isovp_default_trap, @function
isovp_default_trap:
  li t0, ISOVP_EXIT_TRAP
  sw zero, 0(t0)
  j .
  .size isovp_default_trap, . - isovp_default_trap
