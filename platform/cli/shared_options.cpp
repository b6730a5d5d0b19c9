#include "platform/cli/shared_options.hpp"

#include <fmt/format.h>

#include "models/isa/text.hpp"
#include "models/types/error.hpp"

namespace isovp::cli {

void SharedOptions::declare(Arguments& arguments) {
  arguments.text("--design", "NAME|FILE", machine.design,
                 "A built-in design or a TOML file [falu]");
  arguments.text("--prime", "NAME", machine.prime, "p434, p503, p610 or p751 [the design's]");
  arguments.texts("--set", "KEY=VALUE", machine.overrides, "Overrides a design key; repeatable");
  arguments.text("--firmware", "NAME|FILE", firmware_,
                 "paper, or a SIKE of your own [the design's]");
  arguments.text("--level", "LEVEL", level_,
                 fmt::format("{} [{}]", fmt::join(level_names, ", "), level_));
  arguments.flag("--no-check", no_check_, "Does not check the operations against GMP");
  arguments.number("--inject", simulation_.inject,
                   "Flips a bit in the result of the Nth field operation");
  arguments.number("--max-cycles", simulation_.max_cycles, "Ends a run that takes longer");
  arguments.flag("--json", json, "Prints one JSON object");
}

SimulationOptions SharedOptions::simulation() const {
  const auto* level = std::ranges::find(level_names, lower_case(level_));
  if (level == level_names.end()) {
    throw InputError(fmt::format("there is no level '{}'{}", level_,
                                 suggestion(level_, {level_names.begin(), level_names.end()})));
  }
  SimulationOptions options = simulation_;
  options.level = static_cast<Level>(level - level_names.begin());
  options.check = !no_check_;
  return options;
}

std::string SharedOptions::firmware() const {
  return firmware_.empty() ? load_design(machine).firmware : firmware_;
}

}  // namespace isovp::cli
