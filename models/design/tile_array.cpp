#include "models/design/tile_array.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "models/support/integers.hpp"

namespace isovp {
namespace {

constexpr unsigned tree_depth(unsigned terms) {
  return static_cast<unsigned>(std::bit_width(terms - 1));
}

}  // namespace

TileArray::TileArray(Size its_size, Tile tile, unsigned most_passes)
    : size(its_size),
      long_bits(std::min(tile == Tile::xilinx ? 24U : 18U, size.a_bits)),
      short_bits(std::min(tile == Tile::xilinx ? 17U : 18U, size.b_bits)),
      rows(divided_up(size.b_bits, short_bits)) {
  // A row's shift can move A into one more limb.
  const unsigned spill = rows == 1 || short_bits == long_bits ? 0 : long_bits - 1;
  const unsigned row_limbs = divided_up(size.a_bits + spill, long_bits);
  passes = divided_up(row_limbs, divided_up(row_limbs, most_passes));
  const unsigned reach =
      passes == 1 ? size.a_bits : (divided_up(row_limbs, passes) - 1) * long_bits + 1;

  columns = divided_up(size.bits, long_bits);
  column_bits = long_bits + short_bits + tree_depth(rows);
  most_terms_ = std::min(rows, (reach + long_bits - 2) / short_bits + 1);
  const unsigned tiled = ((rows - 1) * short_bits + reach - 1) / long_bits + 1;
  for (unsigned column = 0; column < std::min(columns, tiled); ++column) {
    const unsigned weight = column * long_bits;
    const unsigned first_row = weight < reach ? 0 : (weight - reach) / short_bits + 1;
    const unsigned last_row = std::min((weight + long_bits - 1) / short_bits, rows - 1);
    terms.push_back(last_row - first_row + 1);
  }
}

unsigned TileArray::tiles() const { return std::reduce(terms.begin(), terms.end()); }
unsigned TileArray::levels() const { return tree_depth(most_terms_); }

}  // namespace isovp
