#include "platform/cli/options/workload_options.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/driver/port_text.hpp"
#include "platform/simulation/random_inputs.hpp"
#include "platform/workloads/program_workload.hpp"

namespace isovp::cli {
namespace {

std::vector<std::string> workload_names() {
  std::vector<std::string> names;
  for (const auto& [name, kind] : workload_kinds()) names.push_back(name);
  return names;
}

/// What the option means to each workload that takes it.
std::string option_help(const std::string& name) {
  std::vector<std::string> meanings;
  for (const auto& [workload, kind] : workload_kinds()) {
    for (const auto& [option, type, help, default_value] : kind.options) {
      if (option != name) continue;
      meanings.push_back(default_value.empty() ? help
                                               : fmt::format("{} [{}]", help, default_value));
    }
  }
  return fmt::format("{}", fmt::join(meanings, ". "));
}

}  // namespace

void WorkloadOptions::declare(Arguments& arguments, const std::string& names,
                              std::string_view by_default) {
  arguments.text(
      names, fmt::format("{}|FILE", fmt::join(workload_names(), "|")), name_,
      fmt::format("A workload, or microcode (.uc), assembly (.s) or an image [{}]", by_default));
  for (const auto& [name, kind] : workload_kinds()) {
    for (const WorkloadOption& option : kind.options) {
      if (!values_.contains(option.name))
        arguments.text(option.name, option.type, values_[option.name], option_help(option.name));
    }
  }
  inputs_.declare(arguments);
}

bool WorkloadOptions::is_file() const {
  std::error_code ignored;
  return !workload_kinds().contains(name()) ||
         (use_ != Use::sweep && std::filesystem::is_regular_file(name_, ignored));
}

ChosenWorkload WorkloadOptions::choose(const SharedOptions& options) const {
  OptionValues own;
  std::string settings;
  for (const auto& [workload, kind] : workload_kinds()) {
    for (const WorkloadOption& option : kind.options) {
      const std::string& given = values_.at(option.name);
      if (workload == name())
        settings += (own[option.name] = given.empty() ? option.default_value : given) + "\n";
    }
  }
  for (const auto& [option, given] : values_) {
    if (!given.empty() && (is_file() || !own.contains(option)))
      throw InputError(fmt::format("the workload {} takes no {}", name(), option));
  }
  if (is_file()) return choose_file();

  if (inputs_.has_values() || (use_ >= Use::test && !inputs_.empty()))
    throw InputError("--entry, --in and --inputs need a FILE as the workload");
  auto work = workload_kinds().at(name()).make(own);
  if (!work->takes_firmware() && options.names_firmware_file())
    throw InputError("--firmware FILE needs the workload kem");
  settings += work->input_text();
  return {name(), settings, std::move(work)};
}

ChosenWorkload WorkloadOptions::choose_file() const {
  if (!names_a_file(name_))
    throw InputError(
        fmt::format("unknown workload '{}'{}", name_, suggestion(name_, workload_names())));
  // A file that cannot be read would fail each of a sweep's points alike.
  if (use_ == Use::sweep) read_file(name_);
  const auto inputs = [this](const Entry& step, const Representation& form) {
    const PortData given = inputs_.read(step, form);
    return use_ == Use::test ? given : RandomInputs(form, 1).complete(step, given);
  };
  const std::string entry = use_ == Use::check && inputs_.entry.empty() ? "*" : inputs_.entry;
  return {name_, entry + "\n" + inputs_.text(),
          std::make_unique<ProgramWorkload>(name_, entry, inputs)};
}

std::vector<std::string> WorkloadOptions::steps(const Workload& workload) const {
  std::vector<std::string> all = workload.steps();
  if (inputs_.entry.empty()) return all;
  if (std::ranges::count(all, inputs_.entry) != 0) return {inputs_.entry};
  throw InputError(fmt::format("the workload {} has no step '{}'{}", name(), inputs_.entry,
                               suggestion(inputs_.entry, all)));
}

std::vector<const Entry*> WorkloadOptions::entries(const Workload& workload, const Image& image,
                                                   const Machine& machine) const {
  std::vector<const Entry*> chosen;
  if (!is_file() && !workload.runs_on_host(machine.design)) {
    for (const std::string& step : steps(workload)) chosen.push_back(&image.entry(step));
  } else if (use_ == Use::check && inputs_.entry.empty()) {
    for (const Entry& entry : image.entries) chosen.push_back(&entry);
  } else {
    chosen.push_back(&image.entry(inputs_.entry));
  }
  // A bad input is refused before anything runs.
  std::ignore = inputs_.read(*chosen.back(), machine.representation);
  return chosen;
}

void WorkloadOptions::add_drawn_inputs(Report& report, const Entry& entry, const PortData& inputs,
                                       const Representation& form) const {
  if (!is_file()) return;
  const PortData given = inputs_.read(entry, form);
  std::vector<std::string> drawn;
  for (const Port& port : entry.inputs) {
    if (given.contains(port.name)) continue;
    report.json["drawn"][port.name] = datum_text(port, inputs.at(port.name), form);
    drawn.push_back(port.name);
  }
  if (!drawn.empty()) report.text += fmt::format("random inputs: {}\n", fmt::join(drawn, ", "));
}

std::string WorkloadOptions::title(const Workload& workload, const std::string& step,
                                   const SharedOptions& options) const {
  if (is_file()) return step.empty() ? name_ : step;
  const std::string whole = workload.takes_firmware() ? "firmware " + options.firmware() : name();
  return step.empty() ? whole : step + " of " + whole;
}

}  // namespace isovp::cli
