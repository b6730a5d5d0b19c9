#include "platform/regress/host_script.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "models/isa/elaborate.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

constexpr std::string_view mark = "# host:";
constexpr std::string_view seed_name = "seed";
constexpr std::string_view low_half_name = "write_low_half";
constexpr std::uint64_t most_waited_cycles = 100'000'000;

struct Syntax {
  std::string_view name;
  bool has_address = false;
  bool has_value = false;
  bool has_strobes = false;
  unsigned wide_numbers = 0;
};

/// In the order of BusStep::Kind.
constexpr std::array<Syntax, 14> syntaxes = {{{"load"},
                                              {"start"},
                                              {"finish"},
                                              {"reset"},
                                              {"wait", false, true},
                                              {"read", true, false},
                                              {"write", true, true},
                                              {"write_some", true, true, true},
                                              {"back_pressure"},
                                              {"overlap"},
                                              {"memory", true, true},
                                              {"rocc", false, true, false, 2},
                                              {"read64", true},
                                              {"write64", true, false, false, 1}}};

/// Adds one line's step to the script, or sets its seed.
void parse_line(std::string_view text, HostScript& script) {
  const std::vector<std::string_view> words = split_words(text);
  std::size_t used = 0;
  const auto next = [&] { return used < words.size() ? words[used++] : ""; };
  const auto number_of = [&](unsigned bits) {
    const std::optional<mpz_class> value = parse_integer(next());
    if (!value || (*value >> bits) != 0)
      throw InputError(fmt::format("expected a number of at most {} bits", bits));
    return value->get_ui();
  };
  const auto number = [&] { return static_cast<std::uint32_t>(number_of(32)); };

  const std::string_view name = next();
  const auto* syntax = std::ranges::find(syntaxes, name, &Syntax::name);
  if (name == seed_name) {
    script.seed = number();
  } else if (name == low_half_name) {
    script.steps.push_back({BusStep::Kind::write_some, number(), number(), 0b0011});
  } else if (syntax != syntaxes.end()) {
    script.steps.push_back({static_cast<BusStep::Kind>(syntax - syntaxes.begin()),
                            syntax->has_address ? number() : 0, syntax->has_value ? number() : 0,
                            syntax->has_strobes ? number() : BusStep::all_strobes});
    for (unsigned i = 0; i < syntax->wide_numbers; ++i)
      script.steps.back().wide.at(i) = number_of(64);
    if (script.steps.back().strobes > BusStep::all_strobes)
      throw InputError("the strobes are a bit for each of four bytes, from 0x0 to 0xf");
  } else {
    std::vector<std::string> names = {std::string(seed_name), std::string(low_half_name)};
    for (const Syntax& each : syntaxes) names.emplace_back(each.name);
    throw InputError(fmt::format("unknown host step '{}'{}", name, suggestion(name, names)));
  }
  if (used < words.size()) throw InputError(fmt::format("unexpected '{}'", words[used]));
}

}  // namespace

Machine machine_under(const HostScript& script, const Machine& machine) {
  return script.prime.empty() ? machine : elaborate(machine.design, parse_prime(script.prime));
}

std::string script_text(const HostScript& script) {
  std::string text = fmt::format("{} {} {}\n", mark, seed_name, script.seed);
  for (const BusStep& step : script.steps) {
    const Syntax& syntax = syntaxes.at(static_cast<unsigned>(step.kind));
    text += fmt::format("{} {}", mark, syntax.name);
    if (syntax.has_address) text += fmt::format(" {:#x}", step.address);
    if (syntax.has_value) {
      text +=
          syntax.has_address ? fmt::format(" {:#x}", step.value) : fmt::format(" {}", step.value);
    }
    if (syntax.has_strobes) text += fmt::format(" {:#x}", step.strobes);
    for (unsigned i = 0; i < syntax.wide_numbers; ++i)
      text += fmt::format(" {:#x}", step.wide.at(i));
    text += '\n';
  }
  return text;
}

HostScript parse_script(const Source& source) {
  HostScript script{.steps = {}};
  std::uint64_t waited = 0;
  for (unsigned number = 1; number <= source.line_count(); ++number) {
    const std::string_view line = source.line(number);
    if (!trim(line).starts_with(mark)) continue;
    const std::size_t end = line.find(mark) + mark.size();
    try {
      const std::size_t before = script.steps.size();
      parse_line(line.substr(end), script);
      if (script.steps.size() > before && script.steps.back().kind == BusStep::Kind::wait)
        waited += script.steps.back().value;
      if (waited > most_waited_cycles)
        throw InputError(fmt::format("the host may wait {} cycles in all", most_waited_cycles));
    } catch (const InputError& error) {
      throw InputError(source.diagnostic(number, static_cast<unsigned>(end + 2), error.what()));
    }
  }
  if (script.steps.empty()) script.steps = HostScript{}.steps;
  return script;
}

}  // namespace isovp
