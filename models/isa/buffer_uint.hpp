#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "models/isa/opcodes.hpp"

namespace isovp {

/// What a `get` reads: the little-endian integer in these bytes, mod 2^32. The addresses wrap round
/// the buffer, whose size is a power of two.
inline std::uint32_t uint_at(std::span<const std::uint8_t> buffer, unsigned offset,
                             unsigned length = number_bytes) {
  std::uint32_t value = 0;
  for (unsigned index = 0; index < std::min(length, number_bytes); ++index)
    value |= std::uint32_t{buffer[(offset + index) & (buffer.size() - 1)]} << 8 * index;
  return value;
}

}  // namespace isovp
