#include "models/support/error_list.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

namespace isovp {

void ErrorList::add(const Diagnostic& diagnostic) {
  const auto is_there = [&](const Diagnostic& other) {
    return other.file == diagnostic.file && other.line == diagnostic.line &&
           other.column == diagnostic.column;
  };
  if (diagnostics_.size() < most && std::ranges::none_of(diagnostics_, is_there))
    diagnostics_.push_back(diagnostic);
  if (diagnostics_.size() == most) throw_if_any();
}

void ErrorList::keep(const InputError& error) {
  if (error.diagnostics.empty() || dynamic_cast<const RuleError*>(&error) != nullptr) {
    throw_if_any();
    throw;
  }
  for (const Diagnostic& diagnostic : error.diagnostics) add(diagnostic);
}

void ErrorList::throw_if_any() const {
  if (empty()) return;
  std::vector<Diagnostic> sorted = diagnostics_;
  std::ranges::sort(sorted, {}, [&](const Diagnostic& each) {
    return std::tuple(std::ranges::find(diagnostics_, each.file, &Diagnostic::file), each.line,
                      each.column);
  });
  std::string text;
  for (const Diagnostic& diagnostic : sorted) text += (text.empty() ? "" : "\n") + diagnostic.text;
  if (sorted.size() == most) text += fmt::format("\nthe search for errors stops after {}", most);
  throw InputError(text, std::move(sorted));
}

}  // namespace isovp
