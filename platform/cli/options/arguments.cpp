#include "platform/cli/options/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp::cli {
namespace {

constexpr const char* description =
    "A cycle-accurate virtual prototype of isogeny-cryptography accelerators";

constexpr const char* footer =
    R"(Without a command, isovp runs kem. `isovp COMMAND --help` lists a command's options.
`isovp --manual` prints the manual page, and `isovp --completion` a script for bash.

Examples:
  isovp kem --prime p434 --level tlm      SIKE on the fast model
  isovp kem --set mul.latency=24          what would a slower multiplier cost?
  isovp run mine.uc --in x=3,4            your own microcode
  isovp designs falu > mine.toml          a design to edit, for --design mine.toml

Exit status: 0 done, 1 a check failed, 2 bad input, 3 the simulated machine faulted)";

/// Puts the command first, so that options may stand before it, or alone.
void lead_with_command(std::vector<std::string>& words, const std::vector<std::string>& names,
                       const CLI::App& default_command) {
  const auto is_general = [](const std::string& word) {
    return word == "--help" || word == "-h" || word == "--version";
  };
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (!words.empty() && !words.front().starts_with('-')) {
    if (std::ranges::count(names, words.front()) != 0) return;
    throw InputError(
        fmt::format("unknown command '{}'{}", words.front(), suggestion(words.front(), names)));
  }
  bool is_value = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!is_value && std::ranges::count(names, *word) != 0) {
      std::rotate(words.begin(), word, word + 1);
      return;
    }
    const CLI::Option* option = default_command.get_option_no_throw(*word);
    is_value = !is_value && option != nullptr && option->get_items_expected_max() > 0;
  }
  if (std::ranges::none_of(words, is_general)) words.insert(words.begin(), names.front());
}

/// CLI11's complaints about the number of values, in plain words.
std::string plain_message(const std::string& message) {
  const std::string option = message.substr(0, message.find_first_of(": "));
  if (message.find("At Most") != std::string::npos) return option + " is given more than once";
  if (message.ends_with(" missing")) return option + " needs a value";
  if (message.ends_with("flag override")) return "--" + option + " takes no value";
  if (message.ends_with(" is required") && !option.starts_with('-')) {
    return fmt::format("the {} is missing from the command line", option);
  }
  return message;
}

void refuse_extras(const CLI::App& command) {
  if (command.remaining().empty()) return;
  const std::string extra = command.remaining().front();
  std::vector<std::string> names;
  if (!extra.starts_with('-')) {
    for (const CLI::App* other : command.get_parent()->get_subcommands({}))
      names.push_back(other->get_name());
    throw InputError(fmt::format("{} does not expect '{}'{}", command.get_name(), extra,
                                 did_you_mean(extra, names)));
  }
  names = {"--version", "--manual", "--completion"};
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const std::string name = extra.substr(0, extra.find('='));
  throw InputError(
      fmt::format("{} has no option '{}'{}", command.get_name(), name, did_you_mean(name, names)));
}

std::vector<OptionHelp> options_of(const CLI::App& command) {
  std::vector<OptionHelp> options;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    OptionHelp& help = options.emplace_back();
    for (const std::string& name : option->get_snames()) help.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) help.names.push_back("--" + name);
    if (option->get_items_expected_max() > 0) help.type = option->get_type_name();
    help.help = option->get_description();
    help.is_positional = option->get_positional();
  }
  return options;
}

}  // namespace

void Arguments::text(const std::string& name, const std::string& type, std::string& value,
                     const std::string& help, Need need) {
  // An empty value must not pass for a missing one, as from an unset shell variable.
  const auto store = [&value, name](const std::string& given) {
    if (given.empty()) throw InputError(name + " is empty");
    value = given;
  };
  app_.add_option_function<std::string>(name, store, help)
      ->type_name(type)
      ->required(need == Need::required)
      ->group(group_);
}

void Arguments::texts(const std::string& name, const std::string& type,
                      std::vector<std::string>& values, const std::string& help) {
  const auto store = [&values](const CLI::results_t& given) {
    values = given;
    return true;
  };
  CLI::Option* option =
      app_.add_option(name, store, help)->type_name(type)->take_all()->group(group_);
  // An option is repeated for each value, and a positional argument takes all that are left.
  if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
}

void Arguments::number(const std::string& name, std::uint64_t& value, const std::string& help,
                       std::uint64_t least, std::uint64_t most) {
  const auto store = [&value, name, least, most](const std::string& given) {
    const std::optional<mpz_class> number = parse_integer(given);
    if (!number || *number < least || *number > most) {
      throw InputError(fmt::format("{} takes a whole number from {}{}, not '{}'", name, least,
                                   most == UINT64_MAX ? " up" : fmt::format(" to {}", most),
                                   given));
    }
    value = number->get_ui();
  };
  app_.add_option_function<std::string>(name, store, help)->type_name("N")->group(group_);
}

void Arguments::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help)->disable_flag_override()->group(group_);
}

ProgramHelp describe_commands(const std::vector<CommandSyntax>& commands) {
  ProgramHelp program{"isovp " ISOVP_VERSION, description, footer, {}, {}};
  for (const CommandSyntax& syntax : commands) {
    CLI::App own_options;
    CLI::App shared_options;
    Arguments own(own_options, "Options");
    Arguments shared(shared_options, "Options");
    syntax.declare(own, shared);
    if (program.shared.empty()) program.shared = options_of(shared_options);
    std::vector<OptionHelp> options = options_of(own_options);
    // A shared option with another default is the command's own, too.
    for (const OptionHelp& option : options_of(shared_options)) {
      if (std::ranges::count(program.shared, option.help, &OptionHelp::help) == 0)
        options.push_back(option);
    }
    program.commands.push_back({syntax.name, syntax.summary, options});
  }
  return program;
}

std::optional<std::size_t> parse_command_line(std::vector<std::string> words,
                                              const std::vector<CommandSyntax>& commands) {
  CLI::App app(description, "isovp");
  app.set_version_flag("--version", "isovp " ISOVP_VERSION);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const CommandSyntax& syntax : commands) {
    CLI::App& command =
        *app.add_subcommand(syntax.name, syntax.summary)->allow_extras()->group("Commands");
    names.push_back(syntax.name);
    // Declaring all options would take longer than a short run.
    if (names.size() > 1 && std::ranges::count(words, syntax.name) == 0) continue;
    Arguments own(command, "Options");
    Arguments shared(command, "Shared options");
    syntax.declare(own, shared);
  }
  app.footer(footer);

  lead_with_command(words, names, *app.get_subcommand(names.front()));
  const auto chosen =
      static_cast<std::size_t>(std::ranges::find(names, words.front()) - names.begin());
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    // A mistyped option also leaves a required one missing, and is the better thing to name.
    if (chosen < names.size()) refuse_extras(*app.get_subcommand(names[chosen]));
    throw InputError(plain_message(error.what()));
  }
  refuse_extras(*app.get_subcommand(names.at(chosen)));
  return chosen;
}

}  // namespace isovp::cli
