ram seen: public uint[2]
const T = [3, 5, 7]
entry f(m: public bytes[8], t: fp[4], n: uint) -> (r: fp, c: uint) {
  c = min(T[n % 3] * n / 3, uint(m[0..4])) >> 1
  for i in 0..n { seen[i & 1] = max(c, i) }
  u = t[2 * c..2 * (c + 1)]
  r = select(bit(m, n), u[0], u[1]) + seen[0]
  repeat n { r = r^2 }
}
