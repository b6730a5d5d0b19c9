#include "models/arith/mont_arithmetic.hpp"

#include "models/arith/limbs.hpp"

namespace isovp {
namespace {

/// -1 / odd mod 2^64, by Newton's iteration. It starts with 3 right bits and doubles them.
Limb negated_inverse(Limb odd) {
  Limb inverse = odd;
  for (unsigned bits = 3; bits < limb_bits; bits *= 2) inverse *= 2 - odd * inverse;
  return -inverse;
}

/// With `FixedLimbs` other than 0 the compiler unrolls the loops, which halves a product's time.
template <unsigned FixedLimbs>
class MontUnits final : public Arithmetic {
 public:
  explicit MontUnits(const Representation& form)
      : p_(form.prime),
        limbs_(form.limbs()),
        spare_bits_(limbs_ * limb_bits - form.montgomery_bits),
        inverse_(negated_inverse(p_.limbs[0])) {}

  void add(const Value& a, const Value& b, Value& out) const override {
    subtract_prime_if_reached(add_limbs(a, b, out, limbs()), out);
  }

  void sub(const Value& a, const Value& b, Value& out) const override {
    add_prime_if(subtract_limbs(a, b, out, limbs()), out);
  }

  /// The hardware divides by 2^montgomery_bits in one step. This divides by whole limbs, column
  /// by column, and makes up for the spare bits by shifting `a` first. The multiple of p that both
  /// add is the same, and so is the result.
  [[gnu::flatten]] void mul(const Value& a, const Value& b, Value& out) const override {
    const unsigned count = limbs();
    std::array<Limb, max_limbs> shifted;
    std::array<Limb, max_limbs> quotient;
    for (unsigned i = 0; i < count; ++i) {
      const Digit pair = Digit{a.limbs[i]} << limb_bits | (i == 0 ? 0 : a.limbs[i - 1]);
      shifted[i] = high_limb(pair << spare_bits_);
    }
    ColumnSum sum;
    const auto add_terms = [&](unsigned column, unsigned first, unsigned end) {
#pragma GCC unroll 8
      for (unsigned i = first; i < end; ++i) {
        sum.add(shifted[i], b.limbs[column - i]);
        sum.add(quotient[i], p_.limbs[column - i]);
      }
    };
#pragma GCC unroll 8
    for (unsigned column = 0; column < count; ++column) {
      add_terms(column, 0, column);
      sum.add(shifted[column], b.limbs[0]);
      quotient[column] = sum.lowest_limb() * inverse_;
      sum.add(quotient[column], p_.limbs[0]);
      sum.shift_out();
    }
#pragma GCC unroll 8
    for (unsigned i = 0; i < count; ++i) {
      add_terms(count + i, i + 1, count);
      out.limbs[i] = sum.shift_out();
    }
    subtract_prime_if_reached(Limb{sum.lowest_limb() != 0}, out);
  }

  void convert(const Value& a, Value& out) const override { mul(a, {.limbs = {1}}, out); }

 private:
  [[nodiscard]] unsigned limbs() const { return FixedLimbs != 0 ? FixedLimbs : limbs_; }

  // Neither branches, as no predictor could tell.
  void subtract_prime_if_reached(Limb carry, Value& value) const {
    add_prime_if(subtract_limbs(value, p_, value, limbs()) & ~carry, value);
  }
  void add_prime_if(Limb is_negative, Value& value) const {
    Limb carry = 0;
    for (unsigned i = 0; i < limbs(); ++i)
      value.limbs[i] = add_with_carry(value.limbs[i], p_.limbs[i] & -is_negative, carry);
    // Only operands that are not below p can set the spare bits, and the hardware has no room for
    // them.
    value.limbs[limbs() - 1] &= ~Limb{0} >> spare_bits_;
  }

  Value p_;
  unsigned limbs_;
  unsigned spare_bits_;  ///< Of the top limb.
  Limb inverse_;
};

}  // namespace

std::unique_ptr<Arithmetic> make_mont_arithmetic(const Representation& representation) {
  // The lengths of SQIsign's and CSIDH's primes.
  switch (representation.limbs()) {
    case 4: return std::make_unique<MontUnits<4>>(representation);
    case 6: return std::make_unique<MontUnits<6>>(representation);
    case 8: return std::make_unique<MontUnits<8>>(representation);
    default: return std::make_unique<MontUnits<0>>(representation);
  }
}

}  // namespace isovp
