#include "platform/fpga/nextpnr_report.hpp"

#include <algorithm>

#include "models/support/json.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// A cell of no module counts for the next one that has one, since it feeds that.
std::vector<RoutedLeg> legs_of(const Json& path, const CellModules& modules) {
  std::vector<RoutedLeg> legs;
  for (auto step = path.rbegin(); step != path.rend(); ++step) {
    // nextpnr splits some cells, and appends $ and the part's name.
    const std::string cell = step->at("to").at("cell");
    auto found = modules.find(cell);
    if (found == modules.end()) found = modules.find(cell.substr(0, cell.rfind('$')));
    if (found != modules.end() && (legs.empty() || legs.back().module != found->second))
      legs.push_back({found->second});
    if (legs.empty()) legs.push_back({"unknown"});
    (step->at("type") == "routing" ? legs.back().wire_ns : legs.back().logic_ns) +=
        step->at("delay").get<double>();
  }
  std::ranges::reverse(legs);
  return legs;
}

}  // namespace

RoutedDesign parse_nextpnr_report(std::string_view text, const CellModules& modules) {
  const Json report = Json::parse(text);
  const auto used = [&](const char* cell) -> unsigned {
    return report["utilization"][cell]["used"];
  };
  RoutedDesign design{.used = {used("TRELLIS_COMB"), used("TRELLIS_FF"), used("MULT18X18D"),
                               static_cast<double>(used("DP16KD"))}};
  std::string slowest_clock;
  for (const auto& [clock, figures] : report["fmax"].items()) {
    if (!slowest_clock.empty() && figures["achieved"] >= design.fmax_mhz) continue;
    slowest_clock = clock;
    design.fmax_mhz = figures["achieved"];
  }
  for (const Json& path : report["critical_paths"]) {
    if (path["from"] == "posedge " + slowest_clock && path["to"] == path["from"])
      design.critical_path = legs_of(path["path"], modules);
  }
  return design;
}

bool RouterProgress::read(std::string_view line) {
  // "Info: Routing 500 arcs.", and then rows of a table whose fourth column has those that remain.
  const auto count_in = [](std::string_view word) { return parse_integer(trim(word)); };
  const std::vector<std::string_view> words = split_words(line);
  if (words.size() == 4 && words[1] == "Routing" && words[3] == "arcs.")
    connections = count_in(words[2]).value_or(0).get_ui();
  const std::vector<std::string_view> columns = split(line, '|');
  if (connections == 0 || columns.size() < 5) return false;
  const std::optional<mpz_class> left = count_in(columns[3]);
  if (left) routed = connections - std::min<std::size_t>(left->get_ui(), connections);
  return left.has_value();
}

}  // namespace isovp
