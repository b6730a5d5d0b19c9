#pragma once

#include <memory>
#include <string>

#include "models/arith/arithmetic.hpp"

namespace isovp {

/// Why the radix-R units cannot work in this representation; empty if they can.
std::string radix_obstacle(const Representation& representation);

/// The adder, subtractor, multiplier and M-U2N of Tian, Wu and Wang. Needs no radix_obstacle().
std::unique_ptr<Arithmetic> make_radix_arithmetic(const Representation& representation);
/// The same without vector instructions.
std::unique_ptr<Arithmetic> make_portable_radix_arithmetic(const Representation& representation);

}  // namespace isovp
