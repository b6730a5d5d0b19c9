#include <cmath>

#include <fmt/format.h>

#include "models/design/multipliers.hpp"
#include "models/support/error.hpp"
#include "platform/cli/options/workload_options.hpp"
#include "platform/cli/reports/reporting.hpp"
#include "platform/estimate/area_model.hpp"
#include "platform/estimate/clock_model.hpp"
#include "platform/estimate/estimate.hpp"

namespace isovp::cli {
namespace {

Row area_heading(const std::string& first) {
  return {first, "LUTs", "flip-flops", "DSP48s", "block RAMs", "SEC"};
}

Row area_row(const std::string& title, const Area& area) {
  Row row = {title};
  for (const Json& amount : area_json(area)) {
    row.push_back(figure_text(amount));
  }
  return row;
}

/// Adds a row of relative errors, and returns them.
Json add_errors(Table& table, const std::string& title, const FitError& error) {
  Json json;
  table.push_back({title});
  for (const auto& [name, figure] : area_figures) json[name] = error.area.*figure;
  if (!std::isnan(error.path)) json["path_ns"] = error.path;
  for (const Json& each : json) table.back().push_back(change_text(each));
  return json;
}

Row with_path(Row row, const std::string& cell) {
  row.push_back(cell);
  return row;
}

Report fit_report() {
  Report report;
  report.text = "The error of each Yosys run's estimate, when the model is fitted to the others\n";
  const std::vector<FitError> all = left_out_errors();
  constexpr std::array<std::pair<UnitFamily, const char*>, 5> families = {
      {{UnitFamily::radix, "worst"},
       {UnitFamily::mont, "worst_of_mont"},
       {UnitFamily::reconfigurable, "worst_of_cgrha"},
       {UnitFamily::quadratic, "worst_of_qmm"},
       {UnitFamily::ffm, "worst_of_ffm"}}};
  for (const auto& family : families) {
    std::vector<FitError> errors = all;
    std::erase_if(errors, [&](const FitError& error) {
      return family_of(error.run->machine.design) != family.first;
    });
    Table table = {area_heading("run left out")};
    if (ClockModel::covers(errors.front().run->machine.design)) table.front().emplace_back("path");
    for (const FitError& error : errors) {
      const MachineChoice& choice = error.run->choice;
      const std::string title = choice.design + " " + choice.prime->name;
      report.json["runs"].push_back({{"design", choice.design},
                                     {"prime", choice.prime->name},
                                     {"set", choice.overrides},
                                     {"error", add_errors(table, title, error)}});
    }
    report.json[family.second] = add_errors(table, "worst", worst_of(errors));
    report.text += "\n" + table_text(table);
  }
  return report;
}

/// Sets Yosys beside the fitted model, whether or not the machine is among the recorded runs.
void add_synthesis(Report& report, const MachineChoice& choice, const Machine& machine) {
  const SynthesisRun run = summarize(choice, synthesize(load_hardware(choice)));
  const Area fitted = sum_of(AreaModel::fitted(machine.design).parts_of(machine));
  const Area measured = sum_of(run.parts);
  const FitError error{&run, relative_error(fitted, measured),
                       path_error(ClockModel::fitted(machine.design), run)};
  const auto time_text = [](double ns) {
    return std::isnan(ns) ? "" : fmt::format("{:.2f} ns", ns);
  };
  Table table = {with_path(area_heading(""), "path"),
                 with_path(area_row("Yosys", measured), time_text(run.path_ns)),
                 with_path(area_row("fitted", fitted), time_text((1 + error.path) * run.path_ns))};
  report.json["error_of_fit"] = add_errors(table, "error", error);
  report.json["run"] = run_json(run);
  report.text += fmt::format("\n{}\nFor synthesis_runs.json:\n{}\n", table_text(table),
                             json_text(run_json(run)));
}

class AreaCommand final : public Command {
  void declare(Arguments& arguments) override {
    arguments.flag("--fit", shows_fit_, "Shows the model's error on runs left out of its fit");
    arguments.flag("--synthesize", synthesizes_, "Also runs Yosys, and compares");
    chosen_.declare(arguments, "--workload", "none");
  }

  Report run(const SharedOptions& options) override {
    if (shows_fit_) return fit_report();
    const auto workload = chosen_.is_given() ? chosen_.choose(options).work : nullptr;
    const MachineChoice choice = workload ? workload->completed(options.machine) : options.machine;
    const Machine machine = load_system(choice);
    if (!machine.design.system().has_accelerator) {
      throw InputError(
          fmt::format("the design {} has no accelerator to estimate", machine.design.name));
    }
    const Estimate estimate = estimate_hardware(choice, machine);

    Report report;
    report.json = {{"design", machine.design.name}, {"prime", machine.prime.name}};
    report.json.update(estimate_json(estimate));
    Table table = {area_heading("part")};
    for (const auto& [part, area] : estimate.area->parts) {
      report.json["parts"][part] = area_json(area);
      table.push_back(area_row(part, area));
    }
    table.push_back(area_row("total", estimate.area->total));
    const ClockEstimate& clock = estimate.clock;
    report.text = fmt::format("{} with {}\n\n{}\nThe area is {}. The clock is {:.1f} MHz, {}{}.\n",
                              machine.design.name, machine.prime.name, table_text(table),
                              estimate.area->basis, clock.mhz, clock.basis,
                              clock.limit.empty() ? "" : "; the slowest unit is " + clock.limit);
    if (!machine.units.empty())
      add_units(report, {choice, options.given_firmware()}, machine, workload.get());
    if (synthesizes_) add_synthesis(report, choice, machine);
    return report;
  }

  static void add_units(Report& report, Setup setup, const Machine& machine, Workload* workload) {
    const auto& mul = machine.design.mul;
    report.json["mul"] = {{"latency", mul.latency}, {"interval", mul.interval}};
    report.text += fmt::format("The multiplier's latency is {}, and its interval {}.\n",
                               mul.latency, mul.interval);

    std::vector<IdleUnit> idle = unfed_units(machine);
    if (workload != nullptr) {
      // An image or assembly must not bring a machine of its own.
      if (setup.choice.design.empty()) setup.choice.design = machine.design.name;
      setup.choice.prime = machine.prime;
      const StoredImage program = workload->load(setup);
      idle = idle_units(program.machine, program.image.results());
    }
    report.json["idle"] = idle_json(idle);
    for (const auto& [name, cause, advice] : idle)
      report.text += fmt::format("{} {}{}.\n", name, cause, advice.empty() ? "" : ": " + advice);
  }

  WorkloadOptions chosen_{WorkloadOptions::Use::check};
  bool shows_fit_ = false;
  bool synthesizes_ = false;
};

}  // namespace

std::unique_ptr<Command> make_area() { return std::make_unique<AreaCommand>(); }

}  // namespace isovp::cli
