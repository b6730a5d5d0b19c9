#include "tests/platform/fpga/virtual_board.hpp"

#include <cstdlib>
#include <filesystem>
#include <regex>

#include <fcntl.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#include "models/rtl/sources.hpp"
#include "models/support/build_cache.hpp"
#include "models/support/files.hpp"
#include "models/support/process.hpp"
#include "models/support/text.hpp"
#include "tests/support/catch.hpp"

namespace isovp::test {
namespace {

namespace fs = std::filesystem;

/// All that one Verilated board is made of.
struct BoardSources {
  std::string top;
  unsigned clocks_per_bit = 0;
  std::vector<RtlFile> files{};

  void add_own(const std::string& name) {
    files.push_back({name, read_file(source_path("tests/platform/fpga/" + name))});
  }
};

std::string output_of(const std::string& tool, const Words& arguments, const fs::path& directory) {
  const ProcessResult result = run_process(find_program(tool, tool), arguments, directory);
  if (result.status != 0) FAIL(result.output);
  return result.output;
}

void compile_board(const BoardSources& board, const fs::path& work) {
  write_rtl_files(board.files, work);
  Words sources;
  for (const RtlFile& file : board.files) {
    if (file.is_source()) sources.push_back(file.name);
  }
  output_of("verilator_bin",
            Words{"--cc", "--top-module", board.top, "--prefix", "Vboard", "--Mdir", ".", "-O3",
                  "--x-initial", "unique", "-Wno-fatal", "-Wno-lint", "-DNO_INCLUDES"} +
                sources,
            work);
  std::string fast = "#include \"verilated_board.cc\"\n";
  std::string slow = "#include <verilated.cpp>\n#include <verilated_threads.cpp>\n";
  for (const fs::path& path : fs::directory_iterator(work)) {
    if (path.extension() != ".cpp") continue;
    const std::string name = path.filename();
    const bool is_slow = name.ends_with("__Slow.cpp") || name.ends_with("__Syms.cpp");
    (is_slow ? slow : fast) += "#include \"" + name + "\"\n";
  }
  write_file(work / "fast.cc", fast);
  write_file(work / "slow.cc", slow);
  const std::string root(trim(output_of("verilator_bin", {"--getenv", "VERILATOR_ROOT"}, work)));
  const Words flags = {
      "-std=c++17",
      "-w",
      "-I.",
      "-I" + root + "/include",
      "-I" + root + "/include/vltstd",
      "-DCLOCKS_PER_BIT=" + std::to_string(board.clocks_per_bit),
      board.top == "isovp_ulx3s" ? "-DCLOCK_PIN=clk_25mhz_i" : "-DCLOCK_PIN=clk_200mhz_pi"};
  output_of("c++", flags + Words{"-O1", "-c", "fast.cc"}, work);
  output_of("c++", flags + Words{"-O0", "slow.cc", "fast.o", "-pthread", "-o", "board"}, work);
}

fs::path verilated_board(BoardSources board) {
  board.add_own("verilated_board.cc");
  Words ingredients = {output_of("verilator_bin", {"--version"}, ".")};
  for (const auto& [name, text] : board.files) ingredients.insert(ingredients.end(), {name, text});
  return cached_build("board", ingredients,
                      [&](const fs::path& work) { compile_board(board, work); });
}

BoardSources sources_of_export(const std::string& exported) {
  const Words names = listed_sources(exported, "rtl") + listed_sources(exported, "board");
  // The least that the receiver allows. The export's own would spend the test on the serial line.
  BoardSources board{.top = fs::path(names.back()).stem(), .clocks_per_bit = 4};
  for (const fs::path name : names) {
    std::string text = read_file(exported / name);
    if (name.stem() == "isovp_board_pkg")
      text = std::regex_replace(text, std::regex(R"(ClocksPerBit = \d+)"), "ClocksPerBit = 4");
    // Flat, since the product is called as the export's folder is.
    board.files.push_back({name.filename(), text});
  }
  board.add_own(board.top == "isovp_ulx3s" ? "ecp5_pll.sv" : "xilinx_primitives.sv");
  return board;
}

}  // namespace

SerialLine::SerialLine() : far_end_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
  REQUIRE(unlockpt(far_end()) == 0);
  port_ = ptsname(far_end());
  near_end_ = Descriptor(port_, O_RDWR | O_NOCTTY);
  termios settings{};
  REQUIRE(tcgetattr(near_end_.number(), &settings) == 0);
  // The rest is left for isovp to set. An echo would talk to the device before that.
  settings.c_lflag &= ~ECHO;
  REQUIRE(tcsetattr(near_end_.number(), TCSANOW, &settings) == 0);
}

void SerialLine::connect(Words words) {
  device_.emplace(std::move(words), Streams{.in = far_end(), .out = far_end()});
  // The line then breaks when the device ends, as that of an unplugged board does.
  far_end_ = Descriptor();
}

void SerialLine::send(std::string_view bytes) const {
  REQUIRE(write(near_end_.number(), bytes.data(), bytes.size()) == std::ssize(bytes));
}

void SerialLine::lock() const { REQUIRE(flock(near_end_.number(), LOCK_EX) == 0); }

VirtualBoard::VirtualBoard(const Words& mishap, const Words& machine, const Words& export_options)
    : program(machine) {
  const std::string exported = program.exported(export_options);
  connect(Words{verilated_board(sources_of_export(exported)), exported} + mishap);
}

NetlistBoard::NetlistBoard(const std::string& netlist, unsigned clocks_per_bit) {
  BoardSources board{"isovp_ulx3s", clocks_per_bit};
  // Verilator keeps the first of two modules of one name, and Yosys's DP16KD is empty.
  board.add_own("ecp5_blocks.sv");
  board.add_own("ecp5_pll.sv");
  const fs::path yosys =
      fs::canonical(find_program("yosys", "yosys")).parent_path() / "../share/yosys";
  // Yosys 0.23 has every model in one file, and later ones include some.
  for (const fs::path& path : fs::directory_iterator(yosys / "ecp5")) {
    if (path.extension() == ".vh" || path.filename() == "cells_sim.v")
      board.files.push_back({path.filename(), read_file(path)});
  }
  std::string mapped;
  const std::string text = read_file(netlist);
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).starts_with(".INITVAL_")) mapped.append(line).push_back('\n');
  }
  board.files.push_back({"netlist.v", mapped});
  connect({verilated_board(board), "."});
}

Words listed_sources(const std::string& directory, const std::string& part) {
  const std::string list = read_file(fs::path(directory) / (part + ".f"));
  const std::vector<std::string_view> names = split(trim(list), '\n');
  return {names.begin(), names.end()};
}

}  // namespace isovp::test
