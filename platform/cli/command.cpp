#include "platform/cli/command.hpp"

#include "models/support/long_lines.hpp"

namespace isovp::cli {

void Report::fail(const std::exception& error) {
  failure = error.what();
  failure_status = status_of(kind_of(error));
  if (const auto* ours = dynamic_cast<const Error*>(&error)) diagnostics = ours->diagnostics;
  // Other failures quote values and commands that are needed whole.
  if (failure_status != bad_input) return;
  failure = with_long_lines_cut(failure);
  for (Diagnostic& each : diagnostics) each.message = with_long_lines_cut(each.message);
}

Json Report::whole_json() const {
  Json whole = {{"schema", 1}};
  whole.update(json);
  if (!failure.empty()) whole["error"] = failure;
  if (!diagnostics.empty()) whole["diagnostics"] = diagnostics_json(diagnostics);
  return whole;
}

}  // namespace isovp::cli
