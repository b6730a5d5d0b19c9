#pragma once

#include <array>

#include "models/arith/arithmetic.hpp"
#include "models/arith/radix_shape.hpp"

namespace isovp {

/// The radix-R units over a FixedShape or a RuntimeShape.
///
/// Algorithm numbers are those of Tian, Wu and Wang, "High-Speed FPGA Implementation of SIKE Based
/// on An Ultra-Low-Latency Modular Multiplier". docs/arithmetic.md lists the departures from them.
template <typename Shape>
class RadixKernel final : public Arithmetic {
 public:
  explicit RadixKernel(const Shape& shape = {}) : shape_(shape) {}

  /// Algorithm 3.
  [[gnu::flatten]] void add(const Value& a, const Value& b, Value& out) const override {
    propagate_carries([&](unsigned i) { return digit(a, i) + digit(b, i); }, out);
  }

  /// Algorithm 3. Lane 0 borrows already at zero, so that it can always pay for the wrap.
  [[gnu::flatten]] void sub(const Value& a, const Value& b, Value& out) const override {
    constexpr Limb reserve = 1;
    Limb borrow = reserve;
    for (unsigned i = 0; i < digits(); ++i) {
      const Lane held = digit(a, i);
      const Lane owed = digit(b, i) + borrow;
      borrow = is_below(held, owed) + is_below(held + modulus(i), owed);
      set_digit(out, i, held + borrow * modulus(i) - owed);
    }
    set_digit(out, 0, digit(out, 0) + reserve - borrow);
  }

  /// Step 1 of Algorithm 4, then Algorithm 7.
  [[gnu::flatten]] void mul(const Value& a, const Value& b, Value& out) const override {
    const auto first =
        reduce<Digit>(shape_.first_level, [&](unsigned i) { return coefficient(a, b, i); });
    const auto second = reduce<Limb>(shape_.second_level,
                                     [&](unsigned i) { return Wide{.low = merged(first, i)}; });
    propagate_carries([&](unsigned i) { return merged(second, i); }, out);
  }

  /// M-U2N, Algorithm 6: Horner's rule, one product of digits at a time.
  void convert(const Value& a, Value& out) const override {
    const Representation& form = shape_.form;
    std::array<Digit, Shape::max_digits> binary{digit(a, top())};
    bool is_p = digit(a, top()) == modulus(top()) - 1;
    for (unsigned i = 1; i < digits(); ++i) {
      Digit carried = digit(a, top() - i);
      is_p = is_p && carried == form.radix - 1;
      for (unsigned j = 0; j < i; ++j) {
        const Wide product = wide_product(binary[j], form.radix) + Wide{.low = carried};
        binary[j] = low_bits(product.low, form.digit_bits);
        carried = product.bits_from(form.digit_bits);
      }
      binary[i] = carried;
    }
    for (unsigned i = 0; i < digits(); ++i) form.set_digit(out, i, is_p ? 0 : binary[i]);
  }

  /// Raw coefficient i of a product. That of R^(n + i) wraps round to it, times R^n mod p.
  [[nodiscard]] Wide coefficient(const Value& a, const Value& b, unsigned i) const {
    ProductSum sum;
    for (unsigned j = i + 1; j < digits(); ++j) sum.add(digit(a, j), digit(b, digits() + i - j));
    sum.scale(shape_.form.wrap_weight);
    for (unsigned j = 0; j <= i; ++j) sum.add(digit(a, j), digit(b, i - j));
    return sum.total();
  }

 private:
  using Lane = typename Shape::Lane;
  template <typename Quotient>
  using Divisions = std::array<Division<Quotient, Lane>, Shape::max_digits>;

  [[nodiscard]] unsigned digits() const { return shape_.form.digits; }
  [[nodiscard]] unsigned top() const { return digits() - 1; }
  [[nodiscard]] Lane modulus(unsigned i) const {
    return static_cast<Lane>(i == top() ? shape_.top_radix : shape_.form.radix);
  }
  [[nodiscard]] Lane digit(const Value& value, unsigned i) const {
    return static_cast<Lane>(shape_.form.digit(value, i));
  }
  void set_digit(Value& value, unsigned i, Lane content) const {
    shape_.form.set_digit(value, i, content);
  }

  /// Divides every lane's input by that lane's modulus.
  template <typename Quotient>
  [[nodiscard]] Divisions<Quotient> reduce(const ReductionLevel& level, auto input) const {
    using Result = Division<Quotient, Lane>;
    Divisions<Quotient> lanes;
    const unsigned last = top();
#pragma GCC unroll 12  // Gives each lane's convolution constant bounds.
    for (unsigned i = 0; i < last; ++i) lanes[i] = level.lower_lanes.divide<Result>(input(i));
    lanes[last] = level.top_lane.divide<Result>(input(last));
    return lanes;
  }

  /// A lane's remainder plus the quotient from below. The top quotient counts units of p + 1, so
  /// it goes to lane 0.
  [[nodiscard]] auto merged(const auto& lanes, unsigned i) const {
    return lanes[i].remainder + lanes[i == 0 ? top() : i - 1].quotient;
  }

  /// The adder's reduction, and the multiplier's post-processing. Two lazy operands can make a
  /// carry of 2. The wrap is added to digit 0 unreduced, which is what makes the form lazy.
  void propagate_carries(auto input, Value& out) const {
    Limb carry = 0;
    for (unsigned i = 0; i < digits(); ++i) {
      const Lane sum = input(i) + carry;
      carry = is_below(modulus(i) - 1, sum) + is_below(2 * modulus(i) - 1, sum);
      set_digit(out, i, sum - carry * modulus(i));
    }
    set_digit(out, 0, digit(out, 0) + carry);
  }

  [[no_unique_address]] Shape shape_;
};

}  // namespace isovp
