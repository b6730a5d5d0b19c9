#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "firmware/toolchain/syntax/syntax.hpp"
#include "platform/debug/views.hpp"

namespace isovp {

/// The value of an expression. A bit is the integer 0 or 1.
struct Quantity {
  enum class Kind : std::uint8_t { integer, fp, fp2, bytes };  // The first three widen in turn.

  Kind kind = Kind::integer;
  mpz_class re{};
  mpz_class im{};
  Bytes bytes{};

  [[nodiscard]] ShownValue shown(std::string name) const;
};

/// An expression needs a value that has not been written yet.
struct NoValueYet : InputError {
  using InputError::InputError;
};

/// Evaluates expressions of the microcode language on a moment's values. All throw InputError.
class Calculator {
 public:
  /// The views must outlive the calculator.
  Calculator(mpz_class prime, const Views& views) : prime_(std::move(prime)), views_(views) {}

  /// One or more, between commas. Every name in them must exist in the program.
  [[nodiscard]] std::vector<syntax::Expression> parse(std::string_view text) const;

  [[nodiscard]] Quantity evaluate(const syntax::Expression& expression, const Moment& now) const;
  [[nodiscard]] bool is_true(const syntax::Expression& expression, const Moment& now) const;

  /// Such as "table[3].x" for `table[i + 1].x`; empty if the expression is not of that form.
  [[nodiscard]] std::string path(const syntax::Expression& expression, const Moment& now) const;

 private:
  void require_known_names(const syntax::Expression& expression) const;
  [[nodiscard]] Quantity look_up(const std::string& name, const Moment& now) const;
  [[nodiscard]] Quantity part(const syntax::Expression& expression, const Moment& now) const;
  [[nodiscard]] Quantity call(const syntax::Expression& expression, const Moment& now) const;
  [[nodiscard]] Quantity binary(const syntax::Expression& expression, const Moment& now) const;

  mpz_class prime_;
  const Views& views_;
};

}  // namespace isovp
