#include <fmt/format.h>

#include "platform/regress/coverage/carry_coverage.hpp"
#include "platform/regress/digit_sums.hpp"

namespace isovp {
namespace {

// What a digit does. When subtracting, read "borrow" for "carry".
constexpr std::string_view starts_one = "starts a carry";
constexpr std::string_view stops_carry = "stops a carry";
constexpr std::string_view passes_one = "passes a carry";
constexpr std::string_view halves_two = "turns a carry of two into one";
constexpr std::string_view gives_two = "gives a carry of two";
constexpr std::string_view is_zero = "of the product is 0";
constexpr std::string_view is_largest = "of the product is the largest";
constexpr std::string_view divides = "has a raw coefficient that is a multiple of its radix";
constexpr std::string_view nearly_divides = "has a raw coefficient just below such a multiple";

std::string digit_bin(OpKind kind, unsigned k, std::string_view event) {
  return fmt::format("{}: digit {} {}", name_of(kind), k, event);
}

class DigitCarries final : public CarryCoverage {
 public:
  explicit DigitCarries(const Representation& form) : form_(form) {}

  [[nodiscard]] Bins all_bins() const override {
    Bins bins;
    for (unsigned k = 0; k < form_.digits; ++k) {
      for (const OpKind kind : {OpKind::add, OpKind::sub}) {
        bins[digit_bin(kind, k, starts_one)];
        if (k + 1 < form_.digits) bins[digit_bin(kind, k, gives_two)];
        if (k == 0) continue;
        for (const auto event : {stops_carry, passes_one, halves_two})
          bins[digit_bin(kind, k, event)];
      }
      for (const auto event : {is_zero, is_largest, divides, nearly_divides})
        bins[digit_bin(OpKind::mul, k, event)];
    }
    return bins;
  }

  [[nodiscard]] std::vector<std::string> out_of_reach() const override {
    if (form_.digits < 3) return {"a carry of two through a middle digit"};
    return {};
  }

  void see(OpKind kind, const Value& a, const Value& b, const Value& result,
           Bins& bins) const override {
    kind == OpKind::mul ? see_product(a, b, result, bins) : see_sum(kind, a, b, bins);
  }

 private:
  void see_sum(OpKind kind, const Value& a, const Value& b, Bins& bins) const {
    // Digit 0 borrows already at zero, as if a borrow came from below.
    Digit received = kind == OpKind::sub ? 1 : 0;
    for (unsigned k = 0; k < form_.digits; ++k) {
      const Digit radix = digit_radix(form_, k);
      // With A's digit complemented, a difference borrows where this sum carries.
      const Digit own = form_.digit(b, k) +
                        (kind == OpKind::add ? form_.digit(a, k) : radix - 1 - form_.digit(a, k));
      const Digit given = (own + received) / radix;
      const auto hit = [&](std::string_view event, bool condition) {
        if (condition) mark(bins, digit_bin(kind, k, event));
      };
      hit(starts_one, given == 1 && (k == 0 || received == 0));
      hit(gives_two, given == 2);
      hit(stops_carry, received > 0 && given == 0);
      hit(passes_one, received == 1 && own == radix - 1);
      hit(halves_two, received == 2 && own == radix - 2);
      received = given;
    }
  }

  void see_product(const Value& a, const Value& b, const Value& result, Bins& bins) const {
    for (unsigned k = 0; k < form_.digits; ++k) {
      const mpz_class radix = radix_of(form_, k);
      const mpz_class coefficient = raw_coefficient(form_, a, b, k);
      // A small one, as of a product with 0 or 1, is not reduced at all.
      if (coefficient < radix) continue;
      const mpz_class digit = to_integer(form_.digit(result, k)) % radix;
      const mpz_class remainder = coefficient % radix;
      const auto hit = [&](std::string_view event, bool condition) {
        if (condition) mark(bins, digit_bin(OpKind::mul, k, event));
      };
      hit(is_zero, digit == 0);
      hit(is_largest, digit == radix - 1);
      hit(divides, remainder == 0);
      hit(nearly_divides, remainder == radix - 1);
    }
  }

  const Representation& form_;
};

}  // namespace

std::unique_ptr<CarryCoverage> make_digit_carries(const Representation& form) {
  return std::make_unique<DigitCarries>(form);
}

}  // namespace isovp
