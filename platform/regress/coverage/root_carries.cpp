#include <array>

#include <fmt/format.h>

#include "platform/regress/coverage/carry_coverage.hpp"
#include "platform/regress/digit_sums.hpp"

namespace isovp {
namespace {

// In the order in which see() tests them.
constexpr std::array<std::string_view, 5> root_sum_events = {
    "the low digit carries", "the middle digit passes that carry", "the top digit wraps",
    "the wrap leaves the low digit", "the wrap leaves the middle digit"};
constexpr std::array<std::string_view, 6> root_product_events = {
    "no operand has a top digit",         "one operand has a top digit",
    "both operands have a top digit",     "the low digit is 0",
    "the low and the middle digit are 0", "the low digit is the largest"};

class RootCarries final : public CarryCoverage {
 public:
  explicit RootCarries(const Representation& form) : form_(form), p_(modulus(form)) {}

  [[nodiscard]] Bins all_bins() const override {
    Bins bins;
    for (const OpKind kind : {OpKind::add, OpKind::sub}) {
      for (const std::string_view event : root_sum_events)
        bins[fmt::format("{}: {}", name_of(kind), event)];
    }
    for (const std::string_view event : root_product_events) bins[fmt::format("mul: {}", event)];
    return bins;
  }

  void see(OpKind kind, const Value& a, const Value& b, const Value& result,
           Bins& bins) const override {
    const mpz_class root = root_of(form_);
    const mpz_class square = root * root;
    const mpz_class x = from_digits(form_, a);
    const mpz_class y = kind == OpKind::sub ? p_ - from_digits(form_, b) : from_digits(form_, b);
    const auto hit = [&](const auto& events, std::initializer_list<bool> conditions) {
      for (std::size_t i = 0; i < events.size(); ++i) {
        if (conditions.begin()[i]) mark(bins, fmt::format("{}: {}", name_of(kind), events[i]));
      }
    };
    if (kind == OpKind::mul) {
      // Small operands are not reduced at all.
      if (x < root || y < root) return;
      const int tops = (x >= square ? 1 : 0) + (y >= square ? 1 : 0);
      const mpz_class product = from_digits(form_, result);
      hit(root_product_events, {tops == 0, tops == 1, tops == 2, product % root == 0,
                                product % square == 0, product % root == root - 1});
      return;
    }
    const mpz_class sum = x + y;
    const bool carries = x % root + y % root >= root;
    const bool wraps = sum > p_;
    hit(root_sum_events, {carries, carries && sum / root % root == 0, wraps,
                          wraps && sum % root == root - 1, wraps && sum % square == square - 1});
  }

 private:
  const Representation& form_;
  mpz_class p_;
};

}  // namespace

std::unique_ptr<CarryCoverage> make_root_carries(const Representation& form) {
  return std::make_unique<RootCarries>(form);
}

}  // namespace isovp
