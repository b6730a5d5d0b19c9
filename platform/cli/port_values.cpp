#include "platform/cli/port_values.hpp"

#include <fmt/format.h>

#include "models/isa/text.hpp"
#include "models/reference/integers.hpp"
#include "models/types/error.hpp"

namespace isovp::cli {
namespace {

Datum parse_datum(const Port& port, std::string_view text, const Representation& representation) {
  const std::string what = fmt::format("the input '{}'", port.name);
  Datum datum;
  if (port.words.empty()) {
    datum.bytes = parse_hex_bytes(text, what);
    if (datum.bytes.size() == port.byte_count()) return datum;
    throw InputError(fmt::format("{} is {}, and was given {}", what, port.type_name(),
                                 counted(datum.bytes.size(), "byte")));
  }
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() > port.words.size()) {
    throw InputError(
        fmt::format("{} is {}, and was given {} numbers", what, port.type_name(), parts.size()));
  }
  for (const std::string_view part : parts) {
    const std::optional<mpz_class> number = parse_integer(part);
    if (!number)
      throw InputError(fmt::format("{}: '{}' is not a decimal or 0x hex number", what, part));
    datum.words.push_back(to_digits(representation, *number));
  }
  datum.words.resize(port.words.size());
  return datum;
}

/// "p[0].x" becomes "/p/0/x".
Json::json_pointer pointer_to(const std::string& name) {
  std::string path = "/" + name;
  std::erase(path, ']');
  std::ranges::replace_if(path, [](char c) { return c == '[' || c == '.'; }, '/');
  return Json::json_pointer(path);
}

}  // namespace

PortData parse_inputs(const std::vector<std::string>& assignments, const Entry& entry,
                      const Representation& representation) {
  std::vector<std::string> names;
  names.reserve(entry.inputs.size());
  for (const Port& port : entry.inputs) names.push_back(port.name);

  PortData inputs;
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
      throw InputError(fmt::format("--in takes NAME=VALUE, not '{}'", assignment));
    const std::string name(trim(assignment.substr(0, equals)));
    const auto port = std::ranges::find(entry.inputs, name, &Port::name);
    if (port == entry.inputs.end())
      throw InputError(
          fmt::format("{} has no input '{}'{}", entry.name, name, suggestion(name, names)));
    if (!inputs.emplace(name, parse_datum(*port, assignment.substr(equals + 1), representation))
             .second) {
      throw InputError(fmt::format("the input '{}' is given twice", name));
    }
  }
  return inputs;
}

void add_outputs(Report& report, const Entry& entry, const PortData& outputs,
                 const Representation& representation) {
  Json& out = report.json["out"] = Json::object();
  for (const Port& port : entry.outputs) {
    const Datum& datum = outputs.at(port.name);
    std::vector<std::string> parts;
    for (const Value& word : datum.words)
      parts.push_back(
          hex_text(mpz_class(from_digits(representation, word) % modulus(representation))));
    if (parts.empty()) parts.push_back(hex_text(datum.bytes));
    try {
      out[pointer_to(port.name)] = parts.size() == 1 ? Json(parts.front()) : Json(parts);
    } catch (const Json::exception&) {
      // Assembly is free to call one output `p` and another `p.x`.
      out[port.name] = parts.size() == 1 ? Json(parts.front()) : Json(parts);
    }
    report.text += fmt::format("{} = {}\n", port.name, fmt::join(parts, ", "));
  }
}

}  // namespace isovp::cli
