#include <fmt/format.h>

#include "platform/regress/coverage/carry_coverage.hpp"
#include "platform/regress/digit_sums.hpp"

namespace isovp {
namespace {

// What a segment does. When subtracting, read "borrow" for "carry".
constexpr std::string_view passes_in_sum = "passes a carry";
constexpr std::string_view passes_in_correction = "passes a carry in the correction";
constexpr std::string_view is_zero_in_product = "of the plain product is 0";
constexpr std::string_view is_zero_in_quotient = "of Montgomery's quotient is 0";

constexpr std::string_view is_multiple = "the plain product is a multiple of the divisor";
constexpr std::string_view is_below_multiple = "the plain product is just below such a multiple";

constexpr std::string_view corrected = "is corrected by p";
constexpr std::string_view uncorrected = "needs no correction";
constexpr std::string_view overflows = "is longer than p before its correction";

std::string segment_bin(OpKind kind, unsigned k, std::string_view event) {
  return fmt::format("{}: segment {} {}", name_of(kind), k, event);
}

std::string result_bin(OpKind kind, std::string_view event) {
  return fmt::format("{}: the result {}", name_of(kind), event);
}

/// Of a negative number, in two's complement.
std::uint32_t segment_of(const mpz_class& number, unsigned k) {
  return static_cast<std::uint32_t>(mpz_class(number >> k * segment_bits & ~0U).get_ui());
}

class SegmentCarries final : public CarryCoverage {
 public:
  explicit SegmentCarries(const Representation& form)
      : form_(form),
        p_(modulus(form) * (form.form == Form::montgomery ? 2 : 1)),
        power_(mpz_class(1) << bits_of(p_)),
        inverse_(-p_) {
    mpz_invert(inverse_.get_mpz_t(), inverse_.get_mpz_t(), power_.get_mpz_t());
  }

  [[nodiscard]] Bins all_bins() const override {
    using enum OpKind;
    Bins bins;
    for (const OpKind kind : {add, sub, mul}) {
      if (kind == mul && form_.form == Form::montgomery) return bins;
      bins[result_bin(kind, corrected)];
      bins[result_bin(kind, uncorrected)];
      if (kind == add || (kind == mul && product_can_overflow())) bins[result_bin(kind, overflows)];
      for (unsigned k = 1; k < whole_segments(); ++k) {
        if (kind != mul || form_.form != Form::binary)
          bins[segment_bin(kind, k, passes_in_correction)];
        if (kind != mul) bins[segment_bin(kind, k, passes_in_sum)];
      }
    }
    if (form_.form == Form::binary) {
      for (const auto event : {is_multiple, is_below_multiple}) bins[fmt::format("mul: {}", event)];
      return bins;
    }
    // A segment counts only below a set bit, since a short number has nothing to carry.
    for (unsigned k = 1; (k + 1) * segment_bits < 2 * form_.word_bits() - 2; ++k) {
      bins[segment_bin(mul, k, is_zero_in_product)];
      if ((k + 1) * segment_bits < form_.word_bits())
        bins[segment_bin(mul, k, is_zero_in_quotient)];
    }
    return bins;
  }

  [[nodiscard]] std::vector<std::string> out_of_reach() const override {
    std::vector<std::string> cases;
    if (whole_segments() < 2) cases.emplace_back("a carry through a whole segment of an adder");
    if (form_.form == Form::reduced_montgomery && !product_can_overflow())
      cases.push_back(fmt::format("a product that {}", overflows));
    return cases;
  }

  void see(OpKind kind, const Value& a, const Value& b, const Value& /*result*/,
           Bins& bins) const override {
    if (kind == OpKind::mul && form_.form == Form::montgomery) return;
    see_segments(kind, from_converted(form_, a), from_converted(form_, b), bins);
  }

 private:
  [[nodiscard]] unsigned whole_segments() const { return bits_of(p_) / segment_bits; }

  /// Before its correction, a Montgomery product is below p + p² / power_.
  [[nodiscard]] bool product_can_overflow() const {
    return form_.form == Form::reduced_montgomery && p_ + p_ * p_ / power_ > power_;
  }

  void see_segments(OpKind kind, const mpz_class& a, const mpz_class& b, Bins& bins) const {
    const auto see_carries = [&](const mpz_class& x, const mpz_class& y, const mpz_class& sum,
                                 std::string_view event) {
      for (unsigned k = 1; k < whole_segments(); ++k) {
        if (segment_of(x ^ y, k) == ~0U && segment_of(sum, k) == 0)
          mark(bins, segment_bin(kind, k, event));
      }
    };
    const auto see_zeros = [&](const mpz_class& number, std::string_view event) {
      for (unsigned k = 1; (k + 1) * segment_bits < bits_of(number); ++k) {
        if (segment_of(number, k) == 0) mark(bins, segment_bin(kind, k, event));
      }
    };

    mpz_class plain;
    if (kind == OpKind::mul && form_.form == Form::binary) {
      const mpz_class divisor = root_of(form_);
      const mpz_class quotient = a * b / divisor;
      const mpz_class remainder = a * b % divisor;
      if (quotient > 0 && remainder == 0) mark(bins, fmt::format("mul: {}", is_multiple));
      if (quotient > 0 && remainder == divisor - 1)
        mark(bins, fmt::format("mul: {}", is_below_multiple));
      plain = remainder + (divisor - p_) * quotient;
    } else if (kind == OpKind::mul) {
      const mpz_class product = a * b;
      const mpz_class quotient = product * inverse_ % power_;
      see_zeros(product, is_zero_in_product);
      see_zeros(quotient, is_zero_in_quotient);
      plain = (product + quotient * p_) / power_;
    } else {
      plain = kind == OpKind::add ? mpz_class(a + b) : mpz_class(a - b);
      see_carries(a, kind == OpKind::add ? b : ~b, plain, passes_in_sum);
    }
    const mpz_class correction = kind == OpKind::sub ? p_ : -p_;
    const bool is_corrected = plain < 0 || plain >= p_;
    mark(bins, result_bin(kind, is_corrected ? corrected : uncorrected));
    if (is_corrected) see_carries(plain, correction, plain + correction, passes_in_correction);
    if (plain >= power_) mark(bins, result_bin(kind, overflows));
  }

  const Representation& form_;
  mpz_class p_;        ///< What a word stays below: p, or 2p in Su and Bai's form.
  mpz_class power_;    ///< The least power of two above that, which is Montgomery's factor.
  mpz_class inverse_;  ///< -1 / p_ modulo power_.
};

}  // namespace

std::unique_ptr<CarryCoverage> make_segment_carries(const Representation& form) {
  return std::make_unique<SegmentCarries>(form);
}

}  // namespace isovp
