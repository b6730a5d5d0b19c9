#include "platform/cli/options/input_json.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/exact_json.hpp"
#include "platform/driver/port_text.hpp"

namespace isovp::cli {
namespace {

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

}  // namespace

Json::json_pointer pointer_to(const std::string& name) {
  std::string path = "/" + name;
  std::erase(path, ']');
  std::ranges::replace_if(path, [](char c) { return c == '[' || c == '.'; }, '/');
  return Json::json_pointer(path);
}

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

RunRequest parse_request(std::string_view line, const Image& image,
                         const Representation& representation) {
  const Json request = parse_input_json(line);
  if (!request.is_object() || request.size() != 2 || !request.contains("inputs") ||
      !request.value("entry", Json()).is_string())
    throw InputError(R"(a request is one line of the form {"entry": "NAME", "inputs": {...}})");
  const Entry& entry = image.entry(request["entry"]);
  return {&entry, inputs_in(request["inputs"], entry, representation)};
}

}  // namespace isovp::cli
