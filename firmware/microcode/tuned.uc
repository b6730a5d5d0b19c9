# SIKE with the issue slots filled. A point routine is one long chain of dependent operations, so
# each kernel here holds several that are independent. All costs come from the design.

import field
import rounds
import strategy

option products = "cheapest"

# The waiting points go through an isogeny in groups. A kernel is emitted for each set of places
# that it works on, so groups begin at multiples of their size.
const GROUP = 3

routine multiplied(degree: int, p: Point) -> (r: Point) {
  if degree == 3 {
    r = triple(p, curve)
  } else {
    r = double(double(p, curve), curve)
  }
}

kernel multiply(degree: int) {
  point = multiplied(degree, point)
}

kernel multiply_and_push(degree: int, from: int) {
  point = multiplied(degree, point)
  push_places(degree, from, from + GROUP)
}

# Evaluation needs little of an isogeny, so it can begin while the new curve is under way.
kernel step(degree: int, from: int, top: int) {
  phi, curve = isogeny_from(degree, point)
  if top > 3 {
    point = evaluate(degree, phi, waiting[top - 1])
  }
  push_places(degree, from, top - 1)
}

# A pivot takes four RAM words, and a fifth is left for temporaries. It also brings kernels of its
# own into the ROM. The reserves are roughly what everything else takes.
const KERNEL_WORDS = rom_words(multiply_and_push(3, 0)) + rom_words(multiply_and_push(4, 0))
const PIVOTS_IN_RAM = (RAM_WORDS - 108) / 5
const PIVOTS_IN_ROM = (ROM_WORDS - 6000) / (2 * KERNEL_WORDS)
const PIVOTS = max(min(min(PIVOTS_IN_RAM, PIVOTS_IN_ROM), MOST_PIVOTS), 1)

# A multiplication hides in a group's kernel about every third time.
routine plan(degree: int, steps: int) -> (splits: int[][]) {
  group = cycles(push_through(degree, 0, 2 * GROUP)) / 2
  alone = cycles(multiply(degree))
  hidden = cycles(multiply_and_push(degree, 0)) - group
  splits = optimal_splits(steps, PIVOTS, (2 * alone + hidden) / 3, group / GROUP)
}

const SPLITS4 = plan(4, E2 / 2)
const SPLITS3 = plan(3, E3)

# Pushes waiting[first..owed] through the latest isogeny, before the next one replaces it.
routine settle(degree: int, first: int, owed: int) {
  while owed > first {
    from = max(owed - 2 * GROUP, first)
    push_through(degree, from, owed)
    owed = from
  }
}

# Takes `height` steps from the current point, while waiting[3..top] hold the pivots.
# Before and after, waiting[first..owed] have still to go through the latest isogeny.
routine descend(degree: int, height: int, first: int, top: int, owed: int) -> (owed: int) {
  while height > 1 {
    if degree == 3 {
      m = SPLITS3[top - 3][height]
    } else {
      m = SPLITS4[top - 3][height]
    }
    set_aside(top)
    shared = min(m, (owed - first) / GROUP)
    for i in 0..shared {
      owed = owed - GROUP
      multiply_and_push(degree, owed)
    }
    repeat m - shared { multiply(degree) }
    owed = descend(degree, height - m, first, top + 1, owed)
    height = m
  }
  settle(degree, first, owed)
  owed = max((top - 1) / GROUP * GROUP, 3)
  step(degree, owed, top)
}

routine walk(degree: int, steps: int, first: int) {
  settle(degree, first, descend(degree, steps, first, 3, first))
}

# A projective curve costs the ladder less than an inversion would.
routine received_curve(public_key: fp2[3]) -> (e: Curve) {
  e = curve_through(public_key)
}

# Inversion from right to left: only the squarings form a chain, and the products run beside it.
ram square: fp
ram product: fp

kernel take_exponent_bits(nibble: int) {
  for i in 0..4 {
    if (nibble >> i) & 1 {
      product = product * square
    }
    square = square^2
  }
}

kernel invert_fp(x: fp) -> (r: fp) {
  # A sliding window needs one product for five squarings, and this way needs up to five.
  if 5 * cycles(take_exponent_bits(15)) > 6 * cycles(take_exponent_bits(0)) {
    r = power(x, P - 2)
  } else {
    square, product = x, 1
    for i in 0..(bit_length(P) + 3) / 4 {
      take_exponent_bits((P - 2) >> 4 * i & 15)
    }
    r = product
  }
}
