#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/cli/reports/reporting.hpp"
#include "platform/proofs/proofs.hpp"

namespace isovp::cli {
namespace {

const Proof& proof_named(const std::string& name) {
  const auto* proof = std::ranges::find(proofs, lower_case(name), &Proof::name);
  if (proof != proofs.end()) return *proof;
  std::vector<std::string> names;
  names.reserve(proofs.size());
  for (const Proof& each : proofs) names.emplace_back(each.name);
  throw InputError(fmt::format("there is no proof '{}'{}", name, suggestion(name, names)));
}

class Prove final : public Command {
  void declare(Arguments& arguments) override {
    arguments.texts("proof", "PROOF", names_, "axi, control or secrecy [all that apply]");
  }

  [[nodiscard]] Level usual_level() const override { return Level::rtl; }

  Report run(const SharedOptions& options) override {
    const Stopwatch stopwatch;
    const Machine machine = load_machine(options.machine);
    Report report;
    report.json = {{"design", machine.design.name}, {"prime", machine.prime.name}};
    std::size_t failed = 0;
    const std::vector<Proof> chosen = proofs_for(machine.design);
    for (const Proof& proof : chosen) {
      const ProofOutcome outcome = prove(proof, machine, options.rtl_directory());
      Json& json = report.json["proofs"].emplace_back(Json{
          {"name", proof.name}, {"claim", proof.claim}, {"proved", outcome.broken_rule.empty()}});
      if (outcome.broken_rule.empty()) {
        report.text += fmt::format("proved {}: {}\n", proof.name, proof.claim);
        continue;
      }
      ++failed;
      const std::string file = fmt::format("isovp-proof-{}.vcd", proof.name);
      write_file(file, outcome.waveform);
      json.update(
          {{"rule", outcome.broken_rule}, {"from_reset", outcome.is_from_reset}, {"file", file}});
      report.text +=
          fmt::format("FAILED {}, on the rule: {}\n  {} has an example that {}\n", proof.name,
                      outcome.broken_rule, file,
                      outcome.is_from_reset ? "begins with a reset"
                                            : "begins in a state which the other rules allow");
    }
    report.json.update(
        {{"passed", chosen.size() - failed}, {"failed", failed}, {"wall_s", stopwatch.seconds()}});
    if (failed > 0)
      report.failure = fmt::format("{} of {} failed", failed, counted(chosen.size(), "proof"));
    return report;
  }

  [[nodiscard]] std::vector<Proof> proofs_for(const Design& design) const {
    const auto applies = [&](const Proof& proof) {
      return proof.allows_branches || !design.branches;
    };
    std::vector<Proof> chosen;
    if (names_.empty()) std::ranges::copy_if(proofs, std::back_inserter(chosen), applies);
    for (const std::string& name : names_) {
      if (applies(chosen.emplace_back(proof_named(name)))) continue;
      throw InputError(fmt::format(
          "`{}` cannot hold with control.branches; there `isovp check` proves it of a program",
          name));
    }
    return chosen;
  }

  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Command> make_prove() { return std::make_unique<Prove>(); }

}  // namespace isovp::cli
