#include "platform/cli/options/port_values.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/error.hpp"
#include "models/support/json.hpp"
#include "models/support/source.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/exact_json.hpp"
#include "platform/driver/port_text.hpp"

namespace isovp::cli {
namespace {

/// "p[0].x" becomes "/p/0/x".
Json::json_pointer pointer_to(const std::string& name) {
  std::string path = "/" + name;
  std::erase(path, ']');
  std::ranges::replace_if(path, [](char c) { return c == '[' || c == '.'; }, '/');
  return Json::json_pointer(path);
}

/// Whether a name is shallow, and its indices are no larger than `count` ports can fill.
bool can_nest(const std::string& name, std::size_t count) {
  constexpr std::size_t deepest = 256;
  const std::string path = pointer_to(name).to_string();
  const std::vector<std::string_view> parts = split(path, '/');
  return parts.size() <= deepest && std::ranges::all_of(parts, [&](std::string_view part) {
           return parse_integer(part).value_or(0) <= count;
         });
}

/// A JSON value as --in would spell it.
std::string argument_text(const Json& value, const Port& port) {
  const auto refuse = [&](const std::string& cause) {
    return InputError(
        fmt::format("the input '{}' is {}, and {}", port.name, port.type_name(), cause));
  };
  const bool takes_numbers = !port.words.empty() || port.scalar_bits != 0;
  const auto part_text = [&](const Json& part) -> std::string {
    if (part.is_string()) return part;
    const std::optional<std::string> number = number_text(part);
    const std::string found = number             ? *number
                              : part.is_array()  ? "a list"
                              : part.is_object() ? "an object"
                                                 : part.dump();
    if (!takes_numbers) throw refuse("takes hex in quotes, not " + found);
    if (port.words.size() == 2 && value.is_object()) throw refuse("takes a list [re, im]");
    if (!number) throw refuse("takes an integer, not " + found);
    if (!parse_integer(*number))
      throw refuse("takes an integer without a point or an exponent, not " + found);
    return *number;
  };
  if (!value.is_array() || port.words.size() != 2) return part_text(value);
  if (value.size() != 2)
    throw refuse("takes a list of 2 integers, not of " + std::to_string(value.size()));
  return part_text(value[0]) + "," + part_text(value[1]);
}

/// Refuses a value that does not have the shape of its array or struct, and drops an empty one. A
/// short list leaves the last elements to --in or --random.
void require_shapes(const Json& root, const Entry& entry, Json& unused) {
  std::map<std::string, std::size_t> lengths;  // 0 for a struct.
  for (const Port& port : entry.inputs) {
    const std::string& name = port.name;
    for (std::size_t at = 0; (at = name.find_first_of("[.", at + 1)) != std::string::npos;) {
      std::size_t& length = lengths[name.substr(0, at)];
      if (name[at] == '[') length = std::max(length, std::strtoul(&name[at + 1], nullptr, 10) + 1);
    }
  }
  for (const auto& [name, length] : lengths) {
    if (unused.empty() || !root.contains(pointer_to(name))) continue;
    const Json& value = root.at(pointer_to(name));
    const std::string elements = counted(length, "element");
    if (length == 0 && !value.is_object())
      throw InputError(fmt::format("the input '{}' takes an object of its fields", name));
    if (!value.is_structured())
      throw InputError(fmt::format("the input '{}' takes a list of {}", name, elements));
    if (value.is_array() && value.size() > length)
      throw InputError(
          fmt::format("the input '{}' has {}, and its list has {}", name, elements, value.size()));
    if (value.empty()) unused.erase(pointer_to(name).to_string());
  }
}

PortData parse_assignments(const std::vector<std::string>& assignments, const Entry& entry,
                           const Representation& representation) {
  PortData inputs;
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
      throw InputError(fmt::format("--in takes NAME=VALUE, not '{}'", assignment));
    const std::string name(trim(assignment.substr(0, equals)));
    const Port& port = input_named(entry, name);
    if (!inputs.emplace(name, parse_datum(port, assignment.substr(equals + 1), representation))
             .second) {
      throw InputError(fmt::format("the input '{}' is given twice", name));
    }
  }
  return inputs;
}

PortData parse_input_file(const Source& source, const Entry& entry,
                          const Representation& representation) try {
  return inputs_in(parse_input_json(source.text()), entry, representation);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", source.name(), error.what()));
}

}  // namespace

Json parse_input_json(std::string_view text) try {
  require_modest_json(text, /*most_levels=*/256, /*most_values=*/20'000);
  return parse_exact_json(text);
} catch (const Json::exception& error) {
  throw InputError(error.what());
}

PortData inputs_in(const Json& root, const Entry& entry, const Representation& representation) try {
  if (!root.is_object()) throw InputError("expected an object with a key for each input");
  Json unused = root.empty() ? root : root.flatten();
  PortData inputs;
  std::vector<std::string> paths;
  for (const Port& port : entry.inputs) {
    const std::string& path = paths.emplace_back(pointer_to(port.name).to_string());
    if (!root.contains(pointer_to(port.name))) continue;
    inputs[port.name] =
        parse_datum(port, argument_text(root.at(pointer_to(port.name)), port), representation);
    for (const char* part : {"", "/0", "/1"}) unused.erase(path + part);
  }
  require_shapes(root, entry, unused);
  if (unused.empty()) return inputs;
  const std::string path = unused.begin().key();
  throw InputError(
      fmt::format("{} has no input at '{}'{}", entry.name, path, suggestion(path, paths)));
} catch (const Json::exception& error) {
  throw InputError(error.what());
}

void InputOptions::declare(Arguments& arguments) {
  arguments.text("--entry", "NAME", entry, "The routine to run [the last]");
  arguments.texts("--in", "NAME=RE[,IM]", assignments_,
                  "An input: decimal or 0x numbers, or hex for bytes; repeatable");
  arguments.text("--inputs", "FILE", file_, "A JSON object of inputs; --in overrides it");
}

const Source& InputOptions::file_source() const {
  if (!file_source_) file_source_ = Source::read(file_);
  return *file_source_;
}

PortData InputOptions::read(const Entry& routine, const Representation& representation) const {
  PortData inputs = parse_assignments(assignments_, routine, representation);
  if (!file_.empty()) inputs.merge(parse_input_file(file_source(), routine, representation));
  return inputs;
}

std::string InputOptions::text() const {
  return fmt::format("{}{}", fmt::join(assignments_, "\n"),
                     file_.empty() ? "" : "\n" + file_source().text());
}

void add_outputs(Report& report, const Entry& entry, const PortData& outputs,
                 const Representation& representation) {
  Json& out = report.json["out"] = Json::object();
  for (const Port& port : entry.outputs) {
    const std::string text = datum_text(port, outputs.at(port.name), representation);
    const Json value = port.is_uint             ? Json(std::stoul(text))
                       : port.words.size() == 2 ? Json(split(text, ','))
                                                : Json(text);
    try {
      (can_nest(port.name, entry.outputs.size()) ? out[pointer_to(port.name)] : out[port.name]) =
          value;
    } catch (const Json::exception&) {
      // Assembly is free to call one output `p` and another `p.x`.
      out[port.name] = value;
    }
    report.text += fmt::format("{} = {}\n", port.name, text);
  }
}

}  // namespace isovp::cli
