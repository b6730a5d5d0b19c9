#include "firmware/toolchain/compiler.hpp"

#include <span>

#include <fmt/format.h>

#include "firmware/toolchain/analysis/name_check.hpp"
#include "firmware/toolchain/analysis/secret_check.hpp"
#include "firmware/toolchain/backend/linker.hpp"
#include "firmware/toolchain/evaluator/evaluator.hpp"
#include "models/support/error_list.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

using syntax::Declaration;
using Routines = std::vector<const Declaration*>;

Routines routines_of(const Modules& modules, unsigned file) {
  Routines routines;
  for (const Declaration& declaration : modules.declarations(file)) {
    if (declaration.has_body()) routines.push_back(&declaration);
  }
  return routines;
}

/// The main file's come last, so that its last routine is the default entry of an image.
Routines all_routines(const Modules& modules) {
  Routines routines;
  for (unsigned file = modules.file_count(); file-- > 0;) {
    std::ranges::copy(routines_of(modules, file), std::back_inserter(routines));
  }
  return routines;
}

const Declaration& named_entry(const Modules& modules, const std::string& name) {
  const std::string& file = modules.source(0).name();
  if (name.empty()) {
    const Routines own = routines_of(modules, 0);
    if (own.empty()) throw InputError(file + " has no routine");
    return *own.back();
  }
  const Declaration* found = modules.find(name, 0, Modules::Reach::imports);
  if (found != nullptr && found->has_body()) return *found;
  // The members of an entry with a range are NAME_0, NAME_1 and so on.
  found = modules.find(name.substr(0, name.rfind('_')), 0, Modules::Reach::imports);
  if (found != nullptr && !found->inputs.empty() && !found->inputs.front().range.empty())
    return *found;
  std::vector<std::string> names;
  for (const Declaration* routine : all_routines(modules)) names.push_back(routine->name);
  throw InputError(fmt::format("{} has no routine '{}'{}", file, name, suggestion(name, names)));
}

bool host_can_call(const Declaration* routine) {
  const auto is_data = [](const syntax::Field& field) {
    return field.type.name != "int" && field.type.name != "bit" &&
           std::ranges::all_of(field.type.lengths, [](auto& length) { return length.has_value(); });
  };
  return std::ranges::all_of(routine->inputs, is_data) &&
         std::ranges::all_of(routine->outputs, is_data);
}

Routines choose_entries(const Modules& modules, const std::vector<std::string>& names) {
  Routines chosen;
  const bool wants_marked = names == std::vector<std::string>{"*"};
  for (const std::string& name : names) {
    if (!wants_marked) chosen.push_back(&named_entry(modules, name));
  }
  if (chosen.empty()) {
    std::ranges::copy_if(
        all_routines(modules), std::back_inserter(chosen),
        [](const Declaration* routine) { return routine->kind == Declaration::Kind::entry; });
  }
  if (chosen.empty() && !wants_marked)
    std::ranges::copy_if(routines_of(modules, 0), std::back_inserter(chosen), host_can_call);
  if (chosen.empty()) chosen.push_back(&named_entry(modules, ""));
  return chosen;
}

/// An evaluator cannot go on after an error, so each later entry gets a new one. They share the
/// limit of steps.
void add_errors_of(std::span<const Declaration* const> entries, const Modules& modules,
                   const Machine& machine, const CompileOptions& options, std::uint64_t spent,
                   ErrorList& errors) {
  Scheduler scheduler(machine);
  for (const Declaration* entry : entries) {
    if (spent >= options.max_steps / 2) return;
    Evaluator evaluator(modules, machine, scheduler, options);
    try {
      errors.attempt([&] { evaluator.add_entry(*entry); });
    } catch (const CheckError&) {  // NOLINT(bugprone-empty-catch): an `assert` shows later.
    }
    spent += evaluator.work();
  }
}

}  // namespace

Image compile(const Source& source, const Machine& machine, const CompileOptions& options) {
  const Modules modules(source);
  Scheduler scheduler(machine);
  Evaluator evaluator(modules, machine, scheduler, options);
  const Routines entries = choose_entries(modules, options.entries);
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    ErrorList errors;
    if (errors.attempt([&] { evaluator.add_entry(**entry); })) continue;
    for (const Diagnostic& name : find_unknown_names(source)) errors.add(name);
    add_errors_of({entry + 1, entries.end()}, modules, machine, options, evaluator.work(), errors);
    errors.throw_if_any();
  }
  Image image = link(machine, scheduler, evaluator.program());
  for (unsigned file = 0; file < modules.file_count(); ++file)
    image.sources.push_back(modules.source(file));
  for (const Declaration* routine : all_routines(modules)) {
    image.source_routines.push_back(
        {routine->name, routine->at.file, routine->at.line, routine->last_line});
  }
  refuse_leaks(machine, image);
  return image;
}

}  // namespace isovp
