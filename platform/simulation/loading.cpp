#include "platform/simulation/loading.hpp"

#include <filesystem>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "firmware/toolchain/assembly.hpp"
#include "firmware/toolchain/compiler.hpp"
#include "models/isa/design_file.hpp"
#include "models/isa/elaborate.hpp"
#include "models/isa/text.hpp"
#include "models/reference/sike_derivation.hpp"
#include "models/types/error.hpp"
#include "platform/simulation/firmware_cache.hpp"
#include "platform/simulation/sike_primes.hpp"

namespace isovp {

namespace {

namespace fs = std::filesystem;

const std::vector<std::string> firmware_names = {"paper", "tuned"};

/// The length of CGL's message under the commands that take any program.
constexpr std::size_t usual_hashed_bytes = 32;

std::vector<mpz_class> parts_of(const Basis& basis) {
  std::vector<mpz_class> parts;
  for (const auto& [re, im] : basis) parts.insert(parts.end(), {re, im});
  return parts;
}

std::optional<Parameter> sike_parameter(const std::string& name, const std::string& prime_name) {
  static const std::map<std::string, unsigned SikeParameters::*> numbers = {
      {"E2", &SikeParameters::e2},
      {"E3", &SikeParameters::e3},
      {"KEY2_BITS", &SikeParameters::key2_bits},
      {"KEY3_BITS", &SikeParameters::key3_bits},
      {"MESSAGE_BYTES", &SikeParameters::message_bytes},
      {"SECRET_BYTES", &SikeParameters::shared_secret_bytes}};
  if (numbers.contains(name))
    return mpz_class(sike_sizes(prime_name, parse_prime(prime_name).value).*numbers.at(name));
  if (name == "BASIS2_PARTS") return parts_of(sike_parameters_for(prime_name).basis2);
  if (name == "BASIS3_PARTS") return parts_of(sike_parameters_for(prime_name).basis3);
  return std::nullopt;
}

StoredImage open_image(const Source& source, const MachineChoice& choice) {
  StoredImage stored = parse_image(source);
  const Design design =
      choice.design.empty() ? overridden(stored.machine.design, choice) : load_design(choice);
  Machine machine = elaborate(
      design, parse_prime(choice.prime.empty() ? stored.machine.prime_name : choice.prime));
  check_image_fits(stored, machine);
  return {std::move(machine), std::move(stored.image)};
}

StoredImage assemble_source(const Source& source, MachineChoice choice) {
  if (choice.prime.empty()) choice.prime = prime_of_assembly(source);
  Machine machine = load_machine(choice);
  Image image = assemble(source, machine);
  return {std::move(machine), std::move(image)};
}

Image compile_with_parameters(const Source& source, const Machine& machine,
                              const std::vector<std::string>& entries, std::size_t hashed_bytes) {
  const auto parameters = [&](const std::string& name) -> std::optional<Parameter> {
    if (name == "HASHED_BYTES") return mpz_class(hashed_bytes);
    return sike_parameter(name, machine.prime_name);
  };
  return compile(source, machine, {entries, parameters});
}

StoredImage load_built_in(const std::string& module, Machine machine,
                          const std::vector<std::string>& entries,
                          std::size_t hashed_bytes = usual_hashed_bytes) {
  std::vector<std::string> ingredients = {module, design_text(machine.design), machine.prime_name,
                                          std::to_string(hashed_bytes)};
  ingredients.insert(ingredients.end(), entries.begin(), entries.end());
  Image image = cached_image(ingredients, [&] {
    return compile_with_parameters(library_source(module).value(), machine, entries, hashed_bytes);
  });
  return {std::move(machine), std::move(image)};
}

StoredImage load_source(const Source& source, const MachineChoice& choice,
                        const std::vector<std::string>& entries,
                        std::size_t hashed_bytes = usual_hashed_bytes) {
  const std::string extension = lower_case(fs::path(source.name()).extension().string());
  const bool is_image = extension == ".img" || looks_like_image(source);
  if (is_image || extension == ".s" || extension == ".asm") {
    StoredImage program = is_image ? open_image(source, choice) : assemble_source(source, choice);
    // These forms bring their entries along, so a name can only be checked.
    for (const std::string& name : entries) {
      if (name != "*") std::ignore = program.image.entry(name);
    }
    return program;
  }
  Machine machine = load_machine(choice);
  Image image = compile_with_parameters(source, machine, entries, hashed_bytes);
  return {std::move(machine), std::move(image)};
}

}  // namespace

StoredImage load_program(const std::string& path, const MachineChoice& choice,
                         const std::vector<std::string>& entries) {
  const std::string extension = lower_case(fs::path(path).extension().string());
  if (extension == ".elf" || extension == ".c") {
    throw InputError(fmt::format(
        "{} is a host's program, not microcode; {}", path,
        extension == ".c" ? "build it with isovp-cc, and give `isovp run` the ELF file"
                          : "`isovp run` runs it, and with --gdb PORT waits for a debugger"));
  }
  return load_source(Source::read(path), choice, entries);
}

StoredImage load_firmware(const std::string& firmware, const MachineChoice& choice,
                          const std::vector<std::string>& entries) {
  if (lower_case(firmware).ends_with(".elf")) {
    throw InputError(fmt::format(
        "{}: this design's firmware is microcode; `isovp run` takes a host's program", firmware));
  }
  const bool is_built_in = std::ranges::count(firmware_names, firmware) != 0;
  if (!is_built_in)
    return load_source(read_named(firmware, "firmware", firmware_names), choice, entries);
  Machine machine = load_machine(choice);
  // A coprocessor's ROM holds single routines, and leaves the protocol to its host.
  const std::string module = has_coprocessor(machine.design) ? "rocc_" + firmware : firmware;
  return load_built_in(module, std::move(machine), entries);
}

StoredImage load_cgl(const std::string& path, const MachineChoice& choice,
                     std::size_t message_bytes) {
  if (!path.empty()) return load_source(Source::read(path), choice, {"hash"}, message_bytes);
  try {
    return load_built_in("cgl", load_machine(choice), {"hash"}, message_bytes);
  } catch (const RuleError& error) {
    if (std::string_view(error.rule) != "buffer") throw;
    throw RuleError(error.rule,
                    fmt::format("a message of {} does not fit in the byte buffer beside j and the "
                                "digest; shorten it, or raise buffer.bytes",
                                counted(message_bytes, "byte")));
  }
}

}  // namespace isovp
