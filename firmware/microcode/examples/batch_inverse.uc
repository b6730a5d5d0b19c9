# Four inverses for the price of one, with an assertion that costs no cycle.
#
#   isovp run batch_inverse.uc --random 100

const N = 4

routine batch_inverse(x: fp2[N]) -> (inverse: fp2[N]) {
  prefix = [x[0]]
  for i in 1..N {
    prefix = prefix ++ [prefix[i - 1] * x[i]]
  }
  rest = inv(prefix[N - 1])
  for k in 1..N {
    i = N - k
    inverse[i] = rest * prefix[i - 1]
    rest = rest * x[i]
  }
  inverse[0] = rest

  # One zero among the inputs makes every result zero, so the claim is scaled by their product.
  for i in 0..N {
    assert prefix[N - 1] * x[i] * inverse[i] == prefix[N - 1]
  }
}
