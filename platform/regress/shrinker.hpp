#pragma once

#include <functional>

#include "platform/regress/case_runner.hpp"
#include "platform/regress/plan.hpp"

namespace isovp {

using CaseJudge = std::function<CaseResult(const Image&, const HostScript&)>;

/// A plan that fails with the signature that `plan` does, and from which no single action or host
/// step can be taken.
Plan shrink(const Plan& plan, const Machine& machine, const CaseJudge& judge);

}  // namespace isovp
