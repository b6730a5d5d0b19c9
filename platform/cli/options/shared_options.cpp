#include "platform/cli/options/shared_options.hpp"

#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/shell_words.hpp"

namespace isovp::cli {
namespace {

std::uint16_t parse_tcp_port(const std::string& text) {
  const std::optional<mpz_class> port = parse_integer(text);
  if (!port || !port->fits_ushort_p()) {
    throw InputError(fmt::format("--gdb takes a port from 0 to 65535, not '{}'", text));
  }
  return static_cast<std::uint16_t>(port->get_ui());
}

}  // namespace

StoredImage SharedOptions::rom_for_host() const {
  const Design design = load_design(machine);
  if (!design.system().runs_microcode) {
    if (firmware() == design.firmware) return {load_system(machine), {}};
    throw InputError(fmt::format(
        "the design {} has no ROM for --firmware; the file is its whole program", design.name));
  }
  try {
    return load_firmware(firmware(), machine);
  } catch (const InputError&) {
    if (design.system().host_calls_routines || firmware() != design.firmware) throw;
    return {load_machine(machine), {}};
  }
}

bool SharedOptions::names_firmware_file() const {
  return std::filesystem::path(given_firmware()).has_extension();
}

void SharedOptions::refuse_firmware_file(std::string_view command) const {
  if (!names_firmware_file()) return;
  throw InputError(fmt::format(
      "--firmware FILE is for SIKE; give a copy of {0}.uc as `isovp {0} FILE`", command));
}

void SharedOptions::declare(Arguments& arguments, Level usual_level,
                            const std::string& usual_design) {
  arguments.text("--design", "NAME|FILE", machine.design,
                 fmt::format("A built-in design or a TOML file [{}]", usual_design));
  arguments.text("--prime", "NAME|EXPR", prime_,
                 "A name such as p751, sqisign1 or csidh512, or such as 2^127-1 [the design's]");
  arguments.texts("--set", "KEY=VALUE", machine.overrides,
                  "Overrides a design key, or const.NAME of the program; repeatable");
  arguments.text("--firmware", "NAME|FILE", firmware_,
                 "paper, tuned, or a SIKE of your own [the design's]");
  arguments.text("--level", "LEVEL", level_,
                 fmt::format("{} [{}]", fmt::join(level_names, ", "), name_of(usual_level)));
  arguments.text("--rtl", "DIR", simulation_.rtl.directory, "Your own copy of models/rtl");
  arguments.text("--power-up", "zeros|ones|SEED", power_up_,
                 "What the RTL's registers and memories first hold [1]");
  arguments.text("--compare", "digits|residues", compare_,
                 "What of the RTL's field values must be right [digits]");
  arguments.text("--port", "TTY", simulation_.board.port, "The serial port of --level board");
  arguments.number("--baud", simulation_.board.baud,
                   fmt::format("The board's bit rate [{}]", BoardOptions::default_baud));
  arguments.flag("--no-check", no_check_, "Does not check the operations against GMP");
  arguments.number("--inject", simulation_.inject,
                   "Flips a bit in the result of the Nth field operation");
  arguments.number("--max-cycles", simulation_.max_cycles, "Ends a run that takes longer");
  arguments.text("--gdb", "PORT", gdb_port_,
                 "Waits for GDB on loopback, on a design with a host; 0 takes a free port");
  arguments.texts("--trace", "FILE", traces_,
                  "Writes a .vcd or .fst waveform, a .json timeline or a .log; repeatable");
  arguments.text("--trace-window", "FROM:TO", trace_window_,
                 "Traces only these cycles, counted through all runs");
  arguments.flag("--json", json, "Prints one JSON object");
}

SimulationOptions SharedOptions::simulation(Level otherwise) const {
  const auto* level = std::ranges::find(
      level_names, level_.empty() ? std::string(name_of(otherwise)) : lower_case(level_));
  if (level == level_names.end()) {
    throw InputError(fmt::format("there is no level '{}'{}", level_,
                                 suggestion(level_, {level_names.begin(), level_names.end()})));
  }
  SimulationOptions options = simulation_;
  options.level = static_cast<Level>(level - level_names.begin());
  options.check = !no_check_;
  if (options.level == Level::board) {
    if (options.board.port.empty()) throw InputError("--level board needs --port");
    if (options.inject != 0)
      throw InputError("--inject cannot reach into a board; use --level rtl");
  } else if (!options.board.port.empty()) {
    throw InputError("--port needs --level board");
  }
  if (!power_up_.empty()) {
    if (!runs_rtl(options.level)) throw InputError("--power-up needs --level rtl or --level cosim");
    options.rtl.power_up = parse_power_up(power_up_);
  }
  if (!compare_.empty()) {
    options.rtl.compare = parse_comparison(compare_);
    if (!runs_rtl(options.level)) throw InputError("--compare needs --level rtl or --level cosim");
  }
  if (!gdb_port_.empty()) {
    options.host.gdb_port = parse_tcp_port(gdb_port_);
    if (const Design design = load_design(machine); !design.system().has_riscv_host) {
      throw InputError(fmt::format(
          "--gdb needs a RISC-V host, and {} has none; `isovp debug` steps through microcode",
          design.name));
    }
  }
  for (const std::string& path : traces_) options.trace.files.push_back(parse_trace_file(path));
  if (!trace_window_.empty()) {
    if (traces_.empty()) throw InputError("--trace-window needs --trace");
    options.trace.window = parse_trace_window(trace_window_);
  }
  options.evidence.command = shell_command(words_);
  return options;
}

std::string SharedOptions::command_for(std::vector<std::string> words) const {
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty() && std::ranges::count(words, name) == 0)
      words.insert(words.end(), {name, value});
  };
  add("--design", machine.design);
  add("--prime", prime_);
  for (const std::string& each : machine.overrides) words.insert(words.end(), {"--set", each});
  add("--firmware", firmware_);
  add("--level", level_);
  add("--rtl", simulation_.rtl.directory);
  add("--power-up", power_up_);
  add("--compare", compare_);
  if (simulation_.inject != 0) add("--inject", std::to_string(simulation_.inject));
  return shell_command(words);
}

}  // namespace isovp::cli
