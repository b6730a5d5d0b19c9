#pragma once

#include <optional>

#include "firmware/toolchain/syntax/syntax.hpp"

namespace isovp::syntax {

/// A binary operator on the language's integers; nothing if it does not apply to them. Throws
/// InputError for a division by zero, a negative count or a huge result.
std::optional<mpz_class> on_integers(Operator op, const mpz_class& a, const mpz_class& b);

/// Passes on an exponent or a shift. Throws InputError if it is negative.
mpz_class not_negative(const mpz_class& count);

}  // namespace isovp::syntax
