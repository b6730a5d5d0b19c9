# SIKE by the published method: Karatsuba products, and one point routine at a time.

import rounds
import strategy

option products = "karatsuba"

# Roughly what the constants, the variables and a kernel's temporaries take.
const RESERVED_RAM = 108
const PIVOTS = min(max((RAM_WORDS - RESERVED_RAM) / 4, 1), MOST_PIVOTS)

const SPLITS4 = optimal_splits(E2 / 2, PIVOTS, 2 * cycles(double_point()), cycles(push_through(4, 0, 1)))
const SPLITS3 = optimal_splits(E3, PIVOTS, cycles(triple_point()), cycles(push_through(3, 0, 1)))

routine received_curve(public_key: fp2[3]) -> (e: Curve) {
  e = curve_through(public_key)
  e = Curve(e.a24 * inv(e.c24), 1)
}

# Takes `height` steps from the current point, while waiting[3..top] hold the pivots.
routine descend(degree: int, height: int, first: int, top: int) {
  while height > 1 {
    set_aside(top)
    if degree == 3 {
      m = SPLITS3[top - 3][height]
      repeat m { triple_point() }
    } else {
      m = SPLITS4[top - 3][height]
      repeat 2 * m { double_point() }
    }
    descend(degree, height - m, first, top + 1)
    height = m
  }
  single_step(degree, first, top)
}

routine walk(degree: int, steps: int, first: int) {
  descend(degree, steps, first, 3)
}
