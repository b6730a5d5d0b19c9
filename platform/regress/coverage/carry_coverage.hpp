#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/design/machine.hpp"
#include "platform/regress/coverage/bins.hpp"

namespace isovp {

/// Works out from an operation's operands which carries and corrections it causes inside a unit.
class CarryCoverage {
 public:
  virtual ~CarryCoverage() = default;

  [[nodiscard]] virtual Bins all_bins() const = 0;
  /// The kinds of case that no operands can cause with this prime, and that so have no bin.
  [[nodiscard]] virtual std::vector<std::string> out_of_reach() const { return {}; }
  /// Marks the bins that the operation reaches.
  virtual void see(OpKind kind, const Value& a, const Value& b, const Value& result,
                   Bins& bins) const = 0;

 protected:
  /// Operands that break their invariant may meet cases that have no bin.
  static void mark(Bins& bins, const std::string& name) {
    if (const auto bin = bins.find(name); bin != bins.end()) bin->second = true;
  }
};

// In all of these, the form must outlive the coverage.

/// A bin for each case in each radix-R digit.
std::unique_ptr<CarryCoverage> make_digit_carries(const Representation& form);
/// For the three digits of EFFM and FFM1.
std::unique_ptr<CarryCoverage> make_root_carries(const Representation& form);
/// Where a word is one binary number: a bin for each case in each segment of the adders.
std::unique_ptr<CarryCoverage> make_segment_carries(const Representation& form);

inline std::unique_ptr<CarryCoverage> make_carry_coverage(const Representation& form) {
  if (form.form == Form::radix) return make_digit_carries(form);
  return form.form == Form::ffm ? make_root_carries(form) : make_segment_carries(form);
}

}  // namespace isovp
