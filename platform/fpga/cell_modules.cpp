#include "platform/fpga/cell_modules.hpp"

#include <algorithm>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "models/support/text.hpp"

namespace isovp {
namespace {

/// Of a cell or a wire; empty if Yosys made it up. Each module has a file of its own name, and
/// Yosys's own cell libraries end in .v.
std::string source_module(const nlohmann::json& object) {
  const std::string places = object.at("attributes").value("src", "");
  for (const std::string_view place : split(places, '|')) {
    const std::filesystem::path file = place.substr(0, place.rfind(':'));
    if (file.extension() == ".sv") return file.stem();
  }
  return "";
}

/// By the number of a net. Of its names, the deepest that is no input lies in its driver.
std::map<unsigned, std::string> modules_of_nets(const nlohmann::json& wires) {
  std::map<unsigned, std::string> modules;
  std::map<unsigned, std::ptrdiff_t> depths;
  for (const auto& [name, wire] : wires.items()) {
    const std::string module = source_module(wire);
    if (module.empty() || name.ends_with("_i")) continue;
    const std::ptrdiff_t depth = 1 + std::ranges::count(name, '.');
    for (const nlohmann::json& net : wire.at("bits")) {
      if (!net.is_number() || depth <= depths[net]) continue;
      depths[net] = depth;
      modules[net] = module;
    }
  }
  return modules;
}

/// A memory's cells lose their source, but their names begin with the instance, which has a clock.
std::string module_of_memory(std::string name, const nlohmann::json& wires) {
  for (std::size_t dot = 0; (dot = name.rfind('.')) != std::string::npos;) {
    name.resize(dot);
    if (const auto clock = wires.find(name + ".clk_i"); clock != wires.end())
      return source_module(*clock);
  }
  return "";
}

}  // namespace

CellModules modules_of_cells(std::string_view netlist, const std::string& top) {
  // Not isovp's Json, whose objects keep their order and are searched linearly.
  const nlohmann::json file = nlohmann::json::parse(netlist);
  const nlohmann::json& wires = file.at("modules").at(top).at("netnames");
  std::map<unsigned, std::string> nets = modules_of_nets(wires);
  CellModules modules;
  for (const auto& [name, cell] : file.at("modules").at(top).at("cells").items()) {
    const std::string type = cell.at("type");
    const bool is_memory = type.ends_with("16KD") || type == "TRELLIS_DPR16X4";
    const std::string module = is_memory        ? module_of_memory(name, wires)
                               : type == "LUT4" ? nets[cell.at("connections").at("Z").at(0)]
                                                : source_module(cell);
    if (!module.empty()) modules[name] = module;
  }
  return modules;
}

}  // namespace isovp
