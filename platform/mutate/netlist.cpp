#include "platform/mutate/netlist.hpp"

#include <fstream>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "embedded/mutate_files.hpp"
#include "models/support/build_cache.hpp"
#include "models/support/source.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

struct SourcePlace {
  std::string file;
  unsigned line = 0;
};

/// The attribute is a list of "rtl/FILE:LINE.COLUMN-LINE.COLUMN", parted by bars. It gives the
/// first with a line, since Yosys writes 0 where it has lost track.
SourcePlace place_of(const nlohmann::json& object) {
  constexpr std::string_view folder = "rtl/";
  const std::string places = object.at("attributes").value("src", "");
  for (const std::string_view place : split(places, '|')) {
    const std::size_t colon = place.rfind(':');
    if (!place.starts_with(folder) || colon == std::string_view::npos) continue;
    const auto line = static_cast<unsigned>(std::stoul(std::string(place.substr(colon + 1))));
    if (line != 0) return {std::string(place.substr(folder.size(), colon - folder.size())), line};
  }
  return {};
}

NetlistPort port_of(const std::string& name, const nlohmann::json& direction,
                    const nlohmann::json& bits) {
  NetlistPort port{name, direction == "output", {}};
  for (const nlohmann::json& bit : bits)
    port.nets.push_back(bit.is_number() ? bit.get<Net>()
                        : bit == "0"    ? 0
                        : bit == "1"    ? 1
                                        : undefined_net);
  return port;
}

/// Where each wire is declared. That is all there is for a cell that has lost its own line, as
/// one for a variable index does.
std::map<Net, SourcePlace> declarations_in(const nlohmann::json& module) {
  std::map<Net, SourcePlace> places;
  for (const nlohmann::json& wire : module.at("netnames")) {
    const nlohmann::json& bits = wire.at("bits");
    if (bits.empty() || !bits.front().is_number()) continue;
    if (const SourcePlace place = place_of(wire); place.line != 0)
      places.emplace(bits.front(), place);
  }
  return places;
}

fs::path flattened(const Yosys& yosys, const std::vector<RtlFile>& files, const Machine& machine,
                   const std::string& directory) {
  const std::string_view script = embedded_text(mutate_files(), "flatten.ys");
  return cached_build("netlist", yosys.ingredients(script, files), [&](const fs::path& work) {
    fmt::print(stderr, "isovp: flattening {} for {}; later runs will find it in {}\n",
               rtl_title(directory), machine.prime.name, work.parent_path().string());
    fs::create_directory(work / "netlist");
    yosys.run(script, files, work, rtl_title(directory));
    require_whole_file(work / "netlist/flat.json", "\n}\n");
  });
}

}  // namespace

bool NetlistCell::holds_state() const {
  return type.starts_with("$mem") || std::ranges::count(ports, "Q", &NetlistPort::name) != 0;
}

std::string NetlistCell::instance() const {
  // Yosys's own cells are named like "$flatten\u_a.\u_b.$add…", and memories like "u_a.u_b.words".
  constexpr std::string_view prefix = "$flatten";
  const bool is_flattened = name.starts_with(prefix);
  const std::size_t end = is_flattened ? name.find(".$") : name.rfind('.');
  if (end == std::string::npos || (!is_flattened && name.starts_with('$'))) return "";
  return replace_all(name.substr(0, end).substr(is_flattened ? prefix.size() : 0), "\\", "");
}

Netlist::Netlist(const Yosys& yosys, const Machine& machine, const std::string& directory)
    : files_(rtl_sources(machine, directory)) {
  const fs::path folder = flattened(yosys, files_, machine, directory);
  rtlil = folder / "flat.il";
  const nlohmann::json design = nlohmann::json::parse(std::ifstream(folder / "flat.json"));
  const nlohmann::json& module = design.at("modules").at(std::string(rtl_top));
  for (const auto& [name, port] : module.at("ports").items())
    ports.push_back(port_of(name, port.at("direction"), port.at("bits")));

  std::map<Net, SourcePlace> declarations = declarations_in(module);
  for (const auto& [name, json] : module.at("cells").items()) {
    NetlistCell cell{name, json.at("type"), json.at("parameters").dump(), {}, {}};
    SourcePlace place = place_of(json);
    for (const auto& [port_name, bits] : json.at("connections").items()) {
      const NetlistPort& port = cell.ports.emplace_back(
          port_of(port_name, json.at("port_directions").at(port_name), bits));
      if (place.line == 0 && port.is_output && !port.nets.empty())
        place = declarations[port.nets.front()];
    }
    cell.file = place.file;
    cell.line = place.line;
    // Prints, assertions and Yosys's notes drive nothing.
    if (std::ranges::any_of(cell.ports, &NetlistPort::is_output)) cells.push_back(std::move(cell));
  }
}

std::string Netlist::source_of(const NetlistCell& cell) const {
  const auto file = std::ranges::find(files_, cell.file, &RtlFile::name);
  if (file == files_.end()) return "";
  const Source source(file->name, file->text);
  return cell.line <= source.line_count() ? std::string(trim(source.line(cell.line))) : "";
}

}  // namespace isovp
