# The x-coordinate of [k]P for a secret k, in constant time, with the library's point routines.
#
#   isovp run scalar_multiple.uc --in x=3,4 --in a=6 --in k=1024

import curve

const BITS = 64

routine scalar_multiple(x: fp2, a: fp2, k: scalar[BITS]) -> (r: fp2) {
  e = curve_with(a)
  # `sum` begins at infinity. With q = [2^i]P, `other` is always q − sum.
  sum, q, other = Point(1, 0), Point(x, 1), Point(x, 1)
  repeat is_set in bits(k, BITS) {
    sum, other = swap(is_set, sum, other)
    q, other = double_and_add(q, other, sum, e)
    sum, other = swap(is_set, sum, other)
  }
  r = sum.x * inv(sum.z)
}
