#include "models/design/toml_keys.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "models/support/error_list.hpp"

namespace isovp {
namespace {

/// A value from a file is turned into text, so that it passes the same checks as one from --set.
std::string text_of(const std::string& name, const toml::node& node) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_boolean()) return fmt::format("{}", node.as_boolean()->get());
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
  throw InputError(name + " must be a number, a string, true or false");
}

void read_table(const Source& source, const toml::table& table, const std::string& prefix,
                const TomlKeyReader& read, ErrorList& errors) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (node.is_table()) {
      read_table(source, *node.as_table(), name + ".", read, errors);
      continue;
    }
    try {
      read(name, text_of(name, node));
    } catch (const InputError& error) {
      const toml::source_position at = key.source().begin;
      errors.add(source.diagnostic(at.line, at.column, error.what()));
    }
  }
}

}  // namespace

void for_each_toml_key(const Source& source, const TomlKeyReader& read) {
  // The TOML parser recurses on dotted keys and has no limit of its own, so dots are limited here.
  constexpr std::size_t most_bytes = 1 << 20;
  constexpr long most_dots = 2000;
  if (source.text().size() > most_bytes || std::ranges::count(source.text(), '.') > most_dots) {
    throw InputError(fmt::format("{}: a TOML file may have {} MiB and {} dots at most",
                                 source.name(), most_bytes >> 20, most_dots));
  }
  toml::table root;
  try {
    root = toml::parse(source.text());
  } catch (const toml::parse_error& error) {
    const toml::source_position at = error.source().begin;
    throw InputError(source.diagnostic(at.line, at.column, error.description()));
  }
  ErrorList errors;
  read_table(source, root, "", read, errors);
  errors.throw_if_any();
}

std::string toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace isovp
