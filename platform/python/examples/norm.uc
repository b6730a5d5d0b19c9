routine norm(z: fp2) -> (n: fp) {
  n = z.re * z.re + z.im * z.im
}

routine invert(z: fp2) -> (w: fp2) {
  n = norm(z)
  assert n != 0, "0 has no inverse"
  scale = inv(n)
  w = fp2(z.re * scale, -z.im * scale)
}
