#include "platform/mutate/mutant.hpp"

#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/build_cache.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "platform/regress/generator/random_choices.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

struct ModeWords {
  std::string_view in_yosys;
  std::string_view in_reports;
};

/// In the order of Mutant::Mode.
constexpr std::array<ModeWords, 5> mode_words = {{{"inv", "is inverted"},
                                                  {"const0", "is stuck at 0"},
                                                  {"const1", "is stuck at 1"},
                                                  {"cnot0", "is inverted while bit {} is 0"},
                                                  {"cnot1", "is inverted while bit {} is 1"}}};

constexpr std::string_view faulty_top = "isovp_faulty_accelerator";
constexpr unsigned most_failed_draws = 10'000;

/// Yosys cannot write a memory out again whose read ports have these.
bool is_off_limits(const NetlistPort& port) {
  return port.name.ends_with("CLK") || port.name == "RD_EN" || port.name == "RD_ARST" ||
         port.name == "RD_SRST";
}

/// Any bit of any port is as likely as any other. Nothing if that bit cannot have the fault.
std::optional<Mutant> draw_in_cell(const Netlist& netlist, std::size_t index,
                                   RandomChoices& random) {
  const std::vector<NetlistPort>& ports = netlist.cells[index].ports;
  std::size_t bits = 0;
  for (const NetlistPort& port : ports) bits += port.nets.size();
  Mutant mutant{.cell = index, .bit = random.below(bits)};
  for (; mutant.bit >= ports[mutant.port].nets.size(); ++mutant.port)
    mutant.bit -= static_cast<unsigned>(ports[mutant.port].nets.size());

  const std::vector<Net>& nets = ports[mutant.port].nets;
  if (is_off_limits(ports[mutant.port]) || nets[mutant.bit] == undefined_net) return std::nullopt;
  // A constant has only one way to be wrong.
  if (!is_wire(nets[mutant.bit])) return mutant;
  mutant.mode = static_cast<Mutant::Mode>(random.below(mode_words.size()));
  if (mutant.mode < Mutant::Mode::inverted_by_0) return mutant;
  mutant.other_bit = random.below(nets.size());
  const Net other = nets[mutant.other_bit];
  return is_wire(other) && other != nets[mutant.bit] ? std::optional(mutant) : std::nullopt;
}

std::string wrapper_text(const Netlist& netlist) {
  std::vector<std::string> ports;
  ports.reserve(netlist.ports.size());
  for (const NetlistPort& port : netlist.ports) {
    ports.push_back(fmt::format("{} wire [{}:0] {}", port.is_output ? "output" : "input",
                                port.nets.size() - 1, port.name));
  }
  // As a port, the number would make Verilator evaluate all logic behind it at every call.
  return fmt::format(
      "module {} (\n  {}\n);\n"
      "  reg [31:0] isovp_fault_number;\n"
      "  initial if (!$value$plusargs(\"fault=%d\", isovp_fault_number)) isovp_fault_number = 0;\n"
      "  {} u_faulty (.*);\n"
      "endmodule\n",
      rtl_top, fmt::join(ports, ",\n  "), faulty_top);
}

}  // namespace

std::string Mutant::description(const Netlist& netlist) const {
  const NetlistCell& site = netlist.cells[cell];
  const NetlistPort& pins = site.ports[port];
  return fmt::format(
      "bit {} of {} {} of `{}` {}", bit, pins.is_output ? "output" : "input", pins.name, site.type,
      fmt::format(fmt::runtime(mode_words.at(static_cast<unsigned>(mode)).in_reports), other_bit));
}

std::string Mutant::command(std::string_view module, std::string_view cell_name,
                            std::string_view port_name) const {
  return fmt::format("mutate -mode {} -module {} -cell {} -port {} -portbit {} -ctrlbit {}",
                     mode_words.at(static_cast<unsigned>(mode)).in_yosys, module, cell_name,
                     port_name, bit, other_bit);
}

std::vector<Mutant> draw_mutants(const Netlist& netlist, std::size_t count, std::uint64_t seed) {
  using Cells = std::vector<std::size_t>;
  std::map<std::string, std::map<unsigned, Cells>> by_place;
  for (std::size_t index = 0; index < netlist.cells.size(); ++index) {
    const NetlistCell& cell = netlist.cells[index];
    if (cell.line != 0) by_place[cell.file][cell.line].push_back(index);
  }
  std::vector<std::vector<const Cells*>> files;
  std::vector<const Cells*> lines;
  Cells cells;
  for (const auto& [file, by_line] : by_place) {
    files.emplace_back();
    for (const auto& [line, of_line] : by_line) {
      files.back().push_back(lines.emplace_back(&of_line));
      cells.insert(cells.end(), of_line.begin(), of_line.end());
    }
  }

  RandomChoices random(seed, 0);
  std::vector<Mutant> mutants;
  std::set<Mutant> drawn;
  for (unsigned failures = 0; mutants.size() < count;) {
    if (cells.empty() || failures == most_failed_draws)
      throw InputError(fmt::format("the RTL has room for only about {} faults", mutants.size()));
    const Cells& among = mutants.size() % 3 == 0   ? *random.pick(random.pick(files))
                         : mutants.size() % 3 == 1 ? *random.pick(lines)
                                                   : cells;
    const std::optional<Mutant> mutant = draw_in_cell(netlist, random.pick(among), random);
    const bool is_new = mutant && drawn.insert(*mutant).second;
    if (is_new) mutants.push_back(*mutant);
    failures = is_new ? 0 : failures + 1;
  }
  return mutants;
}

fs::path rtl_with_mutants(const Yosys& yosys, const Netlist& netlist,
                          std::span<const Mutant> mutants) {
  std::string script = "read_rtlil flat.il\n";
  for (std::size_t index = 0; index < mutants.size(); ++index) {
    const Mutant& mutant = mutants[index];
    const NetlistCell& cell = netlist.cells[mutant.cell];
    script +=
        fmt::format("{} -ctrl isovp_fault_number 32 {}\n",
                    mutant.command(rtl_top, cell.name, cell.ports[mutant.port].name), index + 1);
  }
  // Verilator would catch some faults by an assertion on a `parallel_case` that the RTL lacks.
  script += "pmuxtree\n";
  script +=
      fmt::format("rename {} {}\nwrite_verilog -noattr faulty/netlist.v\n", rtl_top, faulty_top);

  const std::string wrapper = wrapper_text(netlist);
  // The netlist's folder is named after all that it depends on.
  const std::string origin = netlist.rtlil.parent_path().filename();
  return cached_build("faulty", {origin, script, wrapper}, [&](const fs::path& work) {
    fs::create_directory(work / "faulty");
    fs::create_symlink(netlist.rtlil, work / "flat.il");
    yosys.run(script, {}, work, "a fault");
    require_whole_file(work / "faulty/netlist.v", "endmodule\n");
    write_file(work / "faulty/top.sv", wrapper);
  });
}

}  // namespace isovp
