#pragma once

#include "platform/regress/case_runner.hpp"
#include "platform/regress/plan.hpp"

namespace isovp {

/// A plan that fails with the signature that `plan` does, and from which no single action or host
/// step can be taken, nor any two actions of a short entry.
Plan shrink(const Plan& plan, CaseRunner& runner);

}  // namespace isovp
