#include <filesystem>

#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/fpga/board_clock.hpp"
#include "platform/fpga/nextpnr_report.hpp"
#include "tests/platform/fpga/virtual_board.hpp"
#include "tests/support/catch.hpp"

namespace isovp::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

const Words on_ulx3s = {"--board", "ulx3s-85f"};
const Words small_mont = {"--design", "mont-small", "--prime", "2^61-1"};

TEST_CASE("the PLL stays within its limits, and never passes the wanted clock") {
  const BoardDescription board = load_board("ulx3s-85f");
  // As Project Trellis's ecppll gives them.
  CHECK(clock_setting(board, 40).parameters ==
        std::map<std::string, unsigned>{
            {"ReferenceDivider", 5}, {"FeedbackDivider", 8}, {"OutputDivider", 15}});
  for (unsigned tenths = 100; tenths <= 4000; ++tenths) {
    const double wanted = tenths / 10.0;
    CAPTURE(wanted);
    const auto [mhz, dividers] = clock_setting(board, wanted);
    REQUIRE(mhz == 25.0 * dividers.at("FeedbackDivider") / dividers.at("ReferenceDivider"));
    REQUIRE((mhz <= wanted + 1e-6 && mhz > 0.85 * wanted));
    REQUIRE(dividers.at("ReferenceDivider") <= 8);
    const double vco_mhz = mhz * dividers.at("OutputDivider");
    REQUIRE((vco_mhz >= 400 && vco_mhz <= 800));
  }
}

TEST_CASE("the ULX3S's top level passes lint, has its pins, and runs a program") {
  const VirtualBoard board({}, small_mont, on_ulx3s);
  const Words command = board.program.run_command();
  const nlohmann::json model = isovp_json(command);
  const nlohmann::json real = isovp_json(command + board.options());
  CHECK(real["out"] == model["out"]);
  CHECK(real["cycles"] == model["cycles"]);

  const fs::path folder = board.program.exported(on_ulx3s);
  const ProcessResult lint =
      run_process(find_program("verilator_bin", "verilator"),
                  {"--lint-only", "-Wall", "--top-module", "isovp_ulx3s", "-f", "rtl.f", "-f",
                   "board.f", source_path("tests/platform/fpga/ecp5_pll.sv")},
                  folder);
  CHECK_THAT(lint.output, !Contains("%"));
  CHECK(lint.status == 0);
  CHECK(fs::exists(folder / "board/ulx3s.lpf"));
}

TEST_CASE("a board is a folder, whose mistakes are named") {
  const ShortProgram program(small_mont);
  const fs::path mine = program.folder.path("my board");
  fs::copy(source_path("platform/fpga/boards/ulx3s-85f"), mine);
  const std::string description = read_file(mine / "board.toml");
  const auto describe = [&](const std::string& from, const std::string& to) {
    write_file(mine / "board.toml", replace_all(description, from, to));
  };

  describe("oscillator_mhz = 25", "oscillator_mhz = 12.5");
  CHECK_THAT(read_file(fs::path(program.exported({"--board", mine})) / "board/isovp_board_pkg.sv"),
             Contains("FeedbackDivider = 4;"));

  const Words command =
      Words{"bitstream", program.folder.path("out"), "--board", mine} + small_mont;
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {"dsp = 156", "", "fpga.dsp is missing"},
           {"dsp = 156", "dsp = 156\ndps = 1", "unknown key fpga.dps; did you mean 'fpga.dsp'?"},
           {"lut = 83_640", "lut = 83.640",
            "board.toml:14:1: fpga.lut is '83.64', and must be a whole"},
           {"\"ecp5\"", "\"xc7\"", "is only for ecp5"},
           {"dsp = 156", "dsp = \"many\"", "fpga.dsp is 'many'"},
           {"\"ecp5\"", "\"ice40\"", "ecp5 or xc7"},
           {"\"isovp_ulx3s\"", "\"top; shell\"", "one word"}}) {
    describe(from, to);
    check_failure(2, command, cause);
  }
  describe("\n", "\r\n");
  fs::remove(mine / "ulx3s.lpf");
  check_failure(2, command, "no .lpf file");
  check_failure(2, {"bitstream", "out", "--board", "ulx3"}, "give ulx3s-85f, vc709, or a folder");
  check_failure(2, {"bitstream", "out", "--board", "vc709"}, "needs Vivado");
}

TEST_CASE("a cell of the flat netlist is traced to its source module") {
  const CellModules modules = modules_of_cells(R"({"modules": {"top": {
    "cells": {
      "u_a.sum_FF": {"type": "TRELLIS_FF", "attributes": {"src": "map.v:1.1|rtl/adder.sv:4.1"}},
      "u_rom.g[0].words.0.1": {"type": "DP16KD", "attributes": {"src": "map.v:2.1"}},
      "u_b.named_LUT": {"type": "LUT4", "attributes": {}, "connections": {"Z": [7]}},
      "u_b.merged_LUT": {"type": "LUT4", "attributes": {}, "connections": {"Z": [8]}}},
    "netnames": {
      "calls": {"bits": [7], "attributes": {"src": "rtl/top.sv:1.1"}},
      "u_a.g.calls_i": {"bits": [7], "attributes": {"src": "rtl/adder.sv:1.1"}},
      "u_decoder.calls_o": {"bits": ["0", 7], "attributes": {"src": "rtl/decoder.sv:1.1"}},
      "u_b.merged_LUT_Z": {"bits": [8], "attributes": {"src": "map.v:3.1"}},
      "u_rom.clk_i": {"bits": [2], "attributes": {"src": "rtl/rom.sv:1.1"}}}}}})",
                                               "top");
  CHECK(modules == CellModules{{"u_a.sum_FF", "adder"},
                               {"u_rom.g[0].words.0.1", "rom"},
                               {"u_b.named_LUT", "decoder"}});
}

TEST_CASE("nextpnr's report gives the slowest clock, and its path by module") {
  const RoutedDesign design = parse_nextpnr_report(R"({
    "utilization": {"TRELLIS_COMB": {"used": 9}, "TRELLIS_FF": {"used": 8},
                    "MULT18X18D": {"used": 7}, "DP16KD": {"used": 6}},
    "fmax": {"fast": {"achieved": 300}, "clk": {"achieved": 125}},
    "critical_paths": [
      {"from": "posedge clk", "to": "posedge clk", "path": [
        {"type": "clk-to-q", "delay": 5, "to": {"cell": "words"}},
        {"type": "routing", "delay": 2, "to": {"cell": "merged"}},
        {"type": "setup", "delay": 1, "to": {"cell": "carry$CCU2_COMB0"}}]},
      {"from": "<async>", "to": "posedge clk", "path": []}]})",
                                                   {{"words", "rom"}, {"carry", "adder"}});
  CHECK(design.used == Resources{9, 8, 7, 6});
  CHECK(design.fmax_mhz == 125);
  REQUIRE(design.critical_path.size() == 2);
  CHECK(design.critical_path[0].module == "rom");
  CHECK(design.critical_path[1].module == "adder");
  CHECK(design.critical_path[1].wire_ns == 2);
  CHECK(design.critical_path[1].logic_ns == 1);

  RouterProgress router;
  CHECK(!router.read("Info: Routing 500 arcs."));
  CHECK(!router.read(
      "Info:    IterCnt |  w/ripup  wo/ripup |  w/r  wo/r |      arcs| batch(sec) total(sec)|"));
  CHECK(router.read(
      "Info:       1000 |       20        979 |   20   979 |       120|       0.38       0.38|"));
  CHECK(router.routed == 380);
}

TEST_CASE("a design that does not fit is refused before routing", "[extended]") {
  const Scratch folder;
  const Words command = {"bitstream",  folder.path(), "--design",
                         "mont-small", "--set",       "hash.algorithm=none"};
  for (const auto& [more, cause] : std::vector<std::pair<Words, std::string>>{
           {{"--prime", "x25519", "--set", "mul.interval=1"},
            "multipliers, of 156; set mul.tile to 18x18, raise mul.interval"},
           {{"--prime", "2^31-1", "--set", "rom.words=131072"},
            "block RAMs, of 208; lower rom.words"}}) {
    const Finished refused = isovp(command + more);
    CHECK_THAT(refused.err, Contains(cause));
    CHECK(refused.status == 2);
  }
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("a missed clock writes no bitstream", "[extended]") {
  const Scratch folder;
  const Finished run =
      isovp({"bitstream", folder.path(), "--design", "mont-small", "--prime", "2^31-1", "--set",
             "hash.algorithm=none", "--set", "rom.words=1024", "--set", "clock_mhz=200", "--json"});
  CHECK(run.status == 1);
  CHECK(run.json()["file"].is_null());
  CHECK(!fs::exists(folder.path("isovp_ulx3s.bit")));
  const double advised = std::stod(run.err.substr(run.err.rfind("clock_mhz=") + 10));
  CHECK(advised == Approx(run.json()["fmax_mhz"].get<double>()).epsilon(0.1));
}

TEST_CASE("a small design gives a bitstream, and its netlist runs a program", "[extended]") {
  // Keccak would take most of the router's time.
  const Words machine = {"--design", "mont-small",     "--prime", "2^31-1",
                         "--set",    "rom.words=2048", "--set",   "hash.algorithm=none"};
  ShortProgram program(machine);
  program.file = program.folder.write("plain.uc", R"(
routine mix(a: fp2, b: fp, text: bytes[3]) -> (c: fp2, bytes_out: bytes[5]) {
  c = a * a - b + 7
  bytes_out = text ++ to_bytes(b)[0..2]
}
)");
  const std::string netlist = program.folder.path("netlist.v");
  const nlohmann::json report = isovp_json(
      Words{"bitstream", program.folder.path("out"), "--baud", "2000000", "--netlist", netlist} +
      machine);
  CHECK(report["clock_mhz"] == 50);
  CHECK(report["fmax_mhz"] >= 50);
  CHECK_THAT(read_file(report["file"]).substr(0, 100), Contains("LFE5U-85F"));

  const NetlistBoard board(netlist, 50'000'000 / 2'000'000);
  const nlohmann::json model = isovp_json(program.run_command());
  const nlohmann::json real = isovp_json(program.run_command() + board.options());
  CHECK(real["out"] == model["out"]);
  CHECK(real["cycles"] == model["cycles"]);
}

TEST_CASE("mont-small with a prime of 61 bits routes at 50 MHz", "[extended]") {
  const Scratch folder;
  const nlohmann::json report = isovp_json(Words{"bitstream", folder.path()} + small_mont);
  CHECK(report["fmax_mhz"] >= 50);
  CHECK(fs::exists(report["file"].get<std::string>()));
  for (const nlohmann::json& leg : report["path"])
    CHECK_THAT(leg["module"].get<std::string>(), Catch::StartsWith("isovp_"));
}

TEST_CASE("the ULX3S's top level verifies a signature of SQIsign", "[extended]") {
  const Words machine = {"--design", "mont-small", "--prime", "sqisign1", "--set", "clock_mhz=40"};
  const VirtualBoard board({}, machine, on_ulx3s);
  const auto file = nlohmann::json::parse(read_file(source_path("tests/data/sqisign_cases.json")));
  const auto good = std::ranges::find_if(file["cases"], [](const nlohmann::json& each) {
    return each["name"].get<std::string>().starts_with("lvl1_good");
  });
  REQUIRE(good != file["cases"].end());
  const Words command = Words{"sqisign", "--pk", good->at("pk"), "--sm", good->at("sm")} + machine;
  const nlohmann::json real = isovp_json(command + board.options());
  CHECK(real["valid"] == true);
  CHECK(real["cycles"]["total"] == isovp_json(command)["cycles"]["total"]);
}

}  // namespace
}  // namespace isovp::test
