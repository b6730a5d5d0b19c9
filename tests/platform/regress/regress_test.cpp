#include <set>

#include <fmt/format.h>

#include "models/bus/map/register_map.hpp"
#include "models/isa/encoding.hpp"
#include "models/support/error.hpp"
#include "platform/regress/dry_run.hpp"
#include "platform/regress/generator/generator.hpp"
#include "platform/simulation/simulation.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/platform/regress/coverage_runs.hpp"
#include "tests/support/rtl.hpp"
#include "tests/support/seed.hpp"
#include "tests/support/waves.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

Finished regress(Words words, const std::string& prime = "p434") {
  words.insert(words.begin(),
               {"regress", "--prime", prime, "--seed", std::to_string(seed()), "--json"});
  return isovp(words);
}

void require_full_coverage(const Finished& finished) {
  CAPTURE(seed(), finished.out);
  REQUIRE(finished.status == 0);
  const nlohmann::json coverage = finished.json()["coverage"];
  CHECK(coverage["functional"]["total"] > 150);
  CHECK(coverage["functional"]["missed"].empty());
  CHECK(coverage["line"]["total"] > 150);
  CHECK(coverage["line"]["missed"].empty());
}

TEST_CASE("regress reaches every bin and every line") {
  const WorkingFolder folder;
  require_full_coverage(regress({}));
  CHECK(std::filesystem::is_empty("."));

  // The count is real: one test is not enough.
  const nlohmann::json few = regress({"--count", "1"}).json()["coverage"];
  CHECK(!few["functional"]["missed"].empty());
  CHECK(!few["line"]["missed"].empty());
}

TEST_CASE("memories of several arrays and the ECP5's tiles pass regress", "[extended]") {
  require_short_regress(GENERATE(values<Variant>({
      {"falu", "p434", {"ram.words=4096", "rom.words=70000", "mul.tile=18x18"}},
      {"qmm2", "p434", {"ram.rows=4096"}},
  })));
}

TEST_CASE("regress reaches every bin and every line of falu-dual") {
  const WorkingFolder folder;
  require_full_coverage(regress({"--design", "falu-dual"}));
}

/// The hazard monitor refuses such a program, so the host writes it past the image's end.
TEST_CASE("when both lanes write one word, RTL and model keep and bypass that of lane 1",
          "[extended]") {
  const WorkingFolder folder;
  const Machine machine = load_machine({"falu-dual", "p434", {}});
  const auto result = [&](std::string_view name) {
    const auto found = std::ranges::find(machine.results, name, &Result::name);
    return static_cast<std::uint8_t>(found - machine.results.begin());
  };
  const std::vector<Word> words = {
      {.lanes = {Lane{1, 1}, Lane{2, 2}}},
      {},
      {.lanes = {Lane{3, 3, 3, result("select")}, Lane{0, 0, 3, result("select2")}}},
      {.lanes = {Lane{}, Lane{3, 3}}},
      {.lanes = {Lane{0, 0, 4, result("select")}, Lane{}}},
      {.returns = true, .lanes = {Lane{}, Lane{0, 0, 5, result("select2")}}}};
  constexpr std::uint32_t entry = 100;
  std::string text = "# host: load\n";
  std::uint32_t address = reg::rom_base + entry * reg::rom_stride;
  for (const Word& word : words) {
    const std::uint64_t raw = Encoding(machine).encode(word)[0];
    text += fmt::format("# host: write {} {}\n# host: write {} {}\n", address, raw & 0xffff'ffff,
                        address + reg::beat_bytes, raw >> 32);
    address += reg::rom_stride;
  }
  text += fmt::format("# host: write {} {}\n.const r1 11\n.const r2 22\n.entry main\nreturn\n",
                      reg::start, entry);
  const std::string file = folder.write("clash.s", text);
  REQUIRE(regress({file, "--design", "falu-dual", "--trace", "clash.vcd"}).status == 0);
  const Waves waves(read_file("clash.vcd"));
  for (const std::string scope : {"isovp.model.", "isovp.rtl."}) {
    CHECK(waves.in_cycle(scope + "ram_data.digit0", 3) == 11);
    CHECK(waves.in_cycle(scope + "ram_data.digit0", 5) == 22);
    CHECK(waves.in_cycle(scope + "lane1.ram_data.digit0", 6) == 22);
  }
}

TEST_CASE("regress reaches every bin and every line of the larger primes", "[extended]") {
  const WorkingFolder folder;
  const std::string design = GENERATE("falu", "falu-dual");
  require_full_coverage(regress({"--design", design}, GENERATE("p503", "p610", "p751")));
}

TEST_CASE("the RTL honours the parameters that it accepts", "[extended]") {
  const WorkingFolder folder;
  const Words settings =
      GENERATE(Words{"mul.latency=15", "add.latency=1", "ram.words=19", "rom.words=1500",
                     "buffer.bytes=16", "control.call_depth=1"},
               Words{"mul.latency=24", "add.latency=5", "select.latency=3", "convert.overhead=6",
                     "ram.words=600", "buffer.bytes=65536", "control.call_depth=13"},
               Words{"add.latency=2", "ram.words=4096", "rom.words=1048576", "digits.p434=12"},
               Words{"issue.lanes=2", "ram.words=19", "select.latency=2"},
               Words{"issue.bypass=true", "add.latency=1"}, Words{"control.branches=true"},
               Words{"control.branches=true", "issue.lanes=2", "ram.words=19", "rom.words=1500",
                     "buffer.bytes=16", "control.call_depth=1"});
  Words words = {"--count", "60"};
  for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
  const Finished finished = regress(words);
  CAPTURE(seed(), settings, finished.out);
  CHECK(finished.status == 0);
}

void require_legal_programs(const std::string& design, Words settings = {}) {
  settings.insert(settings.end(), {"ram.words=16", "rom.words=1024"});
  const Machine machine = load_machine({design, "p751", settings});
  Simulation simulation(machine, {}, {.level = Level::tlm});
  for (std::uint64_t index = 0; index < 1000; ++index) {
    const Plan plan = random_plan(machine, seed(), index);
    CAPTURE(seed(), index);
    REQUIRE((plan == random_plan(machine, seed(), index)));
    REQUIRE((plan != random_plan(machine, seed() + 1, index)));
    REQUIRE((parse_script(Source("script", script_text(plan.host))) == plan.host));
    const Image image = schedule(plan, machine).image;
    REQUIRE(image.words.size() < machine.design.rom_words - 2);
    // The shrinker trusts its candidates only if the first plan passes this.
    if (index < default_tests) REQUIRE(dry_run(machine, image, plan.host, 10'000'000));
    simulation.load(image);
    try {
      simulation.run(image.entry(""), {});
    } catch (const MachineError& error) {
      // With branches, a program may end on a bad index on purpose.
      REQUIRE_THAT(error.what(), Catch::StartsWith("an index is out of range"));
    }
  }
}

TEST_CASE("random programs are legal, and depend on seed and index alone") {
  require_legal_programs("falu");
}

TEST_CASE("random programs for two lanes are legal") { require_legal_programs("falu-dual"); }

TEST_CASE("random programs with branches are legal") { require_legal_programs("mont"); }

TEST_CASE("a dry run refuses host words that need what the host has not written") {
  const Machine machine = load_machine({"falu", "p434", {}});
  const Image image = schedule({{}, {{}}, {}}, machine).image;
  using Steps = std::vector<BusStep>;
  using enum BusStep::Kind;
  const auto cycles = [&](const std::vector<Word>& words, Steps steps) {
    std::uint32_t address = reg::rom_base + 9 * reg::rom_stride;
    for (const std::uint32_t beat : rom_beats(machine, words))
      steps.push_back({write, std::exchange(address, address + reg::beat_bytes), beat});
    steps.push_back({write, reg::start, 9});
    return dry_run(machine, image, {1, steps}, 100).value_or(0);
  };
  const Word reads_byte{.opcode = Opcode::next_bit};
  const Word ends{.returns = true};
  const Word long_wait{.opcode = Opcode::wait, .count = 1000};
  // The image's lone `return` takes the first cycle of each sum.
  CHECK(cycles({reads_byte, ends}, {{write, reg::buffer_base}}) == 4);
  CHECK(cycles({reads_byte, ends}, {}) == 0);
  CHECK(cycles({reads_byte}, {{write, reg::buffer_base}}) == 0);
  CHECK(cycles({long_wait}, {{write, reg::limit_low, 40}}) == 41);
  CHECK(cycles({long_wait, ends}, {}) == 0);
  CHECK(cycles({ends}, {{start}}) == 0);
}

TEST_CASE("random programs with branches are legal in radix-R digits too") {
  require_legal_programs("falu", {"control.branches=true", "buffer.bytes=16"});
}

TEST_CASE("shards and jobs divide the same tests") {
  const WorkingFolder folder;
  const auto failures = [](const std::string& saved, Words words) {
    words.insert(words.end(), {"--count", "5", "--inject", "1", "--saved", saved});
    std::set<std::string> found;
    const nlohmann::json result = regress(words).json();
    for (const nlohmann::json& failure : result["failures"]) {
      const std::string message = failure["message"];
      found.insert(failure["name"].get<std::string>() +
                   read_file(message.substr(message.rfind(' ') + 1)));
    }
    return found;
  };
  const std::set<std::string> whole = failures("whole", {});
  CHECK(whole.size() >= 3);
  CHECK(failures("jobs", {"--jobs", "3"}) == whole);
  std::set<std::string> sharded = failures("one", {"--shard", "1/2"});
  std::set<std::string> rest = failures("two", {"--shard", "2/2"});
  sharded.merge(rest);
  CHECK(rest.empty());
  CHECK(sharded == whole);
}

TEST_CASE("failures are grouped, saved, listed for JUnit and replayed first") {
  const WorkingFolder folder;
  const Finished first = regress({"--count", "6", "--inject", "1", "--junit", "junit.xml"});
  REQUIRE(first.status == 1);
  const int failed = first.json()["failed"];
  CHECK(failed + first.json()["passed"].get<int>() == 6);
  CHECK_THAT(read_file("junit.xml"), Contains("tests=\"6\" failures=\"" + std::to_string(failed)));
  const nlohmann::json groups = first.json()["groups"];
  int grouped = 0;
  for (const nlohmann::json& group : groups) grouped += group["tests"].get<int>();
  CHECK(grouped == failed);
  CHECK(groups.size() <= 4);

  const nlohmann::json again = regress({"--count", "1", "--inject", "1"}).json();
  CHECK_THAT(again["failures"][0]["name"], Catch::StartsWith("regress-failures/falu-p434-"));
  CHECK(again["failed"] >= failed);
  CHECK(regress({"--count", "0"}).json()["passed"] == failed);
  // A saved test names its own prime.
  CHECK(isovp_json({"regress", groups[0]["file"]})["passed"] == 1);
}

TEST_CASE("a replay goes on to the whole test if the shrunk one passes") {
  const WorkingFolder folder;
  // --inject needs an operation to spoil, and only the whole test has one.
  std::filesystem::create_directories("saved/whole");
  folder.write("saved/falu-p434-1-1.s", ".entry main\nreturn\n");
  folder.write("saved/whole/falu-p434-1-1.s", std::string(short_program));
  const nlohmann::json result =
      regress({"--count", "0", "--saved", "saved", "--inject", "1"}).json();
  CHECK(result["passed"] == 0);
  CHECK(result["groups"][0]["file"] == "saved/whole/falu-p434-1-1.s");

  REQUIRE(regress({"--count", "2", "--inject", "1"}).status == 1);
  const std::string name = fmt::format("falu-p434-{}-2.s", seed());
  CHECK(read_file("regress-failures/whole/" + name).size() >
        10 * read_file("regress-failures/" + name).size());
}

TEST_CASE("regress replays every file that it is given") {
  const WorkingFolder folder;
  const std::string file = folder.write("a.s", std::string(short_program));
  CHECK(regress({file, file, "--jobs", "1", file}).json()["passed"] == 3);
  const Finished cut =
      regress({folder.write("b.s", "wait 9000\nreturn\n"), "--max-cycles", "2000"});
  CHECK(cut.status == 1);
  CHECK_THAT(cut.out, Contains("it takes too long"));
}

TEST_CASE("write_low_half is write_some with two strobes") {
  CHECK(parse_script({"a.s", "# host: write_low_half 4 5"}) ==
        parse_script({"a.s", "# host: write_some 4 5 0x3"}));
}

TEST_CASE("a host step may be indented, parted by tabs, and saved on Windows") {
  const HostScript script = parse_script({"a.s", "  # host:\twrite\t0x24 \t1 \n\t# host: seed 7"});
  CHECK(script == HostScript{7, {{BusStep::Kind::write, reg::irq_enable, 1}}});
  CHECK(parse_script({"a.s", "\xef\xbb\xbf# host: write 0x24 1\r\n# host: seed 7\r\n"}) == script);
  CHECK_THROWS_WITH(parse_script({"a.s", "  # host: strat"}), Contains("a.s:1:11:"));
}

TEST_CASE("regress refuses bad input") {
  const WorkingFolder folder;
  const auto expect = [](const Words& words, const std::string& text) {
    const Finished finished = regress(words);
    CHECK(finished.status == 2);
    CHECK_THAT(finished.err, Contains(text));
  };
  expect({"--shard", "0/2"}, "K from 1 to N");
  expect({"--shard", "3/2"}, "K from 1 to N");
  expect({"--shard", "2"}, "K/N");
  expect({"--level", "tlm"}, "only at --level cosim");
  expect({"--set", "ram.words=8"}, "ram.words is 8");
  expect({"--count", "1", "--inject", "100000"}, "past the end");
  expect({folder.write("a.s", "nop\n# host: strat\nreturn\n")},
         "a.s:2:9: unknown host step 'strat'; did you mean 'start'?");
  expect({folder.write("a.s", "# host: write 4\nreturn\n")}, "expected a number");
  expect({folder.write("a.s", "# host: write_some 4 5 16\nreturn\n")}, "from 0x0 to 0xf");
  expect({"--compare", "residue"}, "did you mean 'residues'?");
}

}  // namespace
}  // namespace isovp::test
