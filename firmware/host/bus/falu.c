#include "firmware/host/bus/falu.h"

/* docs/register-map.md, in 32-bit beats. */
enum {
  ID,
  VERSION,
  DIGITS,
  DIGIT_BITS,
  RAM_WORDS,
  ROM_WORDS,
  BUFFER_BYTES,
  START,
  STATUS,
  IRQ_ENABLE,
  FAULT,
  BUFFER = 0x00010000 / 4,
  RAM = 0x00100000 / 4,
  ROM = 0x01000000 / 4,
};
enum { ID_VALUE = 0x49535650, MAP_VERSION = 1, BUSY = 1, DONE = 2 };
enum { BEAT_BYTES = 4, RAM_STRIDE = 256 / BEAT_BYTES };

static void write_beats(const struct falu* falu, uint32_t to, const uint32_t* beats,
                        uint32_t count) {
  volatile uint32_t* target = &falu->base[to];
  for (uint32_t i = 0; i < count; ++i) target[i] = beats[i];
}

int falu_open(struct falu* falu, uintptr_t base, const struct falu_image* image) {
  falu->base = (volatile uint32_t*)base;
  falu->image = image;
  const uint32_t rom_stride = image->rom_stride != 0 ? image->rom_stride : 8;
  if (falu->base[ID] != ID_VALUE || falu->base[VERSION] != MAP_VERSION) return FALU_NO_DEVICE;
  if (falu->base[DIGITS] != image->field.digits ||
      falu->base[DIGIT_BITS] != image->field.radix.bits ||
      falu->base[RAM_WORDS] != image->ram_words ||
      falu->base[ROM_WORDS] < image->rom_beats * BEAT_BYTES / rom_stride) {
    return FALU_WRONG_MACHINE;
  }
  if (falu_is_busy(falu)) return FALU_BUSY;
  write_beats(falu, ROM, image->rom, image->rom_beats);
  const uint32_t beats = radix_word_limbs(&image->field);
  for (uint32_t i = 0; i < image->constant_count; ++i) {
    const uint32_t* constant = image->constants + i * (1 + beats);
    write_beats(falu, RAM + constant[0] * RAM_STRIDE, constant + 1, beats);
  }
  return FALU_OK;
}

/* What the inputs put at an address of the buffer. */
static uint8_t input_byte(const struct falu_routine* routine, const void* const inputs[],
                          uint32_t address) {
  for (uint32_t i = 0; i < routine->inputs; ++i) {
    const struct falu_place* place = &routine->places[i];
    if (place->kind != FALU_BYTES || address - place->address >= place->length) continue;
    return ((const uint8_t*)inputs[place->port])[place->offset + (address - place->address)];
  }
  return 0;
}

/* The bus takes only whole beats, and two inputs may share one. */
static void write_bytes(const struct falu* falu, const struct falu_routine* routine,
                        const void* const inputs[], const struct falu_place* place) {
  const uint32_t end = place->address + place->length;
  for (uint32_t at = place->address / BEAT_BYTES * BEAT_BYTES; at < end; at += BEAT_BYTES) {
    uint32_t beat = 0;
    for (uint32_t i = BEAT_BYTES; i-- > 0;) beat = beat << 8 | input_byte(routine, inputs, at + i);
    falu->base[BUFFER + at / BEAT_BYTES] = beat;
  }
}

/* The form in which the caller has the field elements. */
enum falu_form { AS_BYTES, AS_WORDS };

/* Where an element's RAM word lies in a port of such words, in limbs. */
static uint32_t word_offset(const struct falu* falu, const struct falu_place* place) {
  return place->offset == 0 ? 0 : radix_word_limbs(&falu->image->field);
}

static void write_element(const struct falu* falu, const struct falu_routine* routine,
                          const void* const inputs[], const struct falu_place* place,
                          enum falu_form form) {
  const struct radix_field* field = &falu->image->field;
  uint32_t converted[RADIX_MAX_LIMBS];
  const uint32_t* word = converted;
  if (place->kind == FALU_DECODED) {
    uint8_t bytes[RADIX_MAX_BYTES];
    for (uint32_t i = 0; i < place->length; ++i)
      bytes[i] = input_byte(routine, inputs, place->offset + i);
    radix_from_bytes(field, bytes, place->length, converted);
  } else if (form == AS_BYTES) {
    radix_from_bytes(field, (const uint8_t*)inputs[place->port] + place->offset, place->length,
                     converted);
  } else {
    word = (const uint32_t*)inputs[place->port] + word_offset(falu, place);
  }
  write_beats(falu, RAM + place->address * RAM_STRIDE, word, radix_word_limbs(field));
}

static int start(const struct falu* falu, const struct falu_routine* routine,
                 const void* const inputs[], enum falu_form form) {
  if (falu_is_busy(falu)) return FALU_BUSY;
  for (uint32_t i = 0; i < routine->inputs; ++i) {
    const struct falu_place* place = &routine->places[i];
    if (place->kind == FALU_BYTES) {
      write_bytes(falu, routine, inputs, place);
    } else {
      write_element(falu, routine, inputs, place, form);
    }
  }
  falu->base[START] = routine->address;
  return FALU_OK;
}

int falu_start(const struct falu* falu, const struct falu_routine* routine,
               const void* const inputs[]) {
  return start(falu, routine, inputs, AS_BYTES);
}

bool falu_is_busy(const struct falu* falu) { return (falu->base[STATUS] & BUSY) != 0; }

static void read_bytes(const struct falu* falu, const struct falu_place* place, uint8_t* bytes) {
  uint32_t beat = 0;
  for (uint32_t i = 0; i < place->length; ++i) {
    const uint32_t at = place->address + i;
    if (i == 0 || at % BEAT_BYTES == 0) beat = falu->base[BUFFER + at / BEAT_BYTES];
    bytes[i] = (uint8_t)(beat >> 8 * (at % BEAT_BYTES));
  }
}

static void read_element(const struct falu* falu, const struct falu_place* place, void* port,
                         enum falu_form form) {
  uint32_t unconverted[RADIX_MAX_LIMBS];
  uint32_t* word = form == AS_BYTES ? unconverted : (uint32_t*)port + word_offset(falu, place);
  const volatile uint32_t* beats = &falu->base[RAM + place->address * RAM_STRIDE];
  const uint32_t count = radix_word_limbs(&falu->image->field);
  for (uint32_t i = 0; i < count; ++i) word[i] = beats[i];
  if (form == AS_BYTES)
    radix_to_bytes(&falu->image->field, word, (uint8_t*)port + place->offset, place->length);
}

static int finish(const struct falu* falu, const struct falu_routine* routine,
                  void* const outputs[], enum falu_form form) {
  while (falu_is_busy(falu)) {
  }
  falu_acknowledge(falu);
  const uint32_t fault = falu->base[FAULT];
  if (fault != 0) return (int)fault;
  for (uint32_t i = 0; i < routine->outputs; ++i) {
    const struct falu_place* place = &routine->places[routine->inputs + i];
    if (place->kind == FALU_BYTES) {
      read_bytes(falu, place, (uint8_t*)outputs[place->port] + place->offset);
    } else {
      read_element(falu, place, outputs[place->port], form);
    }
  }
  return FALU_OK;
}

int falu_finish(const struct falu* falu, const struct falu_routine* routine,
                void* const outputs[]) {
  return finish(falu, routine, outputs, AS_BYTES);
}

int falu_call_words(const struct falu* falu, const struct falu_routine* routine,
                    const void* const inputs[], void* const outputs[]) {
  const int result = start(falu, routine, inputs, AS_WORDS);
  return result != FALU_OK ? result : finish(falu, routine, outputs, AS_WORDS);
}

int falu_call(const struct falu* falu, const struct falu_routine* routine,
              const void* const inputs[], void* const outputs[]) {
  const int result = falu_start(falu, routine, inputs);
  return result != FALU_OK ? result : falu_finish(falu, routine, outputs);
}

void falu_enable_interrupt(const struct falu* falu, bool enable) {
  falu->base[IRQ_ENABLE] = enable;
}

void falu_acknowledge(const struct falu* falu) { falu->base[STATUS] = DONE; }
