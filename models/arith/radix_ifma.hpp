#pragma once

#include <memory>

#include "models/arith/arithmetic.hpp"

namespace isovp {

/// `portable` with its multiplier replaced by one for AVX-512 IFMA, which gives the same digits.
/// It is returned as it is if the processor lacks that, or the representation does not suit it.
std::unique_ptr<Arithmetic> with_ifma_multiplier(std::unique_ptr<Arithmetic> portable,
                                                 const Representation& representation);

}  // namespace isovp
