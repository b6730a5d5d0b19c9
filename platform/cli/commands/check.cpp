#include "firmware/toolchain/analysis/check.hpp"

#include <map>

#include <fmt/format.h>

#include "firmware/toolchain/analysis/name_check.hpp"
#include "models/isa/line_table.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/workload_options.hpp"
#include "platform/cli/reports/reporting.hpp"

namespace isovp::cli {
namespace {

/// A program may have any number of entries, each with findings of its own.
constexpr std::size_t most_listed_findings = 200;

class Check final : public Command {
  void declare(Arguments& arguments) override { chosen_.declare(arguments); }

  Report run(const SharedOptions& options) override {
    const auto workload = chosen_.choose(options).work;
    try {
      const StoredImage program = workload->load(options.setup());
      check_program(*workload, program, options);
      check_names(program.image, chosen_.is_file() ? chosen_.name() : options.firmware());
    } catch (const RuleError& error) {
      findings_.push_back({{"kind", error.rule}, {"message", error.what()}});
      findings_text_ = fmt::format("\n[{}] {}", error.rule, error.what());
      report_.diagnostics = error.diagnostics;
    }
    report_.json["findings"] = findings_;
    if (findings_.empty()) {
      report_.text += "\nno findings\n";
    } else {
      report_.failure = counted(findings_.size() + unlisted_, "finding") + findings_text_;
      if (unlisted_ > 0)
        report_.failure += fmt::format("\nonly the first {} are listed", most_listed_findings);
    }
    return report_;
  }

  void check_program(const Workload& workload, const StoredImage& program,
                     const SharedOptions& options) {
    const auto& [machine, image] = program;
    const Design& design = machine.design;
    const std::vector<const Entry*> entries = chosen_.entries(workload, image, machine);
    const bool runs_steps = !chosen_.is_file() && !workload.runs_on_host(design);
    Json& json = report_.json = {{"design", design.name}, {"prime", machine.prime.name}};
    Table rows;
    std::optional<Cycle> total = 0;
    Timing total_timing = Timing::exact;
    std::set<RomAddress> reveals;
    unsigned depth = 0;
    for (const Entry* entry : entries) {
      const CheckedEntry checked = check_entry(machine, image, *entry);
      for (const Finding& finding : checked.findings) add_finding(finding, *entry, image);
      const Json cycles = checked.cycles ? Json(*checked.cycles) : Json();
      json["entries"].push_back(
          {{"name", entry->name}, {"cycles", cycles}, {"call_depth", checked.call_depth}});
      if (runs_steps) json["cycles"][entry->name] = cycles;
      rows.push_back({entry->name, cycles_text(checked.cycles, checked.timing)});
      // A workload's steps add up. For a file, the total is that of `run`: the last entry's.
      if (!runs_steps) total = 0;
      total = total && checked.cycles ? std::optional(*total + *checked.cycles) : std::nullopt;
      total_timing = std::max(total_timing, checked.timing);
      reveals.insert(checked.reveals.begin(), checked.reveals.end());
      depth = std::max(depth, checked.call_depth);
    }
    json["cycles"]["total"] = total ? Json(*total) : Json();
    json["rom_words"] = image.words.size();
    json["ram_words"] = image.ram_words();
    json["call_depth"] = depth;

    if (runs_steps && entries.size() > 1)
      rows.push_back({"total", cycles_text(total, total_timing)});
    rows.push_back({"ROM", fmt::format("{} of {} words", grouped(image.words.size()),
                                       grouped(design.rom_words))});
    rows.push_back({"RAM", fmt::format("{} of {} words", image.ram_words(), design.ram_words)});
    rows.push_back(
        {"call stack", fmt::format("{} of {}", depth, grouped(design.call_depth, "place"))});
    rows.push_back({"secrets", secrets_text(image, !reveals.empty())});
    add_reveals(reveals, image, rows);
    report_.text =
        fmt::format("{} on {} with {}\n\n{}",
                    chosen_.title(workload, entries.size() == 1 ? entries[0]->name : "", options),
                    design.name, machine.prime.name, table_text(rows, 2));
  }

  void check_names(const Image& image, const std::string& path) {
    // Assembly has no source routines, and an image's sources are other files than itself.
    if (image.source_routines.empty() || image.sources.empty() ||
        image.sources.front().name() != path)
      return;
    for (const Diagnostic& name : find_unknown_names(image.sources.front())) {
      if (!lists_next_finding()) continue;
      findings_.push_back(
          {{"kind", "name"}, {"message", name.message}, {"file", name.file}, {"line", name.line}});
      findings_text_ += "\n[name] " + name.text;
      report_.diagnostics.push_back(name);
    }
  }

  static std::string cycles_text(std::optional<Cycle> cycles, Timing timing) {
    if (cycles) return grouped(*cycles, "cycle");
    if (timing == Timing::depends_on_data) return "the cycles depend on public data";
    return timing == Timing::long_loop ? "not counted: a loop has too many passes"
                                       : "not followed to its end";
  }

  [[nodiscard]] std::string secrets_text(const Image& image, bool reveals) const {
    if (!findings_.empty()) return "nothing is proven while there are findings";
    return fmt::format("no {} steers a branch, a count or an address{}",
                       image.uses_branches() ? "secret" : "data",
                       reveals ? ", but for these:" : "");
  }

  /// One for each source line, however many copies of it the ROM holds.
  void add_reveals(const std::set<RomAddress>& reveals, const Image& image, Table& rows) {
    const LineTable lines(image);
    std::map<SourceLine, std::vector<RomAddress>> by_line;
    for (const RomAddress pc : reveals) by_line[image.notes[pc].origin].push_back(pc);
    Json& list = report_.json["reveals"] = Json::array();
    for (const auto& [at, addresses] : by_line) {
      list.push_back(with_place({{"rom_addresses", addresses}}, addresses.front(), image));
      rows.push_back({"reveal", fmt::format("{}: {}", lines.place(at), lines.text(at))});
    }
  }

  static Json with_place(Json json, RomAddress pc, const Image& image) {
    if (pc < image.notes.size() && image.notes[pc].origin.line != 0) {
      const SourceLine at = image.notes[pc].origin;
      json.update({{"file", image.sources[at.file].name()}, {"line", at.line}});
    }
    return json;
  }

  /// False once the list is full; the finding is then only counted.
  bool lists_next_finding() {
    if (findings_.size() == most_listed_findings) ++unlisted_;
    return unlisted_ == 0;
  }

  void add_finding(const Finding& finding, const Entry& entry, const Image& image) {
    if (!lists_next_finding()) return;
    const Json json = {{"kind", finding.kind},
                       {"message", finding.message},
                       {"entry", entry.name},
                       {"cycle", finding.cycle != 0 ? Json(finding.cycle) : Json()},
                       {"rom_address", finding.pc}};
    findings_.push_back(with_place(json, finding.pc, image));
    std::ranges::move(image.diagnostics(finding.pc, finding.message),
                      std::back_inserter(report_.diagnostics));
    const std::string cycle = finding.cycle != 0 ? fmt::format("cycle {} of ", finding.cycle) : "";
    findings_text_ += fmt::format("\n[{}] {}\n  in {}{}\n  at {}", finding.kind, finding.message,
                                  cycle, entry.name, image.describe(finding.pc));
  }

  WorkloadOptions chosen_{WorkloadOptions::Use::check};
  Report report_;
  Json findings_ = Json::array();
  std::string findings_text_;
  std::size_t unlisted_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<Check>(); }

}  // namespace isovp::cli
