#include "platform/sweep/papers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/workers.hpp"
#include "platform/cli/reports/progress.hpp"
#include "platform/cli/reports/sweep_report.hpp"

namespace isovp::cli {
namespace {

std::string cell_text(const Json& figure) {
  return figure.is_null() ? "failed" : figure_text(figure);
}

std::string difference_text(const Json& row) {
  if (row["model"].is_null() || row["published"] == 0) return "";
  if (row["model"] == row["published"]) return "0";
  return change_text(row["model"].get<double>() / row["published"].get<double>() - 1);
}

std::string rows_text(const Json& rows) {
  Table table = {{"design", "prime", "figure", "kind", "published", "model", "difference"}};
  for (const Json& row : rows) {
    table.push_back({row["design"], row["prime"], row["figure"], row["kind"],
                     cell_text(row["published"]), cell_text(row["model"]), difference_text(row)});
  }
  return table_text(table, 4);
}

/// One design's figures, with a column for each prime.
std::string markdown_table(const std::string& design, const Json& figures, const Json& primes) {
  std::string heading = "| Figure | Kind |";
  std::string rule = "| --- | --- |";
  for (const auto& [prime, unused] : primes.items()) {
    heading += fmt::format(" {} published | Model |", prime);
    rule += " --: | --: |";
  }
  std::string text = fmt::format("### {}\n\n{}\n{}\n", design, heading, rule);
  for (const auto& [figure, by_prime] : figures.items()) {
    text += fmt::format("| `{}` | {} |", figure, plain_text(by_prime.front()["kind"]));
    for (const auto& [prime, unused] : primes.items()) {
      if (!by_prime.contains(prime)) {
        text += " | |";
        continue;
      }
      const Json& row = by_prime[prime];
      const std::string difference = difference_text(row);
      text += fmt::format(" {} | {}{} |", cell_text(row["published"]), cell_text(row["model"]),
                          difference.size() > 1 ? " (" + difference + ")" : "");
    }
    text += "\n";
  }
  return text;
}

std::string markdown_text(const Json& rows) {
  Json designs = Json::object();
  for (const Json& row : rows) {
    Json& design = designs[plain_text(row["design"])];
    design["primes"][plain_text(row["prime"])] = true;
    design["figures"][plain_text(row["figure"])][plain_text(row["prime"])] = row;
  }
  std::vector<std::string> tables;
  for (const auto& [name, design] : designs.items())
    tables.push_back(markdown_table(name, design["figures"], design["primes"]));
  return fmt::to_string(fmt::join(tables, "\n"));
}

class Papers final : public Command {
  void declare(Arguments& arguments) override {
    arguments.number("--jobs", jobs_, "Runs to do side by side [every core]", 1, 256);
    arguments.flag("--markdown", markdown_, "Prints a table for each design, as the docs have it");
  }

  [[nodiscard]] Level usual_level() const override { return Level::tlm; }
  [[nodiscard]] std::string usual_design() const override { return "all"; }

  Report run(const SharedOptions& options) override {
    const SimulationOptions settings = options.simulation(usual_level());
    const Json rows = sweep::compare_with_papers(
        {options.machine, options.given_firmware(), settings, static_cast<unsigned>(jobs_)},
        progress_bar("papers"));
    Report report;
    report.json["level"] = name_of(settings.level);
    report.json["rows"] = rows;
    report.text = markdown_ ? markdown_text(rows)
                            : fmt::format("The model ran at level {}.\n\n{}",
                                          name_of(settings.level), rows_text(rows));
    if (rows.empty()) report.text = "No figure is published for this design and prime.\n";
    const auto failed = std::ranges::find_if(rows, [](auto& row) { return row.contains("error"); });
    if (failed != rows.end()) {
      fail_for(report, *failed,
               plain_text((*failed)["design"]) + " with " + plain_text((*failed)["prime"]));
    }
    return report;
  }

  std::uint64_t jobs_ = available_cores();
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Command> make_papers() { return std::make_unique<Papers>(); }

}  // namespace isovp::cli
