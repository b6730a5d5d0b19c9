#pragma once

#include "models/arith/wide.hpp"

namespace isovp {

// `carry` and `borrow` are 0 or 1. A 128-bit sum would be simpler, but g++ compiles it to several
// times as many instructions.

inline Limb add_with_carry(Limb a, Limb b, Limb& carry) {
  const Limb sum = a + b;
  const Limb total = sum + carry;
  carry = Limb{sum < a} | Limb{total < sum};
  return total;
}

inline Limb subtract_with_borrow(Limb a, Limb b, Limb& borrow) {
  const Limb difference = a - b;
  const Limb total = difference - borrow;
  borrow = Limb{a < b} | Limb{difference < borrow};
  return total;
}

// Unsigned integers in the low `count` limbs of a Value. `out` may be an operand.

/// Returns the carry.
inline Limb add_limbs(const Value& a, const Value& b, Value& out, unsigned count) {
  Limb carry = 0;
  for (unsigned i = 0; i < count; ++i) out.limbs[i] = add_with_carry(a.limbs[i], b.limbs[i], carry);
  return carry;
}

/// Returns the borrow.
inline Limb subtract_limbs(const Value& a, const Value& b, Value& out, unsigned count) {
  Limb borrow = 0;
  for (unsigned i = 0; i < count; ++i)
    out.limbs[i] = subtract_with_borrow(a.limbs[i], b.limbs[i], borrow);
  return borrow;
}

inline bool limbs_below(const Value& a, const Value& b, unsigned count) {
  while (count-- > 0) {
    if (a.limbs[count] != b.limbs[count]) return a.limbs[count] < b.limbs[count];
  }
  return false;
}

inline void halve_limbs(Value& value, unsigned count) {
  Limb above = 0;
  while (count-- > 0) {
    const Limb limb = value.limbs[count];
    value.limbs[count] = limb >> 1 | above << (limb_bits - 1);
    above = limb;
  }
}

/// One column of a long multiplication, with the carries from the columns below.
class ColumnSum {
 public:
  void add(Limb a, Limb b) {
    overflows_ += Limb{__builtin_add_overflow(sum_, Digit{a} * b, &sum_)};
  }

  [[nodiscard]] Limb lowest_limb() const { return low_limb(sum_); }

  /// Gives the column's limb, and moves on to the next column.
  Limb shift_out() {
    const Limb limb = low_limb(sum_);
    sum_ = Digit{overflows_} << limb_bits | high_limb(sum_);
    overflows_ = 0;
    return limb;
  }

 private:
  Digit sum_ = 0;
  Limb overflows_ = 0;
};

/// Adds and subtracts integers below a modulus, with one conditional correction.
class ModularAdder {
 public:
  ModularAdder(const Value& modulus, unsigned limbs) : modulus_(modulus), limbs_(limbs) {}

  void add(const Value& a, const Value& b, Value& out) const {
    if (add_limbs(a, b, out, limbs_) != 0 || !limbs_below(out, modulus_, limbs_)) {
      subtract_limbs(out, modulus_, out, limbs_);
    }
  }

  void sub(const Value& a, const Value& b, Value& out) const {
    if (subtract_limbs(a, b, out, limbs_) != 0) add_limbs(out, modulus_, out, limbs_);
  }

  /// Brings a number below twice the modulus below the modulus.
  void reduce(Value& value) const {
    if (!limbs_below(value, modulus_, limbs_)) subtract_limbs(value, modulus_, value, limbs_);
  }

 private:
  Value modulus_;
  unsigned limbs_;
};

}  // namespace isovp
