#include "platform/regress/coverage/carry_coverage.hpp"

#include <fmt/format.h>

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

// What a segment does.
constexpr std::string_view passes_in_correction = "passes a carry in the correction";
constexpr std::string_view is_zero_in_product = "of the plain product is 0";
constexpr std::string_view is_zero_in_quotient = "of Montgomery's quotient is 0";

constexpr std::string_view is_multiple = "the plain product is a multiple of the divisor";
constexpr std::string_view is_below_multiple = "the plain product is just below such a multiple";

constexpr std::string_view corrected = "is corrected by p";
constexpr std::string_view uncorrected = "needs no correction";
constexpr std::string_view overflows = "is longer than p before its correction";

// What the three digits of EFFM and FFM1 do, in the order in which see_root_digits() tests it.
constexpr std::array<std::string_view, 5> root_sum_events = {
    "the low digit carries", "the middle digit passes that carry", "the top digit wraps",
    "the wrap leaves the low digit", "the wrap leaves the middle digit"};
constexpr std::array<std::string_view, 6> root_product_events = {
    "no operand has a top digit",         "one operand has a top digit",
    "both operands have a top digit",     "the low digit is 0",
    "the low and the middle digit are 0", "the low digit is the largest"};

std::string digit_bin(OpKind kind, unsigned k, std::string_view event) {
  return fmt::format("{}: digit {} {}", name_of(kind), k, event);
}

std::string segment_bin(OpKind kind, unsigned k, std::string_view event) {
  return fmt::format("{}: segment {} {}", name_of(kind), k, event);
}

std::string result_bin(OpKind kind, std::string_view event) {
  return fmt::format("{}: the result {}", name_of(kind), event);
}

/// Operands that break their invariant may meet cases that have no bin.
void mark(Bins& bins, const std::string& name) {
  if (const auto bin = bins.find(name); bin != bins.end()) bin->second = true;
}

/// Of a negative number, in two's complement.
std::uint32_t segment_of(const mpz_class& number, unsigned k) {
  return static_cast<std::uint32_t>(mpz_class(number >> k * segment_bits & ~0U).get_ui());
}

}  // namespace

CarryCoverage::CarryCoverage(const Representation& form)
    : form_(form),
      p_(modulus(form) * (form.form == Form::montgomery ? 2 : 1)),
      power_(mpz_class(1) << bits_of(p_)),
      inverse_(-p_) {
  mpz_invert(inverse_.get_mpz_t(), inverse_.get_mpz_t(), power_.get_mpz_t());
}

unsigned CarryCoverage::whole_segments() const { return bits_of(p_) / segment_bits; }

/// Before its correction, a Montgomery product is below p + p² / power_.
bool CarryCoverage::product_can_overflow() const {
  return form_.form == Form::reduced_montgomery && p_ + p_ * p_ / power_ > power_;
}

Bins CarryCoverage::all_bins() const {
  Bins bins;
  if (form_.form != Form::ffm) {
    form_.form == Form::radix ? add_digit_bins(bins) : add_segment_bins(bins);
    return bins;
  }
  for (const OpKind kind : {OpKind::add, OpKind::sub}) {
    for (const std::string_view event : root_sum_events)
      bins[fmt::format("{}: {}", name_of(kind), event)];
  }
  for (const std::string_view event : root_product_events) bins[fmt::format("mul: {}", event)];
  return bins;
}

std::vector<std::string> CarryCoverage::out_of_reach() const {
  std::vector<std::string> cases;
  if (form_.form == Form::radix) {
    if (form_.digits < 3) cases.emplace_back("a carry of two through a middle digit");
    return cases;
  }
  if (form_.form == Form::ffm) return cases;
  if (whole_segments() < 2) cases.emplace_back("a carry through a whole segment of an adder");
  if (form_.form == Form::reduced_montgomery && !product_can_overflow())
    cases.push_back(fmt::format("a product that {}", overflows));
  return cases;
}

void CarryCoverage::add_digit_bins(Bins& bins) const {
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
}

void CarryCoverage::add_segment_bins(Bins& bins) const {
  using enum OpKind;
  for (const OpKind kind : {add, sub, mul}) {
    if (kind == mul && form_.form == Form::montgomery) return;
    bins[result_bin(kind, corrected)];
    bins[result_bin(kind, uncorrected)];
    if (kind == add || (kind == mul && product_can_overflow())) bins[result_bin(kind, overflows)];
    for (unsigned k = 1; k < whole_segments(); ++k) {
      if (kind != mul || form_.form != Form::binary)
        bins[segment_bin(kind, k, passes_in_correction)];
      if (kind != mul) bins[segment_bin(kind, k, passes_one)];
    }
  }
  if (form_.form == Form::binary) {
    for (const auto event : {is_multiple, is_below_multiple}) bins[fmt::format("mul: {}", event)];
    return;
  }
  // A segment counts only below a set bit, since a short number has nothing to carry.
  for (unsigned k = 1; (k + 1) * segment_bits < 2 * form_.word_bits() - 2; ++k) {
    bins[segment_bin(mul, k, is_zero_in_product)];
    if ((k + 1) * segment_bits < form_.word_bits()) bins[segment_bin(mul, k, is_zero_in_quotient)];
  }
}

void CarryCoverage::see(OpKind kind, const Value& a, const Value& b, const Value& result,
                        Bins& bins) const {
  if (kind == OpKind::mul && form_.form == Form::montgomery) return;
  if (form_.form == Form::ffm) {
    see_root_digits(kind, a, b, result, bins);
  } else if (form_.form != Form::radix) {
    see_segments(kind, from_converted(form_, a), from_converted(form_, b), bins);
  } else if (kind == OpKind::mul) {
    see_digit_product(a, b, result, bins);
  } else {
    see_digit_sum(kind, a, b, bins);
  }
}

void CarryCoverage::see_digit_sum(OpKind kind, const Value& a, const Value& b, Bins& bins) const {
  // Digit 0 borrows already at zero, as if a borrow came from below.
  Digit received = kind == OpKind::sub ? 1 : 0;
  for (unsigned k = 0; k < form_.digits; ++k) {
    const Digit radix = k + 1 == form_.digits ? form_.top_radix() : form_.radix;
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

void CarryCoverage::see_digit_product(const Value& a, const Value& b, const Value& result,
                                      Bins& bins) const {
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

void CarryCoverage::see_root_digits(OpKind kind, const Value& a, const Value& b,
                                    const Value& result, Bins& bins) const {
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

void CarryCoverage::see_segments(OpKind kind, const mpz_class& a, const mpz_class& b,
                                 Bins& bins) const {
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
    see_carries(a, kind == OpKind::add ? b : ~b, plain, passes_one);
  }
  const mpz_class correction = kind == OpKind::sub ? p_ : -p_;
  const bool is_corrected = plain < 0 || plain >= p_;
  mark(bins, result_bin(kind, is_corrected ? corrected : uncorrected));
  if (is_corrected) see_carries(plain, correction, plain + correction, passes_in_correction);
  if (plain >= power_) mark(bins, result_bin(kind, overflows));
}

}  // namespace isovp
