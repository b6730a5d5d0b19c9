#pragma once

#include "firmware/toolchain/builder.hpp"

namespace isovp {

struct Fp {
  ir::NodeId node;

  bool operator==(const Fp&) const = default;
};

struct Fp2 {
  Fp re;
  Fp im;

  bool operator==(const Fp2&) const = default;
};

/// Field arithmetic in terms of what the machine has. It folds constants, and expands F_p²
/// products unless the multiplier does them whole.
class FieldBuilder {
 public:
  FieldBuilder(ir::Builder& builder, const Machine& machine);

  /// How F_p² products are expanded. The last takes what keeps the machine busy for less time.
  enum class Products : std::uint8_t { karatsuba, schoolbook, cheapest };
  void set_products(Products method);

  [[nodiscard]] const mpz_class& prime() const { return prime_; }
  Fp constant(const mpz_class& number);
  /// Null unless the value is known at compile time.
  [[nodiscard]] const mpz_class* known(Fp a) const { return builder_.constant_value(a.node); }

  Fp add(Fp a, Fp b);
  Fp sub(Fp a, Fp b);
  Fp mul(Fp a, Fp b);
  /// `a` if the flag is set, else `b`.
  Fp select(Fp a, Fp b);

  Fp2 add(Fp2 a, Fp2 b) { return {add(a.re, b.re), add(a.im, b.im)}; }
  Fp2 sub(Fp2 a, Fp2 b) { return {sub(a.re, b.re), sub(a.im, b.im)}; }
  Fp2 mul(Fp2 a, Fp2 b);

 private:
  [[nodiscard]] bool is(Fp a, int number) const {
    return known(a) != nullptr && *known(a) == number;
  }
  Fp operate(OpKind op, Fp a, Fp b) {
    return {builder_.operate(op, {a.node, b.node, ir::none, ir::none})};
  }
  Fp2 square(Fp2 a);
  Fp2 karatsuba(Fp2 a, Fp2 b);
  Fp2 schoolbook(Fp2 a, Fp2 b);

  ir::Builder& builder_;
  const Design& design_;
  mpz_class prime_;
  bool has_fp2_multiplier_;
  bool uses_karatsuba_ = true;
};

}  // namespace isovp
