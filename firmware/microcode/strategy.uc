# Optimal strategies for a chain of isogenies, after De Feo, Jao and Plût. All of this is worked out
# at compile time.
#
# To take `height` steps from a point, set it aside and multiply a copy m times. The copy is good
# for height − m steps, and each of those also moves the point that waits. That one then makes the
# last m steps.

const UNREACHABLE = 2^60

# splits[n][h] is the best m for height h while n points wait. At most `places` wait at once, and
# no more than help.
routine optimal_splits(height: int, places: int, multiply_cost: int, evaluate_cost: int) -> (splits: int[][]) {
  zeros = [0 for h in 0..height + 1]
  splits = []
  costs = [0, 0] ++ [UNREACHABLE for h in 1..height]
  improves = 1
  while improves and len(splits) < places {
    deeper_costs = costs
    row = zeros
    m = 1
    for h in 2..height + 1 {
      # Costs are convex in the height, so the best m stays or grows by one.
      cost = deeper_costs[h - m] + costs[m] + m * multiply_cost + (h - m) * evaluate_cost
      if m + 1 < h {
        n = m + 1
        other = deeper_costs[h - n] + costs[n] + n * multiply_cost + (h - n) * evaluate_cost
        if other < cost {
          m, cost = n, other
        }
      }
      row[h], costs[h] = m, cost
    }
    improves = costs[height] < deeper_costs[height]
    if improves {
      splits = [row] ++ splits
    }
  }
}
