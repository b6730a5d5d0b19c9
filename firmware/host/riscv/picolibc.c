/* What picolibc needs of the platform: the console and the exit. link.ld gives it the heap. */
#include <stdio.h>
#include <unistd.h>

#include "memory_map.h"

/* By way of runtime.c's putchar, which a program may replace. */
static int put_on_console(char character, FILE* file) {
  (void)file;
  return (putchar)(character);
}

static int get_nothing(FILE* file) {
  (void)file;
  return _FDEV_EOF;
}

static FILE console = FDEV_SETUP_STREAM(put_on_console, get_nothing, NULL, _FDEV_SETUP_RW);

__attribute__((weak)) FILE* const stdin = &console;
__attribute__((weak)) FILE* const stdout = &console;
__attribute__((weak)) FILE* const stderr = &console;

__attribute__((weak)) void _exit(int status) {
  for (;;) *(volatile int*)ISOVP_EXIT = status;
}
