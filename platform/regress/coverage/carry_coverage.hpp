#pragma once

#include <string>
#include <vector>

#include <gmpxx.h>

#include "models/design/machine.hpp"
#include "platform/regress/coverage/bins.hpp"

namespace isovp {

/// Works out from an operation's operands which carries and corrections it causes inside a unit.
/// It has a bin for each case in each digit, or where a word is one number, in each segment.
class CarryCoverage {
 public:
  /// The form must outlive it.
  explicit CarryCoverage(const Representation& form);

  [[nodiscard]] Bins all_bins() const;
  /// The kinds of case that no operands can cause with this prime, and that so have no bin.
  [[nodiscard]] std::vector<std::string> out_of_reach() const;

  /// Marks the bins that the operation reaches.
  void see(OpKind kind, const Value& a, const Value& b, const Value& result, Bins& bins) const;

 private:
  void add_digit_bins(Bins& bins) const;
  void add_segment_bins(Bins& bins) const;
  void see_root_digits(OpKind kind, const Value& a, const Value& b, const Value& result,
                       Bins& bins) const;
  void see_digit_sum(OpKind kind, const Value& a, const Value& b, Bins& bins) const;
  void see_digit_product(const Value& a, const Value& b, const Value& result, Bins& bins) const;
  void see_segments(OpKind kind, const mpz_class& a, const mpz_class& b, Bins& bins) const;
  [[nodiscard]] unsigned whole_segments() const;
  [[nodiscard]] bool product_can_overflow() const;

  const Representation& form_;
  mpz_class p_;
  mpz_class power_;    ///< The least power of two above p, which is Montgomery's factor.
  mpz_class inverse_;  ///< -1 / p modulo that.
};

}  // namespace isovp
