# SIKE by the published method: one point routine at a time, each a kernel of its own.

import isogeny
import sike
import strategy

# What the constants, the variables below and a kernel's temporaries need, roughly.
const RESERVED_WORDS = 108
const MAX_PIVOTS = max((RAM_WORDS - RESERVED_WORDS) / 4, 1)

ram curve: Curve
ram phi: Isogeny
ram point: Point
# The three points of a public key in the making, then the pivots that wait in a strategy.
ram waiting: Point[3 + MAX_PIVOTS]

kernel double_point() {
  point = double(point, curve)
}

kernel triple_point() {
  point = triple(point, curve)
}

kernel find_isogeny(degree: int) {
  phi, curve = isogeny_from(degree, point)
}

kernel push_through(degree: int, place: int) {
  waiting[place] = evaluate(degree, phi, waiting[place])
}

kernel set_aside(place: int) {
  waiting[place] = point
}

# The last isogeny that a pivot waits for also makes it the current point.
kernel resume(degree: int, place: int) {
  point = evaluate(degree, phi, waiting[place])
}

routine multiply_point(degree: int, times: int) {
  if degree == 3 {
    repeat times { triple_point() }
  } else {
    repeat times * degree / 2 { double_point() }
  }
}

const SPLITS4 = optimal_splits(E2 / 2, MAX_PIVOTS, 2 * cycles(double_point()), cycles(push_through(4, 0)))
const SPLITS3 = optimal_splits(E3, MAX_PIVOTS, cycles(triple_point()), cycles(push_through(3, 0)))

routine best_split(degree: int, height: int, pivots: int) -> (m: int) {
  if degree == 3 {
    m = SPLITS3[len(SPLITS3) - 1 - pivots][height]
  } else {
    m = SPLITS4[len(SPLITS4) - 1 - pivots][height]
  }
}

# Takes one step, which moves waiting[first..top], and goes on from the topmost pivot, if any.
routine step(degree: int, first: int, top: int) {
  find_isogeny(degree)
  for place in first..max(top - 1, 3) {
    push_through(degree, place)
  }
  if top > 3 {
    resume(degree, top - 1)
  }
}

# Takes `height` steps from the current point, whose order is degree^height.
routine walk(degree: int, height: int, first: int, top: int) {
  while height > 1 {
    m = best_split(degree, height, top - 3)
    set_aside(top)
    multiply_point(degree, m)
    walk(degree, height - m, first, top + 1)
    height = m
  }
  step(degree, first, top)
}

# The secret isogeny, of degree 2^E2 or 3^E3. `first` is 0 to carry a public key along, else 3.
routine secret_walk(torsion: int, basis: fp2[3], a: fp2, key: bytes[], first: int) {
  curve = curve_with(a)
  if torsion == 3 {
    point = ladder(basis, a, key, KEY3_BITS)
    walk(3, E3, first, 3)
  } else {
    point = ladder(basis, a, key, KEY2_BITS)
    if E2 % 2 == 1 {
      set_aside(3)
      multiply_point(2, E2 - 1)
      step(2, first, 4)
    }
    walk(4, E2 / 2, first, 3)
  }
}

routine isogen(torsion: int, own: fp2[3], other: fp2[3], key: bytes[]) -> (public_key: fp2[3]) {
  for i in 0..3 {
    waiting[i] = Point(other[i], 1)
  }
  secret_walk(torsion, own, START_A, key, 0)
  public_key = normalize([waiting[0], waiting[1], waiting[2]])
}

routine isoex(torsion: int, public_key: fp2[3], key: bytes[]) -> (j: fp2) {
  secret_walk(torsion, public_key, coefficient_from(public_key), key, 3)
  j = j_invariant(curve)
}

kernel isogen2(key: bytes[KEY2_BYTES]) -> (public_key: fp2[3]) {
  public_key = isogen(2, BASIS2, BASIS3, key)
}

kernel isogen3(key: bytes[KEY3_BYTES]) -> (public_key: fp2[3]) {
  public_key = isogen(3, BASIS3, BASIS2, key)
}

kernel isoex2(key: bytes[KEY2_BYTES], public_key: fp2[3]) -> (j: fp2) {
  j = isoex(2, public_key, key)
}

kernel isoex3(key: bytes[KEY3_BYTES], public_key: fp2[3]) -> (j: fp2) {
  j = isoex(3, public_key, key)
}
