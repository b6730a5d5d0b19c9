#include "models/design/design_keys.hpp"

#include <algorithm>
#include <bit>
#include <cctype>

#include <fmt/format.h>

#include "models/design/figures.hpp"
#include "models/design/multipliers.hpp"
#include "models/design/prime.hpp"
#include "models/support/error.hpp"
#include "models/support/integers.hpp"
#include "models/support/text.hpp"
#include "models/types/word.hpp"

namespace isovp {
namespace {

using Text = DesignKey::Text;
using Choice = DesignKey::Choice;
using Count = DesignKey::Count;
using Real = DesignKey::Real;
using Switch = DesignKey::Switch;

// In the order of their enumerations.
constexpr std::array<std::string_view, 2> field_names = {"fp", "fp2"};
constexpr std::array<std::string_view, 2> inverter_names = {"none", "kaliski"};
constexpr std::array<std::string_view, 2> ram_port_names = {"separate", "shared"};
constexpr std::array<std::string_view, 2> placement_names = {"first-lane", "spread"};
constexpr std::array<std::string_view, 2> tile_names = {"24x17", "18x18"};
constexpr std::array<std::string_view, 2> hash_names = {"shake256", "none"};
constexpr std::array<std::string_view, 3> cpu_names = {"none", "rv64imc", "cortex-m4"};
constexpr std::array<std::string_view, 4> link_names = {"none", "rocc", "bus", "multiplier"};

template <typename Enum>
Choice choice(Enum& value, std::span<const std::string_view> names) {
  static_assert(sizeof value == 1);
  return {reinterpret_cast<std::uint8_t&>(value), names};
}

std::vector<std::string> figure_names() {
  std::vector<std::string> names;
  names.reserve(known_figures.size());
  for (const Figure& figure : known_figures) names.emplace_back(figure.name);
  return names;
}

const std::vector<std::string> component_names = {"falu",   "mul", "add",     "sub",  "convert",
                                                  "keccak", "ram", "control", "total"};
const std::vector<std::string> resource_names = {"lut",    "ff",    "dsp",    "bram",
                                                 "slices", "gates", "path_ns"};

std::string one_of(const std::vector<std::string>& names, std::string_view what,
                   std::string_view name) {
  if (std::ranges::count(names, name) != 0) return std::string(name);
  throw InputError(fmt::format("unknown {} '{}'{}", what, name, suggestion(name, names)));
}

bool is_identifier(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  });
}

std::string decimal_constant(const std::string& name, const std::string& text) {
  const std::optional<mpz_class> number = parse_integer(text);
  if (!number) throw InputError(fmt::format("{} must be a whole number, not '{}'", name, text));
  if (mpz_sizeinbase(number->get_mpz_t(), 2) > max_integer_bits)
    throw InputError(fmt::format("{} may have {} bits at most", name, max_integer_bits));
  return number->get_str();
}

/// A key that names a prime or a const, such as digits.p751, is added to the design if it is new.
DesignKey find_key(Design& design, const std::string& name) {
  using enum DesignKey::Need;
  const std::vector<DesignKey> keys = keys_of(design);
  if (const auto key = std::ranges::find(keys, name, &DesignKey::name); key != keys.end())
    return *key;
  const std::vector<std::string_view> path = split(name, '.');
  if (path.size() == 2 && path[0] == "digits") {
    return {name, optional, Count{design.digits[parse_prime(path[1]).name], 2, max_limbs}, ""};
  }
  if (path.size() == 2 && path[0] == "const" && is_identifier(path[1]))
    return {name, optional, Text{design.constants[std::string(path[1])]}, ""};
  if (path.size() == 3 && path[0] == "published") {
    const std::string figure = one_of(figure_names(), "figure", path[2]);
    return {name, optional,
            Count{design.published[parse_prime(path[1]).name][figure], 1, 4'000'000'000}, ""};
  }
  if (path.size() == 4 && path[0] == "resources") {
    auto& component =
        design.resources[parse_prime(path[1]).name][one_of(component_names, "component", path[2])];
    return {name, optional, Real{component[one_of(resource_names, "resource", path[3])], 0, 1e9},
            ""};
  }
  std::vector<std::string> names = {"digits.p751", "published.p751.keygen", "const.NAME"};
  for (const DesignKey& key : keys) names.emplace_back(key.name);
  const std::string nearest = did_you_mean(name, names);
  throw InputError(fmt::format("unknown design key '{:.200}'{}", name,
                               nearest.empty() ? "; `isovp designs falu` shows all" : nearest));
}

void assign(const std::string& /*name*/, const Text& field, const std::string& text) {
  field.value = text;
}

void assign(const std::string& name, const Choice& field, const std::string& text) {
  const auto found = std::ranges::find(field.names, text);
  if (found == field.names.end()) {
    throw InputError(fmt::format("{} cannot be '{}'{}", name, text,
                                 suggestion(text, {field.names.begin(), field.names.end()})));
  }
  field.value = static_cast<std::uint8_t>(found - field.names.begin());
}

void assign(const std::string& name, const Count& field, const std::string& text) {
  const bool power_of_two = field.kind == Count::power_of_two;
  if (field.kind == Count::may_be_automatic && text == "auto") {
    field.value = automatic;
    return;
  }
  const std::optional<mpz_class> number = parse_integer(text);
  if (!number || *number < field.least || *number > field.most ||
      (power_of_two && !std::has_single_bit(number->get_ui()))) {
    throw InputError(fmt::format("{} must be {} from {} to {}{}, not '{}'", name,
                                 power_of_two ? "a power of two" : "a whole number", field.least,
                                 field.most,
                                 field.kind == Count::may_be_automatic ? " or auto" : "", text));
  }
  field.value = static_cast<unsigned>(number->get_ui());
}

void assign(const std::string& name, const Switch& field, const std::string& text) {
  if (text != "true" && text != "false") {
    throw InputError(fmt::format("{} must be true or false, not '{}'", name, text));
  }
  field.value = text == "true";
}

void assign(const std::string& name, const Real& field, const std::string& text) {
  const std::optional<double> number = parse_real(text);
  const bool in_range = number && *number >= field.least && *number <= field.most;
  const bool is_allowed_zero = field.kind == Real::may_be_zero && number == 0.0;
  if (!in_range && !is_allowed_zero) {
    throw InputError(fmt::format("{} must be a number from {} to {}, not '{}'", name, field.least,
                                 field.most, text));
  }
  field.value = *number;
}

}  // namespace

std::vector<DesignKey> keys_of(Design& d) {
  using enum DesignKey::Need;
  constexpr unsigned slowest = 4096;
  constexpr double least_mhz = 0.1;
  constexpr double most_mhz = 100'000;
  constexpr auto or_auto = Count::may_be_automatic;
  return {
      {"name", optional, Text{d.name}, ""},
      {"description", optional, Text{d.description}, ""},
      {"paper", optional, Text{d.paper}, ""},
      {"prime", optional, Text{d.prime}, "the default of --prime"},
      {"firmware", optional, Text{d.firmware}, "the default of --firmware"},
      {"clock_mhz", required, Real{d.clock_mhz, least_mhz, most_mhz}, ""},
      {"calibrated_routines", optional, Switch{d.calibrated_routines}, ""},
      {"mul.algorithm", optional, choice(d.mul_algorithm, multiplier_names()), ""},
      {"mul.field", optional, choice(d.mul_field, field_names), "\"fp2\" adds whole F_p² products"},
      {"mul.count", optional, Count{d.mul.count, 1, most_units}, ""},
      {"mul.latency", required, Count{d.mul.latency, 1, slowest, or_auto},
       "cycles, RAM access excluded"},
      {"mul.interval", optional, Count{d.mul.interval, 1, slowest, or_auto},
       "cycles between operations"},
      {"mul.batch_bits", optional, Count{d.mul_batch_bits, 16, 2048}, "montgomery: bits a cycle"},
      {"mul.final_cycles", optional, Count{d.mul_final_cycles, 0, slowest},
       "montgomery: cycles after the last batch"},
      {"mul.transfer_cycles", optional, Count{d.mul_transfer_cycles, 0, slowest},
       "montgomery: RAM cycles that it cannot hide"},
      {"mul.tile", optional, choice(d.mul_tile, tile_names), "the product of one DSP block"},
      {"mul.tile_budget", optional, Count{d.mul_tile_budget, 1, 1 << 20},
       "mont: an \"auto\" interval folds to this many"},
      {"add.field", optional, choice(d.add_field, field_names), "\"fp2\" adds whole F_p² sums"},
      {"add.count", optional, Count{d.add.count, 1, most_units, or_auto},
       "each is an adder and a subtractor"},
      {"add.latency", required, Count{d.add.latency, 1, slowest}, ""},
      {"add.interval", optional, Count{d.add.interval, 1, slowest}, ""},
      {"invert.algorithm", optional, choice(d.invert_algorithm, inverter_names),
       "\"none\" leaves inversion to microcode"},
      {"issue.lanes", optional, Count{d.lanes, 1, max_lanes}, "operations that one word can issue"},
      {"issue.units", optional, choice(d.placement, placement_names),
       "\"spread\" deals them out to the lanes"},
      {"issue.bypass", optional, Switch{d.bypass}, "a read gets what its own word writes back"},
      {"select.latency", optional, Count{d.select_latency, 1, slowest}, "also that of a move"},
      {"convert.step_cycles", optional, Count{d.convert_step_cycles, 0, 16},
       "n digits take n(n - 1)/2 steps"},
      {"convert.overhead", optional, Count{d.convert_overhead, 0, slowest}, "further cycles"},
      {"ram.words", required, Count{d.ram_words, 2, 4096, or_auto}, "word 0 is reserved"},
      {"ram.transfer_cycles", optional, Count{d.ram_transfer_cycles, 1, 16, or_auto},
       "how long one word holds a port"},
      {"ram.ports", optional, choice(d.ram_ports, ram_port_names),
       "\"shared\": two ports that read or write"},
      {"ram.rows", optional, Count{d.ram_rows, 2, 4096}, "these two give the \"auto\" figures"},
      {"ram.row_bits", optional, Count{d.ram_row_bits, 128, 2048}, ""},
      {"rom.words", required, Count{d.rom_words, 2, 1 << 20}, ""},
      {"buffer.bytes", optional, Count{d.buffer_bytes, 16, 1 << 16, Count::power_of_two},
       "for keys and hashing"},
      {"hash.algorithm", optional, choice(d.hash, hash_names), "\"none\" leaves out Keccak"},
      {"control.call_depth", optional, Count{d.call_depth, 1, 64}, ""},
      {"control.branches", optional, Switch{d.branches}, "public data may steer the program"},
      {"control.reconfigurable", optional, Switch{d.reconfigurable},
       "one image and one timing for all primes in [digits]"},
      {"host.cpu", optional, choice(d.host_cpu, cpu_names), "the processor that runs the protocol"},
      {"host.link", optional, choice(d.host_link, link_names), "how it reaches the accelerator"},
      {"host.clock_mhz", optional, Real{d.host_clock_mhz, least_mhz, most_mhz, Real::may_be_zero},
       "0 for clock_mhz"},
      {"host.load_latency", optional, Count{d.core.load_latency, 1, slowest}, "of the RISC-V core"},
      {"host.multiply_latency", optional, Count{d.core.multiply_latency, 1, slowest}, ""},
      {"host.jump_penalty", optional, Count{d.core.jump_penalty, 0, slowest}, ""},
      {"host.branch_penalty", optional, Count{d.core.branch_penalty, 0, slowest}, ""},
      {"host.flush_penalty", optional, Count{d.core.flush_penalty, 0, slowest}, ""},
      {"host.divide_penalty", optional, Count{d.core.divide_penalty, 0, slowest}, ""},
      {"host.decode_cycles", optional, Count{d.rocc_decode_cycles, 0, slowest},
       "cycles to decode a RoCC request"},
      {"host.memory_latency", optional, Count{d.rocc_memory_latency, 0, slowest},
       "cycles of a RoCC read from memory"},
      {"host.access_cycles", optional, Count{d.multiplier_access_cycles, 1, slowest},
       "cycles to reach a lone multiplier"},
  };
}

std::string value_text(const DesignKey& key) {
  if (const auto* choice = std::get_if<Choice>(&key.field))
    return std::string(choice->names[choice->value]);
  const auto* count = std::get_if<Count>(&key.field);
  if (count != nullptr && count->kind == Count::may_be_automatic && count->value == automatic)
    return "auto";
  return std::visit([](const auto& field) { return fmt::format("{}", field.value); }, key.field);
}

std::string key_text(const Design& design, std::string_view key) {
  Design copy = design;
  return value_text(find_key(copy, std::string(key)));
}

bool applies_to(const Design& design, std::string_view key) {
  if (design.system().runs_microcode || key.find('.') == std::string_view::npos ||
      key == "host.cpu" || key.starts_with("published.")) {
    return true;
  }
  return design.system().has_accelerator &&
         (key.starts_with("host.") || key.starts_with("resources.") || key == "mul.algorithm" ||
          key == "mul.latency");
}

std::string inapplicable(const Design& design, std::string_view key) {
  return fmt::format("the design key '{}' has no meaning, since {}", key,
                     !design.system().has_accelerator
                         ? "host.cpu = cortex-m4 has no accelerator"
                         : "host.link = multiplier has one multiplier and nothing else");
}

void set_key(Design& design, const std::string& name, const std::string& text) {
  const DesignKey key = find_key(design, name);
  const std::string value = name.starts_with("const.") ? decimal_constant(name, text) : text;
  std::visit([&](const auto& field) { assign(name, field, value); }, key.field);
  if (name == "prime") parse_prime(text);
}

void override_design(Design& design, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("--set takes KEY=VALUE, not '{}'", assignment));
  }
  const std::string name(trim(assignment.substr(0, equals)));
  const System before = design.system();
  set_key(design, name, std::string(trim(assignment.substr(equals + 1))));
  if (!applies_to(design, name)) throw InputError(inapplicable(design, name));
  if (before.kind == SystemKind::lone_multiplier &&
      design.system().kind != SystemKind::lone_multiplier) {
    throw InputError(fmt::format(
        "the design {} describes only a multiplier, so host.link must stay", design.name));
  }
  if (!before.has_accelerator && design.system().has_accelerator) {
    throw InputError(
        fmt::format("the design {} describes no accelerator, so host.cpu must stay", design.name));
  }
  if (before.has_accelerator && !design.system().has_accelerator) {
    throw InputError(
        fmt::format("the design {} describes an accelerator, which a Cortex-M4 cannot drive; use "
                    "--design cortex-m4",
                    design.name));
  }
}

}  // namespace isovp
