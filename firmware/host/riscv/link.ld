/* The memory of memory_map.h. Code and initial data lie in its first quarter, which no run
   changes, so a program can start again without being loaded again. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

MEMORY {
  image (rx) : ORIGIN = 0x80000000, LENGTH = 4M
  work (rw) : ORIGIN = 0x80400000, LENGTH = 12M
}

PHDRS {
  text PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
  bss PT_LOAD FLAGS(6);
  tls PT_TLS;
}

SECTIONS {
  .text : { KEEP(*(.text.isovp_start)) *(.text .text.*) } > image :text
  .rodata : {
    *(.rodata .rodata.* .srodata .srodata.*)
    . = ALIGN(8);
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
    __init_array_end = .;
    __fini_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*))) KEEP(*(.fini_array))
    __fini_array_end = .;
  } > image :text

  .data : ALIGN(8) {
    __data_start = .;
    *(.data .data.*)
    __global_pointer$ = . + 0x800;
    *(.sdata .sdata.*)
    . = ALIGN(8);
  } > work AT > image :data
  __data_image = LOADADDR(.data);

  /* picolibc keeps errno per thread. The one thread's variables lie between .data and .bss, and are
     copied and cleared with them. */
  .tdata : ALIGN_WITH_INPUT { *(.tdata .tdata.*) . = ALIGN(8); } > work AT > image :data :tls
  __data_end = .;
  __bss_start = .;
  .tbss (NOLOAD) : { *(.tbss .tbss.* .tcommon) } > work AT > work :tls
  __tls_base = SIZEOF(.tdata) != 0 ? ADDR(.tdata) : ADDR(.tbss);

  .bss (NOLOAD) : ALIGN(8) {
    . = MAX(ABSOLUTE(.), ADDR(.tbss) + SIZEOF(.tbss));
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(8);
    __bss_end = .;
  } > work AT > work :bss
  .noinit (NOLOAD) : { KEEP(*(.noinit .noinit.*)) } > work AT > work :bss

  __stack_top = ORIGIN(work) + LENGTH(work);
  /* The heap leaves the stack a quarter of what is free. */
  PROVIDE(__heap_start = ALIGN(., 16));
  PROVIDE(__heap_end = __stack_top - (__stack_top - __heap_start) / 64 * 16);
  ASSERT(__stack_top - . >= 256K, "the program's data leaves no room for the stack")
  /DISCARD/ : { *(.eh_frame) }
}
