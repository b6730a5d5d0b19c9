#include "platform/designs/catalogue.hpp"

#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/built_in_designs.hpp"
#include "models/design/design_file.hpp"
#include "models/design/design_keys.hpp"
#include "models/design/multipliers.hpp"
#include "models/design/representation.hpp"
#include "models/isa/elaborate.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

bool takes(const Design& design, const Prime& prime) try {
  find_representation(design, prime);
  // A host's firmware is built ahead, for SIKE's primes.
  return design.system().kind == SystemKind::accelerator || prime.is_sike();
} catch (const UnsuitablePrime&) {
  return false;
}

std::string designs_that_take(const Prime& prime) {
  std::vector<std::string> names = design_names();
  std::erase_if(
      names, [&](const std::string& name) { return !takes(load_design({name, "", {}}), prime); });
  if (names.empty()) return "no built-in design takes this prime";
  return fmt::format("built-in designs that take this prime: {}", fmt::join(names, ", "));
}

Machine load_with(Machine (*make)(const Design&, const Prime&), const MachineChoice& choice) {
  const Design design = load_design(choice);
  const Prime prime = chosen_prime(design, choice);
  try {
    return make(design, prime);
  } catch (const UnsuitablePrime& error) {
    throw UnsuitablePrime(fmt::format("{}\n  {}", error.what(), designs_that_take(prime)));
  }
}

}  // namespace

MachineChoice::MachineChoice(std::string design_name, std::string_view prime_text,
                             std::vector<std::string> assignments)
    : design(std::move(design_name)), overrides(std::move(assignments)) {
  if (!prime_text.empty()) prime = parse_prime(prime_text);
}

bool names_a_file(const std::string& name) {
  std::error_code ignored;
  return name.find_first_of("./") != std::string::npos || fs::exists(name, ignored);
}

Source read_named(const std::string& name, std::string_view what,
                  const std::vector<std::string>& known) {
  if (!names_a_file(name)) {
    throw InputError(fmt::format("unknown {} '{}'{}", what, name, suggestion(name, known)));
  }
  return Source::read(name);
}

Design overridden(Design design, const MachineChoice& choice) {
  for (const std::string& assignment : choice.overrides) override_design(design, assignment);
  if (design.host_link != HostLink::none && design.host_cpu != HostCpu::rv64imc) {
    throw InputError(fmt::format("design {}: host.link = {} needs host.cpu = rv64imc, not {}",
                                 design.name, key_text(design, "host.link"),
                                 key_text(design, "host.cpu")));
  }
  if (design.system().kind == SystemKind::lone_multiplier &&
      (multiplier_of(design).form != Form::binary || design.mul.latency == automatic)) {
    throw InputError(
        "host.link = multiplier needs mul.algorithm = ffm2, whose operands are plain integers, and "
        "a number for mul.latency");
  }
  return design;
}

std::vector<std::string> design_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : built_in_designs()) names.push_back(fs::path(file.name).stem());
  return names;
}

Design load_design(const MachineChoice& choice) {
  const std::string name = choice.design.empty() ? design_names().front() : choice.design;
  for (const EmbeddedFile& file : built_in_designs()) {
    if (file.name == name + ".toml")
      return overridden(parse_design({std::string(file.name), file.text}), choice);
  }
  return overridden(parse_design(read_named(name, "design", design_names())), choice);
}

Prime chosen_prime(const Design& design, const MachineChoice& choice) {
  return choice.prime ? *choice.prime : parse_prime(design.prime);
}

Machine machine_of_system(const Design& design, const Prime& prime) {
  if (design.system().runs_microcode) return elaborate(design, prime);
  require_field(prime);
  Machine machine{design, prime};
  if (design.system().kind == SystemKind::lone_multiplier)
    machine.representation = find_representation(design, prime);
  return machine;
}

Machine load_machine(const MachineChoice& choice) { return load_with(elaborate, choice); }
Machine load_hardware(const MachineChoice& choice) { return load_with(elaborate_hardware, choice); }
Machine load_system(const MachineChoice& choice) { return load_with(machine_of_system, choice); }

}  // namespace isovp
