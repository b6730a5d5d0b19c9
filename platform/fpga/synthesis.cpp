#include "platform/fpga/synthesis.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "embedded/fpga_files.hpp"
#include "models/rtl/yosys.hpp"
#include "models/support/build_cache.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

struct Part {
  std::string name;
  std::string title;
  std::vector<std::string> instances;  ///< The ends of their paths.
};

const std::vector<Part> reported_parts = {
    {"falu", "FALU", {"u_falu", "u_mont_lane", "u_ffm_lane", "u_qmm", "u_qma", "u_inverter"}},
    {"mul", "  multiplier", {"u_falu.u_mul", "u_mont_mul", "u_ffm_mul", "u_qmm"}},
    {"add", "  adder", {"u_falu.u_add", "u_falu.u_correction", "u_mont_add", "u_ffm_add", "u_qma"}},
    {"sub", "  subtractor", {"u_falu.u_sub", "u_mont_sub", "u_ffm_sub"}},
    {"convert", "  converter", {"u_falu.u_convert", "u_ffm_convert"}},
    {"invert", "  inverter", {"u_inverter"}},
    {"second_lane", "further lanes", {"u_lane"}},
    {"rocc", "RoCC front end", {"u_rocc", "u_input"}},
    {"keccak", "Keccak", {"u_sponge"}},
    {"ram", "RAM", {"u_datapath.u_ram", "u_ports"}},
    {"control",
     "control and ROM",
     {"u_control", "u_decoder", "u_transfer", "u_rom", "u_number", "u_zero_test"}}};

void add_cells(CellCounts& sum, const CellCounts& cells) {
  for (const auto& [type, count] : cells) sum[type] += count;
}

}  // namespace

CellCounts Synthesis::cells() const {
  CellCounts sum;
  for (const Instance& instance : instances) add_cells(sum, instance.cells);
  return sum;
}

std::map<std::string, ModuleUse> Synthesis::modules() const {
  std::map<std::string, ModuleUse> uses;
  for (const Instance& instance : instances) {
    ++uses[instance.module].instances;
    add_cells(uses[instance.module].cells, instance.cells);
  }
  return uses;
}

std::vector<Component> Synthesis::components() const {
  std::map<std::string, CellCounts> by_part;
  CellCounts other;
  for (const Instance& instance : instances) {
    bool is_placed = false;
    for (const Part& part : reported_parts) {
      const auto holds = [&](const std::string& outer) { return instance.is_within(outer); };
      if (std::ranges::none_of(part.instances, holds)) continue;
      add_cells(by_part[part.name], instance.cells);
      is_placed = true;
    }
    if (!is_placed) add_cells(other, instance.cells);
  }
  std::vector<Component> found;
  for (const Part& part : reported_parts) {
    if (!by_part.contains(part.name)) continue;
    found.push_back({part.name, part.title, resources_of(by_part[part.name])});
  }
  found.push_back({"other", "other", resources_of(other)});
  found.push_back({"total", "total", resources_of(cells())});
  return found;
}

Synthesis synthesize(const Machine& machine, const std::string& rtl_directory) {
  const std::vector<RtlFile> files = rtl_sources(machine, rtl_directory);
  const Yosys yosys;
  const std::string_view top = rtl_top_of(machine.design);
  const std::string script =
      replace_all(std::string(embedded_text(fpga_files(), "synth.ys")), rtl_top, top);
  const fs::path results =
      cached_build("synthesis", yosys.ingredients(script, files), [&](const fs::path& work) {
        const std::string what = rtl_title(rtl_directory);
        fmt::print(stderr,
                   "isovp: synthesizing {} for {} takes minutes; later runs will find it in {}\n",
                   what, machine.prime.name, work.parent_path().string());
        fs::create_directory(work / "synthesis");
        yosys.run(script, files, work, what);
        // The netlist is written after the counts of cells.
        require_whole_file(work / "synthesis/netlist.v", "endmodule\n");
      });

  std::vector<Instance> instances =
      parse_instances(top, read_file(results / "cells.txt"), read_file(results / "instances.txt"));
  std::vector<PathLeg> path = parse_longest_path(read_file(results / "timing.txt"), instances);
  const std::string& version = yosys.version();
  return {version.substr(0, version.find(" (")), std::move(instances), std::move(path),
          results / "netlist.v"};
}

}  // namespace isovp
