#include "platform/cli/reports/kem_report.hpp"

#include <fmt/format.h>

#include "platform/cli/reports/reporting.hpp"

namespace isovp::cli {
namespace {

struct Step {
  std::string name;
  std::vector<std::string> rounds;
};

const std::vector<Step> sike_steps = {
    {"keygen", {"isogen3"}}, {"encaps", {"isogen2", "isoex2"}}, {"decaps", {"isoex3", "isogen2"}}};

constexpr std::array<std::pair<const char*, const char*>, 4> sike_rounds = {
    {{"isogen2", "Alice's first"},
     {"isogen3", "Bob's first"},
     {"isoex2", "Alice's second"},
     {"isoex3", "Bob's second"}}};

/// One part of the table, with a sum. A published figure of 0 is none.
class Section {
 public:
  Section(const std::string& title, const Design& design)
      : design_(design), rows_{{title, "cycles", "ms"}} {}

  void add(const std::string& name, Cycle cycles, Cycle published) {
    add_row(name, cycles, published);
    total_ += cycles;
    published_total_ += published;
    all_published_ = all_published_ && published != 0;
  }

  [[nodiscard]] Cycle total() const { return total_; }

  void append_to(Table& table) {
    if (rows_.size() == 1) return;
    if (rows_.size() > 2) add_row("total", total_, all_published_ ? published_total_ : 0);
    if (published_total_ != 0)
      rows_.front().insert(rows_.front().end(), {"published", "ms", "difference"});
    table.insert(table.end(), rows_.begin(), rows_.end());
    table.emplace_back();
  }

 private:
  void add_row(const std::string& name, Cycle cycles, Cycle published) {
    Row& row = rows_.emplace_back(time_row(name, cycles, design_));
    if (published == 0) return;
    const double ratio = static_cast<double>(cycles) / static_cast<double>(published);
    const Row paper = time_row(name, published, design_);
    row.insert(row.end(), {paper[1], paper[2], change_text(ratio - 1)});
  }

  const Design& design_;
  Table rows_;
  Cycle total_ = 0;
  Cycle published_total_ = 0;
  bool all_published_ = true;
};

/// A paper that times only the rounds has their sum stand for a step.
PublishedFigures published_figures(const Machine& machine) {
  const auto found = machine.design.published.find(machine.prime.name);
  if (found == machine.design.published.end()) return {};
  PublishedFigures figures = found->second;
  for (const Step& step : sike_steps) {
    if (!std::ranges::all_of(step.rounds, [&](auto& round) { return figures.contains(round); }))
      continue;
    unsigned sum = 0;
    for (const std::string& round : step.rounds) sum += figures[round];
    figures.try_emplace(step.name, sum);
  }
  return figures;
}

}  // namespace

void add_timing(Report& report, const Machine& machine, const Exchange& exchange) {
  PublishedFigures published = published_figures(machine);
  const Json published_json = published;

  Section step_rows("step", machine.design);
  for (const Step& step : sike_steps) {
    const auto run = exchange.steps.find(step.name);
    if (run == exchange.steps.end()) continue;
    step_rows.add(step.name, run->second.cycles, published[step.name]);
    report.json["cycles"][step.name] = run->second.cycles;
  }
  report.json["cycles"]["total"] = step_rows.total();

  std::map<std::string, Cycle> routine_cycles = exchange.total().routine_cycles;
  Section round_rows("round", machine.design);
  report.json["rounds"] = Json::object();
  for (const auto& [name, whose] : sike_rounds) {
    if (!routine_cycles.contains(name)) continue;
    round_rows.add(fmt::format("{}, {}", name, whose), routine_cycles[name], published[name]);
    report.json["rounds"][name] = routine_cycles[name];
  }
  report.json["published"] = published_json;

  Table table;
  step_rows.append_to(table);
  round_rows.append_to(table);
  report.text += table_text(table);
}

}  // namespace isovp::cli
