#pragma once

#include <functional>
#include <optional>
#include <string>

#include "firmware/toolchain/evaluator/objects.hpp"

namespace isovp {

/// What the names in a routine mean at the place in question.
struct Surroundings {
  /// The kind of the innermost items of a variable or constant, or of a field within it, if it has
  /// a value.
  std::function<std::optional<Type::Kind>(const std::string& name, FieldPath fields)> kind_of;
  /// The routine, kernel or struct of a name, or null.
  std::function<const syntax::Declaration*(const std::string&)> callee;
};

/// Whether the integers in a variable become uints, bits or field values, when the branch or loop
/// at `place` moves them to the machine. It goes by how the routine declares and uses the variable.
Type::Kind kind_on_machine(const syntax::Declaration& routine, Location place,
                           const std::string& variable, const Surroundings& surroundings);

}  // namespace isovp
