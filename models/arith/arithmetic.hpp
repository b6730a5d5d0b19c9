#pragma once

#include "models/types/value.hpp"

namespace isovp {

/// The field units of one machine, bit for bit.
///
/// Operands that break the representation's invariant give an unspecified result, never a crash.
/// `out` must not be an operand. Only the representation's own limbs of it are written.
class Arithmetic {
 public:
  virtual ~Arithmetic() = default;

  virtual void add(const Value& a, const Value& b, Value& out) const = 0;
  virtual void sub(const Value& a, const Value& b, Value& out) const = 0;
  virtual void mul(const Value& a, const Value& b, Value& out) const = 0;

  /// The fully reduced integer, in base 2^digit_bits.
  virtual void convert(const Value& a, Value& out) const = 0;
};

}  // namespace isovp
