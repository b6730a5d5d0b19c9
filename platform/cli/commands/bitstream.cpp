#include <cmath>

#include <fmt/format.h>

#include "models/rtl/sources.hpp"
#include "models/support/files.hpp"
#include "platform/cli/options/shell_words.hpp"
#include "platform/cli/reports/progress.hpp"
#include "platform/fpga/ecp5_synthesis.hpp"
#include "platform/fpga/exported_design.hpp"
#include "platform/fpga/routing.hpp"

namespace isovp::cli {
namespace {

void add_routed_resources(Report& report, const Resources& used, const Resources& capacity) {
  Table rows = {{"", "used", "of"}};
  const auto add = [&](const char* key, const char* title, double amount, double there) {
    report.json[key] = static_cast<unsigned>(amount);
    rows.push_back({title, figure_text(amount), figure_text(there)});
  };
  add("lut", "LUTs", used.lut, capacity.lut);
  add("ff", "flip-flops", used.ff, capacity.ff);
  add("dsp", "multipliers", used.dsp, capacity.dsp);
  add("bram", "block RAMs", used.bram, capacity.bram);
  report.text += table_text(rows) + "\n";
}

void add_critical_path(Report& report, const RoutedDesign& design) {
  Table rows = {{"critical path", "logic, ns", "wires, ns"}};
  for (const auto& [module, logic_ns, wire_ns] : design.critical_path) {
    report.json["path"].push_back(
        {{"module", module}, {"logic_ns", logic_ns}, {"wire_ns", wire_ns}});
    rows.push_back({module, fmt::format("{:.2f}", logic_ns), fmt::format("{:.2f}", wire_ns)});
  }
  report.text += table_text(rows) + fmt::format("\nIt routes at {:.1f} MHz.\n", design.fmax_mhz);
}

class Bitstream final : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("folder", "DIR", directory_, "Where the files go", Arguments::Need::required);
    arguments.text("--board", "NAME", board_, "ulx3s-85f, or the folder of a board with an ECP5");
    arguments.text("--netlist", "FILE", netlist_, "Writes the mapped design as Verilog");
  }

  Report run(const SharedOptions& options) override {
    const BoardDescription board = load_board(board_);
    if (board.family != FpgaFamily::ecp5) {
      throw InputError(
          fmt::format("the {} needs Vivado; `isovp export DIR --board {}` writes its files",
                      board.title, board_));
    }
    const Machine machine = load_machine(options.machine);
    // Before the tools are looked for, since installing them would not help.
    require_rtl_for(machine, options.rtl_directory());
    const ClockSetting clock = board_clock(board, machine.design, options.baud());
    const Router router;
    if (!netlist_.empty()) check_output_path(netlist_);
    make_folder(directory_);

    const Ecp5Netlist netlist = synthesize_for_ecp5(machine, options.rtl_directory(), board, clock);
    if (!netlist_.empty()) write_file(netlist_, read_file(netlist.verilog));
    const Routing routing = router.route(netlist.json, board, progress_bar("routing"));
    const std::string stem = std::filesystem::path(directory_) / board.top;
    write_file(stem + ".log", read_file(routing.log));

    Report report;
    report.json = {{"design", machine.design.name},
                   {"prime", machine.prime.name},
                   {"board", board_},
                   {"tool", router.version()},
                   {"file", nullptr},
                   {"clock_mhz", clock.mhz},
                   {"fmax_mhz", routing.design.fmax_mhz},
                   {"baud", options.baud()}};
    report.text = fmt::format("{} with {} on the {}, at {:.4g} MHz\n\n", machine.design.name,
                              machine.prime.name, board.title, clock.mhz);
    add_routed_resources(report, routing.design.used, board.capacity);
    add_critical_path(report, routing.design);
    if (routing.design.fmax_mhz < clock.mhz) {
      report.failure = missed_clock(board, clock.mhz, routing.design.fmax_mhz);
      return report;
    }

    write_file(stem + ".toml", built_design_text(machine));
    write_file(stem + ".bit", read_file(routing.bitstream));
    report.json["file"] = stem + ".bit";
    report.text += fmt::format("\nTo load it, which has not been tried on a board:\n  {} {}\n",
                               board.loader, shell_word(stem + ".bit"));
    return report;
  }

  static std::string missed_clock(const BoardDescription& board, double mhz, double fmax_mhz) {
    const std::string missed = fmt::format(
        "the design routes at {:.1f} MHz and misses its clock of {:.4g} MHz, so no bitstream is "
        "written",
        fmax_mhz, mhz);
    try {
      // Rounded up, the figure still chooses the same setting.
      const double slower = std::ceil(100 * clock_setting(board, fmax_mhz).mhz) / 100;
      return fmt::format("{}; try --set clock_mhz={}", missed, slower);
    } catch (const InputError&) {
      return missed + "; the board has no clock that is slow enough";
    }
  }

  std::string directory_;
  std::string board_ = "ulx3s-85f";
  std::string netlist_;
};

}  // namespace

std::unique_ptr<Command> make_bitstream() { return std::make_unique<Bitstream>(); }

}  // namespace isovp::cli
