#include "traces/waveform.hpp"

#include <algorithm>
#include <map>

#include "tests/support/branches.hpp"
#include "tests/support/rtl.hpp"
#include "tests/support/waves.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

Finished run_short(const Scratch& folder, std::vector<std::string> words) {
  words.insert(words.begin(), {"run", folder.write("short.s", short_program), "--prime", "p434"});
  return isovp(words);
}

/// As GTKWave's own readers see the file.
Waves read_waves(std::string path) {
  if (path.ends_with(".vcd")) {
    REQUIRE(run_program({"vcd2fst", path, "converted.fst"}).status == 0);
    path = "converted.fst";
  }
  const Finished converted = run_program({"fst2vcd", path});
  REQUIRE(converted.status == 0);
  return Waves(converted.out);
}

TEST_CASE("waveforms hold the values that the run reported") {
  const std::string level = GENERATE("cycle", "rtl");
  const std::string scope = level == "rtl" ? "isovp.rtl." : "isovp.model.";
  const WorkingFolder folder;
  const Finished run = run_short(
      folder, {"--level", level, "--trace", "a.vcd", "--trace", second_waveform(), "--json"});
  REQUIRE(run.status == 0);

  for (const Waves& waves :
       {Waves(read_file("a.vcd")), read_waves("a.vcd"), read_waves(second_waveform())}) {
    CAPTURE(level);
    CHECK(waves.last_cycle() == run.json()["cycles"]["total"].get<int>());
    CHECK("0x" + waves.in_cycle(scope + "ram_data.digit0", 23).get_str(16) ==
          run.json()["out"]["r"].get<std::string>());
    CHECK(waves.in_cycle(scope + "ram_address", 23) == 3);
    CHECK(waves.in_cycle(scope + "ram_write", 22) == 0);
    CHECK(waves.in_cycle(scope + "pc", 23) == 5);
    CHECK((waves.in_cycle(scope + "operation", 18) >> 72) == ('m' << 16 | 'u' << 8 | 'l'));
    CHECK(waves.in_cycle(scope + "byte_data", 52) == 0xb9);
    CHECK(waves.in_cycle(level == "rtl" ? "isovp.rtl.top.isovp_accelerator.g_words.u_datapath.b"
                                        : "isovp.model.operand_b.digit0",
                         2) == 4);

    // At 155.8 MHz the clock turns every 3,209 ps.
    std::uint64_t turns = 0;
    for (const auto& [time, value] : waves.changes(
             level == "rtl" ? "isovp.rtl.top.isovp_accelerator.u_rom.clk_i" : "isovp.clk")) {
      REQUIRE(time == 3209 * turns);
      REQUIRE(value == ++turns % 2);
    }
    CHECK(turns > 2 * 53);
  }

  const Waves waves(read_file("a.vcd"));
  std::istringstream layout(read_file("a.gtkw"));
  unsigned listed = 0;
  for (std::string line; std::getline(layout, line);) {
    if (!line.starts_with("isovp.")) continue;
    CAPTURE(line);
    CHECK(waves.has(line.substr(0, line.find('['))));
    ++listed;
  }
  CHECK(listed > 20);
}

TEST_CASE("a second lane has signals of its own") {
  const WorkingFolder folder;
  const std::string program = folder.write("dual.s", R"(.const r1 7
.const r2 4
.entry main
both: read r1, r2 | read2 r2, r2
      wait 2
      write r3, sub both | write r4, add2 both | return
)");
  REQUIRE(isovp({"run", program, "--design", "falu-dual", "--trace", "a.vcd"}).status == 0);
  const Waves waves(read_file("a.vcd"));
  CHECK(waves.in_cycle("isovp.model.lane1.read_a", 1) == 2);
  CHECK(waves.in_cycle("isovp.model.lane1.operand_a.digit0", 2) == 4);
  CHECK(waves.in_cycle("isovp.model.ram_data.digit0", 4) == 3);
  CHECK(waves.in_cycle("isovp.model.lane1.ram_data.digit0", 4) == 8);
  CHECK(waves.in_cycle("isovp.model.lane1.ram_address", 4) == 4);
}

TEST_CASE("a waveform shows which jumps are taken, and where an index leads") {
  const WorkingFolder folder;
  std::vector<std::string> words = on_branches_sample("run", "2", "2");
  words.insert(words.end(), {"--trace", "a.vcd"});
  REQUIRE(isovp(words).status == 0);
  const Waves waves(read_file("a.vcd"));
  // The cycles are those of traces/golden/branches.log.
  CHECK(waves.in_cycle("isovp.model.jumps", 56) == 0);
  CHECK(waves.in_cycle("isovp.model.jumps", 130) == 1);
  CHECK(waves.in_cycle("isovp.model.ram_address", 145) == 10);
  CHECK(waves.in_cycle("isovp.model.byte_address", 152) == 22);
}

TEST_CASE("a waveform survives a run that fails") {
  const std::string level = GENERATE("cycle", "rtl", "cosim");
  const WorkingFolder folder;
  REQUIRE(run_short(folder, {"--level", level, "--inject", "1", "--trace", "a.vcd", "--trace",
                             second_waveform()})
              .status == 1);
  for (const Waves& waves : {read_waves("a.vcd"), read_waves(second_waveform())}) {
    CHECK(waves.last_cycle() == 18);
    const Waves::Changes& clock = waves.changes("isovp.clk");
    CHECK(clock.size() > 2 * 18);
    CHECK(std::ranges::adjacent_find(clock, {}, &Waves::Changes::value_type::second) ==
          clock.end());
    CHECK(waves.in_cycle(
              level == "cycle" ? "isovp.model.ram_data.digit0" : "isovp.rtl.ram_data.digit0", 18) ==
          13);
  }
}

TEST_CASE("a trace window counts through all runs") {
  const WorkingFolder folder;
  const int keygen = isovp_json({"kem", "--prime", "p434", "--level", "tlm"})["cycles"]["keygen"];
  isovp_json({"kem", "--prime", "p434", "--trace", second_waveform(), "--trace-window",
              std::to_string(keygen - 1) + ":" + std::to_string(keygen + 5)});
  const Waves waves = read_waves(second_waveform());
  CHECK(waves.first_cycle() == keygen - 1);
  CHECK(waves.last_cycle() == keygen + 5);
  CHECK(waves.changes("isovp.model.irq").size() == 3);
}

TEST_CASE("bad input damages no older trace, and leaves no draft") {
  const WorkingFolder folder;
  folder.write("old.vcd", "older");
  const auto expect = [&](std::vector<std::string> words, const std::string& text) {
    words.insert(words.begin(), {"--trace", "old.vcd"});
    const Finished finished = run_short(folder, words);
    CHECK(finished.status == 2);
    CHECK_THAT(finished.err, Contains(text));
    CHECK(read_file("old.vcd") == "older");
    CHECK(std::distance(fs::directory_iterator("."), {}) == 2);
  };
  expect({"--trace", "a.wave"}, "must end in one of");
  expect({"--trace", "nowhere/" + second_waveform()}, "cannot write nowhere/b.");
  expect({"--trace-window", "9"}, "FROM:TO");
  expect({"--trace-window", "9:8"}, "ends before it begins");
  expect({"--trace-window", "-1:x"}, "is no cycle");
  expect({"--level", "tlm"}, "no waveform");
}

TEST_CASE("a layout that the user has saved is left alone") {
  const WorkingFolder folder;
  folder.write("a.gtkw", "[*] mine\n");
  REQUIRE(run_short(folder, {"--trace", "a.vcd"}).status == 0);
  CHECK(read_file("a.gtkw") == "[*] mine\n");
}

TEST_CASE("waveforms stream to disk before they are closed") {
  const WorkingFolder folder;
  constexpr unsigned cycles = 200'000;
  constexpr Digit mixer = Digit{0x9e37'79b9'7f4a'7c15} * 0x1234'5677;
  Waveform waveform({{"a.vcd", TraceFormat::vcd}, parse_trace_file(second_waveform())}, 100);
  const Waveform::Signal count = waveform.declare("cycle", 32, Display::decimal);
  const Waveform::Signal noise = waveform.declare("noise", 64, Display::hex);
  waveform.keep();
  for (unsigned cycle = 0; cycle < cycles; ++cycle) {
    waveform.set(count, cycle);
    waveform.set(noise, cycle * mixer);
    waveform.write_cycle(cycle);
  }
  std::map<std::string, std::uintmax_t> drafts;
  for (const auto& file : fs::directory_iterator("."))
    drafts[file.path().stem().stem()] = file.file_size();
  CHECK(drafts.at("a.vcd") > 8 * cycles);
  CHECK(drafts.at(second_waveform()) > 4 * cycles);
  waveform.close();
  CHECK(read_waves(second_waveform()).in_cycle("isovp.noise", cycles - 1) ==
        static_cast<Limb>((cycles - 1) * mixer));
}

}  // namespace
}  // namespace isovp::test
