#include "runtime.h"

#include <stdarg.h>

/* GCC must not turn the loops of memcpy and memset into calls of themselves. */
#pragma GCC optimize("no-tree-loop-distribute-patterns")

/* A program may bring its own. */
#define WEAK __attribute__((weak))

typedef uint64_t __attribute__((may_alias)) Chunk;

WEAK void* memcpy(void* to, const void* from, size_t size) {
  unsigned char* out = to;
  const unsigned char* in = from;
  if (((uintptr_t)out | (uintptr_t)in) % sizeof(Chunk) == 0) {
    for (; size >= sizeof(Chunk); size -= sizeof(Chunk)) {
      *(Chunk*)out = *(const Chunk*)in;
      out += sizeof(Chunk);
      in += sizeof(Chunk);
    }
  }
  while (size-- > 0) *out++ = *in++;
  return to;
}

WEAK void* memmove(void* to, const void* from, size_t size) {
  unsigned char* out = to;
  const unsigned char* in = from;
  if ((uintptr_t)out < (uintptr_t)in) {
    while (size-- > 0) *out++ = *in++;
  } else {
    while (size-- > 0) out[size] = in[size];
  }
  return to;
}

WEAK void* memset(void* to, int byte, size_t size) {
  unsigned char* out = to;
  if ((uintptr_t)out % sizeof(Chunk) == 0) {
    const Chunk pattern = (unsigned char)byte * (UINT64_MAX / 0xff);
    for (; size >= sizeof(Chunk); size -= sizeof(Chunk), out += sizeof(Chunk)) {
      *(Chunk*)out = pattern;
    }
  }
  while (size-- > 0) *out++ = (unsigned char)byte;
  return to;
}

WEAK int memcmp(const void* a, const void* b, size_t size) {
  const unsigned char* left = a;
  const unsigned char* right = b;
  for (size_t i = 0; i < size; ++i) {
    if (left[i] != right[i]) return left[i] - right[i];
  }
  return 0;
}

WEAK size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

#undef putchar
WEAK int putchar(int character) {
  *(volatile unsigned char*)ISOVP_CONSOLE = (unsigned char)character;
  return (unsigned char)character;
}

WEAK void abort(void) {
  for (;;) *(volatile int*)ISOVP_EXIT_TRAP = 1;
}

#ifndef ISOVP_PICOLIBC

/* Each of these returns how many characters it printed. */
static int put_text(const char* text, int width, char fill) {
  int count = 0;
  for (const int length = (int)strlen(text); count + length < width; ++count) putchar(fill);
  for (; *text != '\0'; ++count) putchar(*text++);
  return count;
}

static int put_number(uint64_t number, const char* digits, int is_negative, int width, char fill) {
  const size_t base = strlen(digits);
  char text[24];
  char* first = text + sizeof text;
  *--first = '\0';
  do {
    *--first = digits[number % base];
    number /= base;
  } while (number != 0);
  if (is_negative && fill == '0') return put_text("-", 0, 0) + put_text(first, width - 1, fill);
  if (is_negative) *--first = '-';
  return put_text(first, width, fill);
}

/* To go on would give each later conversion the wrong argument. */
static _Noreturn void refuse_format(void) {
  put_text(
      "\nprintf: runtime.h lists the conversions that it knows; for all of them, "
      "install the package picolibc-riscv64-unknown-elf\n",
      0, 0);
  abort();
}

/* `spare_bits` are those of 64 that the argument's type lacks. */
static int put_value(char conversion, int spare_bits, int width, char fill, va_list* values) {
  if (conversion == '%') return putchar('%'), 1;
  if (conversion == 's') return put_text(va_arg(*values, const char*), width, ' ');
  if (conversion == 'c') return put_text("", width - 1, ' ') + (putchar(va_arg(*values, int)), 1);
  if (conversion == 'p') {
    const int prefix = put_text("0x", 0, 0);
    return prefix + put_number((uintptr_t)va_arg(*values, void*), "0123456789abcdef", 0, 0, 0);
  }
  const int is_signed = conversion == 'd' || conversion == 'i';
  const char* digits = is_signed || conversion == 'u' ? "0123456789"
                       : conversion == 'x'            ? "0123456789abcdef"
                       : conversion == 'X'            ? "0123456789ABCDEF"
                                                      : NULL;
  if (digits == NULL) refuse_format();
  const uint64_t raised = (spare_bits == 0 ? va_arg(*values, uint64_t) : va_arg(*values, unsigned))
                          << spare_bits;
  const int is_negative = is_signed && raised >> 63 != 0;
  return put_number((is_negative ? 0 - raised : raised) >> spare_bits, digits, is_negative, width,
                    fill);
}

WEAK int puts(const char* text) {
  const int count = put_text(text, 0, 0);
  putchar('\n');
  return count + 1;
}

WEAK int printf(const char* format, ...) {
  va_list values;
  va_start(values, format);
  int count = 0;
  for (; *format != '\0'; ++format) {
    if (*format != '%') {
      putchar(*format);
      ++count;
      continue;
    }
    const int pads_right = *++format == '-';
    format += pads_right;
    const char fill = *format == '0' ? '0' : ' ';
    int width = 0;
    for (; *format >= '0' && *format <= '9'; ++format) width = 10 * width + (*format - '0');
    int bits = 32;
    for (; *format == 'h'; ++format) bits = bits == 32 ? 16 : 8;
    for (; *format == 'l' || *format == 'z'; ++format) bits = 64;
    const int length = put_value(*format, 64 - bits, pads_right ? 0 : width, fill, &values);
    count += length + (pads_right ? put_text("", width - length, ' ') : 0);
  }
  va_end(values);
  return count;
}

WEAK void exit(int code) {
  for (;;) *(volatile int*)ISOVP_EXIT = code;
}

#endif
