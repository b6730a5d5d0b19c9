#include "firmware/host/bus/radix.h"

/* The longest input, moved up by the bits of Montgomery's factor. */
enum { LIMB_BITS = 32, WORK_LIMBS = RADIX_MAX_BYTES / 4 + RADIX_MAX_LIMBS + 3 };

/* A divisor, shifted until its top bit is set. */
struct divisor {
  uint32_t count, shift;
  uint64_t leading;    /* Its first 64 bits. */
  uint32_t reciprocal; /* (2^96 - 1) / leading - 2^32 */
  uint32_t limbs[RADIX_MAX_LIMBS + 1];
};

static uint32_t limbs_for(uint32_t bits) { return (bits + LIMB_BITS - 1) / LIMB_BITS; }

/* 1 or 0, without the branch that a compiler may make of `<`. */
static uint32_t is_below(uint64_t a, uint64_t b) {
  return (uint32_t)(((~a & b) | ((~a | b) & (a - b))) >> 63);
}

/* Writes a limb more than it reads. The shift is below 32. */
static void shift_left(uint32_t* to, const uint32_t* from, uint32_t count, uint32_t shift) {
  uint64_t carry = 0;
  for (const uint32_t* end = from + count; from != end; carry >>= LIMB_BITS) {
    carry |= (uint64_t)*from++ << shift;
    *to++ = (uint32_t)carry;
  }
  *to = (uint32_t)carry;
}

/* sum += factor * number. Returns the carry. */
static inline uint32_t add_multiple(uint32_t* sum, const uint32_t* number, uint32_t count,
                                    uint32_t factor) {
  uint64_t carry = 0;
  for (const uint32_t* end = number + count; number != end; carry >>= LIMB_BITS) {
    carry += (uint64_t)factor * *number++ + *sum;
    *sum++ = (uint32_t)carry;
  }
  return (uint32_t)carry;
}

/* rest -= factor * number, unless that is negative: then one `number` less. `rest` is a limb
   longer, and that limb is left as it was. Returns the factor that it took. */
static inline uint32_t take_multiple(uint32_t* rest, const uint32_t* number, uint32_t count,
                                     uint32_t factor) {
  uint64_t owed = 0;
  for (uint32_t i = 0; i < count; ++i) {
    owed += (uint64_t)factor * number[i];
    const uint64_t difference = (uint64_t)rest[i] - (uint32_t)owed;
    rest[i] = (uint32_t)difference;
    owed = (owed >> LIMB_BITS) + (difference >> 63);
  }
  const uint32_t excess = (uint32_t)((rest[count] - owed) >> 63);
  add_multiple(rest, number, count, excess);
  return factor - excess;
}

/* The divisor is public, so this may branch. */
static void prepare(struct divisor* divisor, const struct radix_number* number) {
  const uint32_t count = divisor->count = limbs_for(number->bits);
  divisor->shift = count * LIMB_BITS - number->bits;
  shift_left(divisor->limbs, number->limbs, count, divisor->shift);
  const uint64_t leading = divisor->leading = (uint64_t)divisor->limbs[count - 1] << LIMB_BITS |
                                              (count > 1 ? divisor->limbs[count - 2] : 0);
  uint64_t rest = ~leading;
  divisor->reciprocal = 0;
  for (int bit = 0; bit < LIMB_BITS; ++bit) {
    const uint32_t fits = rest >> 63 != 0 || (rest << 1 | 1) >= leading;
    rest = (rest << 1 | 1) - (fits ? leading : 0);
    divisor->reciprocal = divisor->reciprocal << 1 | fits;
  }
}

/* The quotient of three limbs by the divisor's leading two, and at most 2^32 - 1. This is Algorithm
   5 of Möller and Granlund, "Improved division by invariant integers". */
static inline uint32_t estimate(uint64_t upper, uint32_t lowest, const struct divisor* divisor) {
  const uint64_t leading = divisor->leading;
  const uint64_t guess = divisor->reciprocal * (upper >> LIMB_BITS) + upper;
  uint32_t quotient = (uint32_t)(guess >> LIMB_BITS) + 1;
  uint64_t rest = (upper << LIMB_BITS | lowest) - leading * (guess >> LIMB_BITS) - leading;
  const uint64_t is_over = (((rest >> LIMB_BITS) - (uint32_t)guess) >> 63) - 1;
  quotient += (uint32_t)is_over;
  rest += leading & is_over;
  quotient += 1 - is_below(rest, leading);
  return quotient | (is_below(upper, leading) - 1);
}

/* Knuth's long division, in place. `number` has `length` limbs, no fewer than the divisor, and room
   for one more. It becomes the remainder, in as many limbs as the divisor has, and above that the
   quotient, whose length is returned. */
static uint32_t divide(uint32_t* number, uint32_t length, const struct divisor* divisor) {
  const uint32_t count = divisor->count;
  shift_left(number, number, length, divisor->shift);
  for (uint32_t* top = number + length; top >= number + count; --top) {
    const uint32_t guess =
        estimate((uint64_t)top[0] << LIMB_BITS | top[-1], count > 1 ? top[-2] : 0, divisor);
    *top = take_multiple(top - count, divisor->limbs, count, guess);
  }
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t above = i + 1 < count ? number[i + 1] : 0;
    number[i] = (uint32_t)((above << LIMB_BITS | number[i]) >> divisor->shift);
  }
  return length - count + 1;
}

/* Returns the count of limbs. */
static uint32_t gather_bytes(uint32_t* limbs, const uint8_t* bytes, uint32_t length) {
  const uint8_t* whole_end = bytes + (length & ~3U);
  for (; bytes != whole_end; bytes += 4)
    *limbs++ = bytes[0] | bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
  *limbs = 0;
  for (uint32_t i = 0; i < length % 4; ++i) *limbs |= (uint32_t)bytes[i] << 8 * i;
  return (length + 3) / 4;
}

/* Writes `number`, which has the prime's limbs, as radix-R digits. */
static void split_into_digits(const struct radix_field* field, uint32_t* number, uint32_t* word) {
  struct divisor radix;
  prepare(&radix, &field->radix);
  const uint32_t stride = radix_word_limbs(field) / field->digits;
  uint32_t length = limbs_for(field->prime.bits);
  for (uint32_t left = field->digits; left > 0; --left) {
    /* What is left is below radix^left, so any limbs beyond these are zeros. */
    const uint32_t needed = limbs_for(left * field->radix.bits);
    while (length < needed) number[length++] = 0;
    if (left > 1) length = divide(number, needed, &radix);
    for (uint32_t i = 0; i < stride; ++i) *word++ = i < radix.count ? number[i] : 0;
    number += radix.count;
  }
}

void radix_from_bytes(const struct radix_field* field, const uint8_t* bytes, uint32_t length,
                      uint32_t* word) {
  uint32_t number[WORK_LIMBS];
  uint32_t count = field->montgomery_bits / LIMB_BITS;
  for (uint32_t i = 0; i < count; ++i) number[i] = 0;
  const uint32_t given = gather_bytes(number + count, bytes, length);
  if (field->montgomery_bits % LIMB_BITS != 0) {
    shift_left(number + count, number + count, given, field->montgomery_bits % LIMB_BITS);
    ++count;
  }
  count += given;

  struct divisor prime;
  prepare(&prime, &field->prime);
  while (count < prime.count) number[count++] = 0;
  divide(number, count, &prime);
  if (field->montgomery_bits == 0) {
    split_into_digits(field, number, word);
    return;
  }
  for (uint32_t i = 0; i < radix_word_limbs(field); ++i) word[i] = i < prime.count ? number[i] : 0;
}

/* Horner's rule. Each of these two works in `room`, and returns where in it the value lies. That is
   at most the prime, and has a further limb. */
static uint32_t* add_up_digits(const struct radix_field* field, const uint32_t* word,
                               uint32_t* room) {
  const uint32_t radix_limbs = limbs_for(field->radix.bits);
  const uint32_t stride = radix_word_limbs(field) / field->digits;
  uint32_t* number = room;
  uint32_t* next = room + WORK_LIMBS / 2;
  uint32_t length = 0;
  for (uint32_t done = 1; done <= field->digits; ++done) {
    const uint32_t* digit = word + (field->digits - done) * stride;
    for (uint32_t i = 0; i < radix_limbs; ++i) next[i] = digit[i];
    for (uint32_t i = 0; i < length; ++i)
      next[i + radix_limbs] = add_multiple(next + i, field->radix.limbs, radix_limbs, number[i]);
    length = limbs_for(done * field->radix.bits);
    uint32_t* const spare = number;
    number = next;
    next = spare;
  }
  while (length <= limbs_for(field->prime.bits)) number[length++] = 0;
  return number;
}

/* Montgomery's reduction, by whole limbs: a shift makes the factor's bits a multiple of 32. */
static uint32_t* remove_factor(const struct radix_field* field, const uint32_t* word,
                               uint32_t* room) {
  const uint32_t* prime = field->prime.limbs;
  const uint32_t count = limbs_for(field->prime.bits);
  const uint32_t steps = limbs_for(field->montgomery_bits);
  /* Each of Newton's steps doubles the bits that are right, from 3. */
  uint32_t inverse = prime[0];
  for (int step = 0; step < 4; ++step) inverse *= 2 - prime[0] * inverse;

  shift_left(room, word, radix_word_limbs(field), steps * LIMB_BITS - field->montgomery_bits);
  for (uint32_t i = radix_word_limbs(field) + 1; i <= steps + count; ++i) room[i] = 0;
  uint64_t carry = 0;
  for (uint32_t i = 0; i < steps; ++i, carry >>= LIMB_BITS) {
    carry +=
        (uint64_t)add_multiple(room + i, prime, count, 0 - room[i] * inverse) + room[i + count];
    room[i + count] = (uint32_t)carry;
  }
  room[steps + count] += (uint32_t)carry;
  return room + steps;
}

void radix_to_bytes(const struct radix_field* field, const uint32_t* word, uint8_t* bytes,
                    uint32_t length) {
  const uint32_t count = limbs_for(field->prime.bits);
  uint32_t room[WORK_LIMBS];
  uint32_t* number =
      (field->montgomery_bits == 0 ? add_up_digits : remove_factor)(field, word, room);
  take_multiple(number, field->prime.limbs, count, 1);
  for (uint32_t i = 0; i < length; ++i) {
    bytes[i] = i / 4 < count ? (uint8_t)(number[i / 4] >> 8 * (i % 4)) : 0;
  }
}
