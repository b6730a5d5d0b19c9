#include "platform/regress/generator/operand_solver.hpp"

#include "platform/regress/generator/solvers/solvers.hpp"

namespace isovp {

SolvedPair solve_operands(const Representation& form, OpKind kind, RandomChoices& random) {
  switch (form.form) {
    case Form::radix: return solve_for_radix(form, kind, random);
    case Form::reduced_montgomery: return solve_for_mont(form, kind, random);
    case Form::montgomery: return solve_for_quadratic(form, kind, random);
    default: return solve_for_ffm(form, kind, random);
  }
}

}  // namespace isovp
