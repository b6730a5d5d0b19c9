#include "platform/fpga/nextpnr_report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/json.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// Yosys names a cell after a net beside it. The instances in that name, below the accelerator.
std::string instance_in(std::string_view cell) {
  std::vector<std::string_view> scopes = split(cell, '.');
  scopes.pop_back();
  std::erase_if(scopes, [](std::string_view scope) {
    return !scope.starts_with("u_") || scope == "u_board" || scope == "u_accelerator";
  });
  return fmt::to_string(fmt::join(scopes, "."));
}

std::vector<RoutedLeg> legs_of(const Json& path) {
  std::vector<RoutedLeg> legs;
  for (const Json& step : path) {
    const std::string instance = instance_in(step["to"]["cell"].get<std::string>());
    if (legs.empty() || legs.back().instance != instance) legs.push_back({instance});
    (step["type"] == "routing" ? legs.back().wire_ns : legs.back().logic_ns) +=
        step["delay"].get<double>();
  }
  return legs;
}

}  // namespace

RoutedDesign parse_nextpnr_report(std::string_view text) {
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
      design.critical_path = legs_of(path["path"]);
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
