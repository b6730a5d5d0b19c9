#include "platform/cli/command.hpp"

namespace isovp::cli {

void Report::fail(const std::exception& error) {
  failure = error.what();
  failure_status = status_of(kind_of(error));
  if (const auto* ours = dynamic_cast<const Error*>(&error)) diagnostics = ours->diagnostics;
}

Json Report::whole_json() const {
  Json whole = {{"schema", 1}};
  whole.update(json);
  if (!failure.empty()) whole["error"] = failure;
  if (!diagnostics.empty()) whole["diagnostics"] = diagnostics_json(diagnostics);
  return whole;
}

}  // namespace isovp::cli
