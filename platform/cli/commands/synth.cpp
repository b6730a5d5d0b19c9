#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/files.hpp"
#include "platform/cli/reports/reporting.hpp"
#include "platform/fpga/synthesis.hpp"

namespace isovp::cli {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 4> columns = {
    {{"lut", "LUTs"}, {"ff", "flip-flops"}, {"dsp", "DSP48s"}, {"bram", "block RAMs"}}};

Json json_of(const Resources& used) {
  return {{"lut", used.lut}, {"ff", used.ff}, {"dsp", used.dsp}, {"bram", used.bram}};
}

/// Each resource, and after it the paper's if `published` is given.
Row row_of(Row row, const Json& amounts, const Json* published = nullptr) {
  for (const auto& [key, title] : columns) {
    row.push_back(figure_text(amounts[key]));
    if (published == nullptr) continue;
    row.push_back(published->contains(key) ? figure_text((*published)[key]) : "");
  }
  return row;
}

Row heading(Row row, bool has_paper = false) {
  for (const auto& [key, title] : columns) {
    row.emplace_back(title);
    if (has_paper) row.emplace_back("paper");
  }
  return row;
}

void add_modules(Report& report, const Synthesis& synthesis) {
  Table rows = {heading({"module, less those in it", "instances"})};
  for (const auto& [name, use] : synthesis.modules()) {
    Json& json = report.json["modules"][name] = json_of(resources_of(use.cells));
    json["instances"] = use.instances;
    json["cells"] = use.cells;
    rows.push_back(row_of({name, grouped(use.instances)}, json));
  }
  report.text += table_text(rows) + "\n";
}

void add_components(Report& report, const Synthesis& synthesis, const Json& published) {
  const bool has_paper = !published.empty();
  const Json none = Json::object();
  Table rows = {heading({"component"}, has_paper)};
  for (const auto& [name, title, used] : synthesis.components()) {
    const Json paper = published.value(name, none);
    report.json["components"][name] = json_of(used);
    rows.push_back(row_of({title}, json_of(used), has_paper ? &paper : nullptr));
  }
  rows.push_back(
      row_of({std::string(device_name)}, json_of(device_resources), has_paper ? &none : nullptr));
  report.text += table_text(rows) + "\n";
}

void add_path(Report& report, const Synthesis& synthesis, const Json& published) {
  const double paper_ns = published.value("/total/path_ns"_json_pointer, 0.0);
  report.text += fmt::format(
      "The longest path takes {:.2f} ns in its cells, without routing{}\n", synthesis.path_ns(),
      paper_ns == 0 ? "." : fmt::format("; the paper's takes {} ns.", paper_ns));
  Table rows;
  for (const auto& [instance, cells, arrival_ns] : synthesis.longest_path) {
    report.json["path"].push_back({{"instance", instance}, {"cells", cells}, {"ns", arrival_ns}});
    rows.push_back({fmt::format("{:6.2f} ns", arrival_ns), instance.empty() ? "the top" : instance,
                    cells.size() > 4 ? fmt::format("{} to {}, {} cells", cells.front(),
                                                   cells.back(), cells.size())
                                     : fmt::to_string(fmt::join(cells, ", "))});
  }
  report.text += table_text(rows, 3);
}

class Synth final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("--netlist", "FILE", netlist_, "Writes the mapped design as Verilog");
  }

  Report run(const SharedOptions& options) override {
    if (!netlist_.empty()) check_output_path(netlist_);
    const Machine machine = load_hardware(options.machine);
    const Synthesis synthesis = synthesize(machine, options.rtl_directory());
    if (!netlist_.empty()) write_file(netlist_, read_file(synthesis.netlist));

    const Resources total = resources_of(synthesis.cells());
    const bool fits = total.fits_in(device_resources);
    const Json published = Json(machine.design.resources).value(machine.prime.name, Json::object());

    Report report;
    report.json = {
        {"design", machine.design.name}, {"prime", machine.prime.name}, {"tool", synthesis.tool}};
    report.json.update(json_of(total));
    report.json.update({{"path_ns", synthesis.path_ns()},
                        {"device", device_name},
                        {"fits", fits},
                        {"published", published},
                        {"cells", synthesis.cells()}});
    report.text = fmt::format("{} with {} on the Xilinx 7-series: {} figures, before placement\n\n",
                              machine.design.name, machine.prime.name, synthesis.tool);
    add_modules(report, synthesis);
    add_components(report, synthesis, published);
    report.text += fmt::format("It {} the {}.\n", fits ? "fits" : "does not fit", device_name);
    add_path(report, synthesis, published);
    return report;
  }

  std::string netlist_;
};

}  // namespace

std::unique_ptr<Command> make_synth() { return std::make_unique<Synth>(); }

}  // namespace isovp::cli
