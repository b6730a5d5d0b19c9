#include "models/design/design_file.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/design/design_keys.hpp"
#include "models/design/multipliers.hpp"
#include "models/design/toml_keys.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

std::string toml_value(const DesignKey& key) {
  const std::string text = value_text(key);
  const bool is_string = std::holds_alternative<DesignKey::Text>(key.field) ||
                         std::holds_alternative<DesignKey::Choice>(key.field) || text == "auto";
  return is_string ? toml_string(text) : text;
}

std::string toml_key(const std::string& prime) {
  return prime.starts_with('p') ? prime : toml_string(prime);
}

}  // namespace

Design parse_design(const Source& source) {
  Design design;
  design.name = std::filesystem::path(source.name()).stem();
  std::set<std::string> seen;
  for_each_toml_key(source, [&](const std::string& name, const std::string& value) {
    set_key(design, name, value);
    seen.insert(name);
  });
  for (const std::string& name : seen) {
    if (!applies_to(design, name))
      throw InputError(source.name() + ": " + inapplicable(design, name));
  }
  for (const DesignKey& key : keys_of(design)) {
    if (key.need == DesignKey::Need::required && applies_to(design, key.name) &&
        !seen.contains(std::string(key.name))) {
      throw InputError(fmt::format("{}: the design key '{}' is missing", source.name(), key.name));
    }
  }
  return design;
}

std::string design_text(const Design& design) {
  Design copy = design;
  std::string text;
  std::string_view open_table;
  const std::vector<DesignKey> keys = keys_of(copy);
  for (const DesignKey& key : keys) {
    if (!applies_to(design, key.name)) continue;
    const std::vector<std::string_view> path = split(key.name, '.');
    if (path.size() == 2 && path[0] != open_table) {
      open_table = path[0];
      text += fmt::format("\n[{}]\n", open_table);
    }
    const std::string line = fmt::format("{} = {}", path.back(), toml_value(key));
    text += key.meaning.empty() ? line + "\n" : fmt::format("{:<22}  # {}\n", line, key.meaning);
  }
  if (applies_to(design, "digits.") &&
      (multiplier_of(design).form == Form::radix || !design.digits.empty())) {
    text +=
        "\n# Digits of a field element. The radix R is the least for which p + 1 divides "
        "R^digits.\n"
        "[digits]\n";
  }
  for (const auto& [prime, digits] : design.digits) {
    text += fmt::format("{} = {}\n", toml_key(prime), digits);
  }
  if (!design.constants.empty()) text += "\n# These replace constants of the program.\n[const]\n";
  // As strings, since TOML's integers end at 64 bits.
  for (const auto& [name, value] : design.constants)
    text += fmt::format("{} = {}\n", name, toml_string(value));
  for (const auto& [prime, figures] : design.published) {
    text += fmt::format(
        "\n# Figures in the paper. They are shown beside results, and steer nothing.\n"
        "[published.{}]\n",
        toml_key(prime));
    for (const auto& [figure, cycles] : figures) text += fmt::format("{} = {}\n", figure, cycles);
  }
  for (const auto& [prime, components] : design.resources) {
    text += fmt::format("\n# FPGA resources in the paper, which `synth` shows.\n[resources.{}]\n",
                        toml_key(prime));
    for (const auto& [component, amounts] : components) {
      std::vector<std::string> pairs;
      for (const auto& [name, amount] : amounts)
        pairs.push_back(fmt::format("{} = {}", name, amount));
      text += fmt::format("{} = {{ {} }}\n", component, fmt::join(pairs, ", "));
    }
  }
  return text;
}

}  // namespace isovp
