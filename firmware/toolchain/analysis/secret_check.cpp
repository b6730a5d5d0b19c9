#include "firmware/toolchain/analysis/secret_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "firmware/toolchain/analysis/path_walk.hpp"
#include "firmware/toolchain/analysis/secret_judge.hpp"

namespace isovp {
namespace {

CheckedEntry follow_secrets(const Machine& machine, const Image& image, const Entry& entry,
                            SecretTrail::Keeps keeps) {
  SecretTrail trail(machine.design, image, entry, keeps);
  return PathWalk<SecretJudge>(machine, image).walk(entry, {machine, image, entry, trail});
}

/// Without branch words nothing can steer, and so nothing matters but what is declared public.
bool can_leak(const Image& image, const Entry& entry) {
  return image.uses_branches() || std::ranges::any_of(entry.outputs, &Port::is_public) ||
         !image.public_memory.empty();
}

}  // namespace

bool is_leak(const Finding& finding) { return finding.kind == SecretJudge::kind; }

CheckedEntry check_secrets(const Machine& machine, const Image& image, const Entry& entry) {
  if (!can_leak(image, entry)) return {};
  CheckedEntry checked = follow_secrets(machine, image, entry, SecretTrail::Keeps::sources);
  if (std::ranges::none_of(checked.findings, is_leak)) return checked;
  return follow_secrets(machine, image, entry, SecretTrail::Keeps::steps);
}

void refuse_leaks(const Machine& machine, const Image& image) {
  for (const Entry& entry : image.entries) {
    const std::vector<Finding> findings = check_secrets(machine, image, entry).findings;
    if (const auto leak = std::ranges::find_if(findings, is_leak); leak != findings.end())
      throw RuleError(SecretJudge::kind,
                      fmt::format("{}\n  at {}", leak->message, image.describe(leak->pc)),
                      image.diagnostics(leak->pc, leak->message));
  }
}

}  // namespace isovp
