#include "platform/cli/options/port_values.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/error.hpp"
#include "models/support/json.hpp"
#include "models/support/source.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/input_json.hpp"
#include "platform/driver/port_text.hpp"

namespace isovp::cli {
namespace {

/// Whether a name is shallow, and its indices are no larger than `count` ports can fill.
bool can_nest(const std::string& name, std::size_t count) {
  constexpr std::size_t deepest = 256;
  const std::string path = pointer_to(name).to_string();
  const std::vector<std::string_view> parts = split(path, '/');
  return parts.size() <= deepest && std::ranges::all_of(parts, [&](std::string_view part) {
           return parse_integer(part).value_or(0) <= count;
         });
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
