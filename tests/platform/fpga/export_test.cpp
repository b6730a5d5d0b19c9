#include <filesystem>
#include <regex>
#include <set>

#include "models/support/files.hpp"
#include "models/support/process.hpp"
#include "models/support/text.hpp"
#include "tests/platform/fpga/virtual_board.hpp"
#include "tests/support/catch.hpp"

namespace isovp::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

ProcessResult run_in(const fs::path& directory, const std::string& tool, const Words& arguments) {
  return run_process(find_program(tool, tool), arguments, directory);
}

std::string require_success(const ProcessResult& result) {
  CAPTURE(result.output);
  REQUIRE(result.status == 0);
  return result.output;
}

void require_failure(const ProcessResult& result, const std::string& message) {
  CHECK_THAT(result.output, Contains(message) && !Contains("PASS"));
  CHECK(result.status != 0);
}

/// Changes the first digit that counts in the first step of a script that is marked `meaning`.
std::string spoilt(std::string script, const std::string& meaning) {
  const std::size_t line = script.rfind('\n', script.find(": " + meaning + "\n")) + 1;
  constexpr std::size_t field = 9;  // Eight digits and their separator.
  char& digit = script.at(script.find('f', line + 2 + 2 * field) - field);
  digit = digit == '0' ? '1' : '0';
  return script;
}

std::set<std::string> matches(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

TEST_CASE("the exported testbench passes under Icarus Verilog, and fails when it should") {
  const ShortProgram program;
  const fs::path folder = program.exported();
  require_success(
      run_in(folder, "iverilog",
             {"-g2012", "-s", "isovp_tb", "-o", "tb.vvp", "-f", "rtl.f", "-f", "testbench.f"}));
  const auto simulate = [&] { return run_in(folder, "vvp", {"tb.vvp"}); };
  CHECK_THAT(require_success(simulate()), Contains("PASS: 54 reads"));

  const std::string script = read_file(folder / "script.hex");
  for (const std::string meaning : {"expect c", "expect digest", "expect CYCLES"}) {
    CAPTURE(meaning);
    write_file(folder / "script.hex", spoilt(script, meaning));
    require_failure(simulate(), ", expected ");
  }
  write_file(folder / "script.hex", script.substr(0, script.find("\n3_")));
  require_failure(simulate(), "script.hex has no step");

  write_file(folder / "script.hex", script);
  fs::remove(folder / "rom.hex");
  require_failure(simulate(), "FAIL");
}

TEST_CASE("the ROM's tiles start with the same program, and none has a million bits") {
  const ShortProgram program({"--design", "falu-dual", "--prime", "2^51*3^32-1", "--set",
                              GENERATE("rom.words=1500", "rom.words=40000")});
  const fs::path folder = program.exported();
  fs::remove(folder / "rom.hex");
  require_success(run_in(folder, "iverilog",
                         {"-g2012", "-DISOVP_ROM_TILES", "-s", "isovp_tb", "-o", "tb.vvp", "-f",
                          "rtl.f", "-f", "testbench.f"}));
  CHECK_THAT(require_success(run_in(folder, "vvp", {"tb.vvp"})), Contains("PASS"));
  const std::string tile = read_file(folder / "rom_000.hex");
  CHECK(4 * (tile.size() - std::ranges::count(tile, '\n')) < 1'000'000);
}

TEST_CASE("the testbenches of the mont and FFM designs pass under Icarus Verilog") {
  const std::string design = GENERATE("mont", "mont-small", "effm", "ffm1", "ffm2");
  Words options = {"--design", design, "--prime", "2^127-1"};
  if (design.starts_with("mont")) options.insert(options.end(), {"--set", "mul.tile_budget=30"});
  const ShortProgram program(options);
  const fs::path folder = program.exported();
  require_success(
      run_in(folder, "iverilog",
             {"-g2012", "-s", "isovp_tb", "-o", "tb.vvp", "-f", "rtl.f", "-f", "testbench.f"}));
  CHECK_THAT(require_success(run_in(folder, "vvp", {"tb.vvp"})), Contains("PASS"));
}

TEST_CASE("the testbenches of cgrha, qmm2 and the lone multiplier pass under Icarus Verilog") {
  const std::string design = GENERATE("cgrha", "qmm2", "ffm2-soc");
  CAPTURE(design);
  const Words machine = {"--design", design, "--prime", "p434"};
  const ShortProgram program(machine);
  const bool is_alone = design == "ffm2-soc";
  if (is_alone) isovp_json(Words{"export", program.folder.path("alone")} + machine);
  const fs::path folder = is_alone ? program.folder.path("alone") : program.exported();
  require_success(
      run_in(folder, "iverilog",
             {"-g2012", "-s", "isovp_tb", "-o", "tb.vvp", "-f", "rtl.f", "-f", "testbench.f"}));
  CHECK_THAT(require_success(run_in(folder, "vvp", {"tb.vvp"})), Contains("PASS"));
}

TEST_CASE("the exported SIKE testbench passes under Verilator", "[extended]") {
  const std::string design = GENERATE("falu", "cgrha", "qmm2");
  CAPTURE(design);
  const Scratch folder;
  isovp_json({"export", folder.path(), "--design", design, "--prime", "p434"});
  // Verilator's makefiles refuse a folder with a space in its name.
  std::string objects = fs::temp_directory_path() / "isovp-objects-XXXXXX";
  REQUIRE(mkdtemp(objects.data()) != nullptr);
  const ProcessResult build = run_in(folder.path(), "verilator",
                                     {"--binary", "--top-module", "isovp_tb", "-f", "rtl.f", "-f",
                                      "testbench.f", "--Mdir", objects});
  const ProcessResult run =
      build.status == 0 ? run_process(objects + "/Visovp_tb", {}, folder.path()) : build;
  fs::remove_all(objects);
  CHECK_THAT(require_success(run), Contains("PASS"));
}

TEST_CASE("an export holds SIKE unless it is given a program") {
  const Scratch folder;
  const nlohmann::json report = isovp_json({"export", folder.path(), "--prime", "p434"});
  const nlohmann::json kem = isovp_json({"kem", "--prime", "p434", "--level", "tlm"});
  CHECK(report["cycles"]["total"] == kem["cycles"]["total"]);
  CHECK(report["rom_words"] == kem["rom_words"]);
  CHECK(matches(read_file(folder.path("script.hex")), ": start (\\w+)") ==
        std::set<std::string>{"keygen", "encaps", "decaps"});

  const std::string hex = read_file(folder.path("rom.hex"));
  CHECK(std::ranges::count(hex, '\n') == 32768);
  std::string coe = read_file(folder.path("rom.coe"));
  CHECK_THAT(coe, Contains("memory_initialization_radix=16;") && Catch::EndsWith(";\n"));
  coe.erase(0, coe.find("vector=\n") + 8);
  std::erase_if(coe, [](char letter) { return letter == ',' || letter == ';'; });
  CHECK((coe == hex));
}

TEST_CASE("the board and the testbench pass Verilator's lint") {
  const ShortProgram program;
  const fs::path folder = program.exported();
  fs::copy(source_path("tests/platform/fpga/xilinx_primitives.sv"), folder);
  const Words lint = {"--lint-only", "-Wall", "-f", "rtl.f", "--top-module"};
  for (const Words& top :
       {Words{"isovp_vc709", "-DISOVP_ROM_TILES", "-f", "board.f", "xilinx_primitives.sv"},
        Words{"isovp_tb", "--timing", "-f", "testbench.f"}}) {
    // Newer Verilators always print statistics. A warning or an error begins with '%'.
    CHECK(require_success(run_in(folder, "verilator_bin", lint + top)).find('%') ==
          std::string::npos);
  }
}

#ifdef ISOVP_SLANG_PYTHON
TEST_CASE("every export is legal SystemVerilog to slang") {
  const auto slang = [](const fs::path& folder, const std::string& arguments) {
    return run_process(ISOVP_SLANG_PYTHON,
                       {"-c",
                        "import sys, pyslang\n"
                        "slang = pyslang.driver.Driver()\n"
                        "slang.addStandardArgs()\n"
                        "sys.exit(not (slang.parseCommandLine('slang ' + sys.argv[1])\n"
                        "  and slang.processOptions() and slang.parseAllSources()\n"
                        "  and slang.runFullCompilation()))",
                        "-Werror=multiple-always-assigns -f rtl.f " + arguments},
                       folder);
  };
  const std::string design = GENERATE("falu", "falu-dual", "mont", "mont-small", "effm", "ffm2",
                                      "cgrha", "qmm3", "ffm2-soc");
  for (const std::string prime : {"p434", "p503", "p610", "p751"}) {
    if (design == "effm" && prime != "p610") continue;
    const Scratch folder;
    CAPTURE(design, prime);
    isovp_json({"export", folder.path(), "--design", design, "--prime", prime});
    fs::copy(source_path("tests/platform/fpga/xilinx_primitives.sv"), folder.path());
    require_success(slang(folder.path(), "--top isovp_tb -f testbench.f"));
    if (design == "ffm2-soc") continue;
    require_success(slang(folder.path(), "--top isovp_vc709 -f board.f xilinx_primitives.sv"));
    if (prime != "p434") continue;

    const std::string ram = folder.path("rtl/isovp_program_rom.sv");
    write_file(ram, replace_all(read_file(ram), "always @", "always_ff @"));
    require_failure(slang(folder.path(), "--top isovp_tb -f testbench.f"), "words_q");
  }
}
#endif

TEST_CASE("Yosys maps the board's own logic, and knows its primitives' ports") {
  const ShortProgram program;
  const fs::path folder = program.exported();
  std::string sources;
  for (const std::string& name : listed_sources(folder, "board")) sources += " " + name;
  require_success(run_in(
      folder, "yosys",
      {"-q", "-p",
       "read_verilog -sv -lib rtl/isovp_pkg.sv rtl/isovp_accelerator.sv; read_verilog -sv" +
           sources +
           "; synth_xilinx -top isovp_vc709 -noiopad; check -assert; select -assert-none t:LD*;"
           " select -assert-count 1 t:MMCME2_BASE"}));
}

TEST_CASE("the constraints place every port of the top level, each on its own pin") {
  const std::string constraints = read_file(source_path("platform/fpga/boards/vc709/vc709.xdc"));
  std::set<std::string> ports = matches(
      read_file(source_path("platform/fpga/boards/vc709/isovp_vc709.sv")), R"(put +logic +(\w+))");
  ports.insert({"led_o[0]", "led_o[1]", "led_o[2]", "led_o[3]"});
  CHECK(matches(constraints, R"(PACKAGE_PIN.*get_ports \{?(\w+(\[\d\])?))") == ports);
  CHECK(matches(constraints, R"(PACKAGE_PIN (\w+))").size() == ports.size());
}

TEST_CASE("the Vivado script reads the export, and writes no bitstream that misses its timing") {
  const ShortProgram program;
  const fs::path folder = program.exported();
  fs::copy(source_path("tests/platform/fpga/vivado_stand_in.tcl"), folder);
  // Yosys has a Tcl interpreter.
  const auto build = [&](const std::string& slack) {
    return run_in(folder, "yosys",
                  {"-q", "-p", "tcl vivado_stand_in.tcl board/build.tcl " + slack});
  };
  CHECK_THAT(require_success(build("0.1")), Contains("read rtl/falu/isovp_falu.sv") &&
                                                Contains("-part xc7vx690t") &&
                                                Contains("write_bitstream"));
  const ProcessResult late = build("-0.1");
  CHECK_THAT(late.output, Contains("slack is -0.1 ns") && !Contains("write_bitstream"));
  CHECK(late.status != 0);
}

TEST_CASE("an export follows --set, --baud and --rtl") {
  const ShortProgram program;
  const std::string mine = program.folder.path("my rtl");
  fs::create_directory(mine);
  write_file(mine + "/mine.sv", "// Mine.\n");
  const fs::path folder = program.exported(
      {"--set", "clock_mhz=99", "--set", "mul.latency=20", "--baud", "115200", "--rtl", mine});
  CHECK(listed_sources(folder, "rtl") == Words{"rtl/isovp_pkg.sv", "rtl/mine.sv"});
  CHECK_THAT(read_file(folder / "rtl/isovp_pkg.sv"), Contains("MulLatency = 20;"));
  // 99 MHz is 10.101 ns, and 98.77 MHz is 857.3 times the bit rate.
  CHECK_THAT(read_file(folder / "board/isovp_board_pkg.sv"),
             Contains("ClockPeriodPs = 10125;") && Contains("ClocksPerBit = 857;"));

  const Words inputs(program.options.begin() + 2, program.options.end());
  const Words again = {"run", folder / "program.img", "--design", folder / "design.toml"};
  CHECK(isovp_json(again + inputs)["out"] == isovp_json(program.run_command())["out"]);
}

TEST_CASE("a refused export leaves the folder as it was") {
  const ShortProgram program;
  const std::string folder = program.folder.path("out");
  const Words command = Words{"export", folder, "--program", program.file} + program.options;
  const auto refused = [&](const Words& words, const std::string& message) {
    const Finished run = isovp(words);
    CHECK_THAT(run.err, Contains(message));
    CHECK(run.status == 2);
  };
  refused(command + Words{"--set", "mul.count=2"}, "mul.count");
  refused(command + Words{"--set", "clock_mhz=900"}, "clock_mhz is 900");
  refused(command + Words{"--set", "clock_mhz=10"}, "lower --baud");
  refused(command + Words{"--baud", "2000000"}, "a CP2103, reaches 1000000");
  refused({"export", folder, "--program", program.file}, "is missing");
  refused({"export", folder, "--in", "a=1"}, "need a FILE");
  CHECK(!fs::exists(folder));

  fs::create_directory(folder);
  write_file(folder + "/README.md", "# My project\n");
  refused(command, "README.md is in the way");
  CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);

  fs::remove(folder + "/README.md");
  isovp_json(command);
  isovp_json(command);
}

}  // namespace
}  // namespace isovp::test
