#include <filesystem>
#include <set>

#include <unistd.h>

#include "models/support/files.hpp"
#include "platform/sweep/findings.hpp"
#include "platform/sweep/fingerprint.hpp"
#include "platform/sweep/grid.hpp"
#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const std::string cube = "routine cube(x: fp2) -> (r: fp2) {\n  r = x * x * x + 1\n}\n";
const std::string awkward_name = "=a\"</script><img src=x>&'$(id)`id`;%j.toml";

Words small_sweep(const Scratch& scratch) {
  return {"sweep",  scratch.write("cube.uc", cube), "--prime", "p434",
          "--vary", "mul.latency=8..32:x2",         "--vary",  "ram.words=4,64"};
}

/// Two designs, of which the first has a name that means something to HTML, CSV and the shell.
Words awkward_sweep(const Scratch& scratch) {
  const std::string design = isovp({"designs", "falu"}).out;
  fs::create_directory(scratch.path(fs::path(awkward_name).parent_path()));
  scratch.write(awkward_name, design);
  scratch.write("plain.toml", replaced(design, "latency = 3", "latency = 5"));
  scratch.write("cube.uc", cube);
  fs::current_path(scratch.path());
  return {"sweep",   "cube.uc",
          "--prime", "p434",
          "--vary",  "design=" + awkward_name + ",plain.toml",
          "--vary",  "mul.latency=32,0,8,16"};
}

void check_same_files(const std::string& folder, const std::string& other) {
  for (const char* name : {"/sweep.json", "/sweep.csv", "/report.html"})
    CHECK(read_file(folder + name) == read_file(other + name));
}

json without_time(json report) {
  report.erase("wall_s");
  return report;
}

}  // namespace

TEST_CASE("an axis has lists and ranges") {
  CHECK(sweep::parse_axis("a = 3, 1..4,0x10").values == Words{"3", "1", "2", "4", "0x10"});
  CHECK(sweep::parse_axis("a=8..30:8").values == Words{"8", "16", "24"});
  CHECK(sweep::parse_axis("a=65536..1048576:x4").values == Words{"65536", "262144", "1048576"});
  CHECK(sweep::parse_axis("a=0.1..0.3:0.1").values == Words{"0.1", "0.2", "0.3"});
  CHECK(sweep::parse_axis("design=../a.toml").values == Words{"../a.toml"});
  CHECK(sweep::parse_axis("prime=SIKEp434,P434").values == Words{"p434"});
}

TEST_CASE("large constants keep every digit in a sweep") {
  const Scratch scratch;
  const std::string program =
      scratch.write("a.uc", "const K = 1\nroutine f(x: fp) -> (r: fp) { r = x * K }");
  const std::string axis =
      "const.K=1000000000001..1000000000002,100000000000000000001..100000000000000000002";
  const json points = isovp_json({"sweep", program, "--prime", "p434", "--vary", axis})["points"];
  json values;
  for (const json& point : points) values.push_back(point["set"]["const.K"]);
  CHECK(values ==
        json{1000000000001, 1000000000002, "100000000000000000001", "100000000000000000002"});
}

TEST_CASE("sweep refuses what can only be a slip") {
  const std::string huge(19'000, '9');
  const std::vector<std::pair<Words, std::string>> refusals = {
      {{}, "needs --vary"},
      {{"--vary", "mul.latency"}, "KEY=A,B,C"},
      {{"--vary", "mul.latncy=1,2"}, "did you mean 'mul.latency'"},
      {{"--vary", "mul.latency=1,,2"}, "empty value"},
      {{"--vary", "mul.latency=9..3"}, "ends before it starts"},
      {{"--vary", "mul.latency=3..9:0"}, "never reaches"},
      {{"--vary", "mul.latency=3..x"}, "not of the form"},
      {{"--vary", "mul.latency=1..4000", "--vary", "add.latency=1..4000"}, "more than 20000"},
      {{"--vary", "const.n=1.." + huge + ":x2"}, "more than 16 MiB"},
      {{"--vary", "const.n=" + huge, "--vary", "mul.latency=1..4000"}, "more than 16 MiB"},
      {{"--vary", "mul.count=1", "--vary", "mul.count=2"}, "twice"},
      {{"--vary", "design=falu,flu"}, "unknown design 'flu'"},
      {{"--vary", "ram.words=4,5", "--prime", "p434"}, "no point can be built"},
      {{"--vary", "mul.count=1", "missing.uc"}, "cannot read missing.uc"},
      {{"--vary", "mul.count=1", "--in", "x=1"}, "need a FILE"},
      {{"--vary", "mul.count=1", "cgl", "--firmware", "mine.uc"}, "needs the workload kem"},
      {{"--vary", "mul.latency=Auto"}, "from 1 to 4096 or auto"},
      {{"--vary", "mul.count=1", "--slurm", "2"}, "need --out"},
      {{"--vary", "mul.count=1", "--out", "/dev/null/x"}, "cannot make the folder"}};
  for (const auto& [arguments, cause] : refusals)
    check_failure(2, Words{"sweep"} + arguments, cause);
}

TEST_CASE("a point has the cycles of kem with the same --set") {
  const json points = isovp_json({"sweep", "--prime", "p434", "--set", "add.latency=2", "--vary",
                                  "mul.latency=24", "--vary", "ram.words=8,160"})["points"];
  REQUIRE(points.size() == 2);
  CHECK(points[0]["set"] == json{{"mul.latency", 24}, {"ram.words", 8}});
  CHECK_THAT(points[0]["error"], Catch::Contains("RAM"));
  CHECK_FALSE(points[0].contains("cycles"));
  const json kem = isovp_json({"kem", "--prime", "p434", "--set", "add.latency=2", "--set",
                               "mul.latency=24", "--set", "ram.words=160"});
  for (const char* key : {"cycles", "rounds", "rom_words", "ram_words"})
    CHECK(points[1][key] == kem[key]);
  CHECK(points[1]["use"]["mul"] ==
        kem["ops"]["mul"].get<double>() / kem["cycles"]["total"].get<double>());
}

TEST_CASE("a point of cgl has the cycles of cgl") {
  const Words shared = {"--prime", "p434", "--message", "3c"};
  CHECK(isovp_json(Words{"sweep", "cgl", "--vary", "mul.latency=20"} +
                   shared)["points"][0]["cycles"] ==
        isovp_json(Words{"cgl", "--set", "mul.latency=20"} + shared)["cycles"]);
}

TEST_CASE("a design that refuses --set is a row with its reason") {
  const Scratch scratch;
  const json points =
      isovp_json({"sweep", scratch.write("cube.uc", cube), "--prime", "p434", "--set",
                  "mul.count=2", "--vary", "design=cortex-m4,falu"})["points"];
  CHECK_THAT(points[0]["error"], Catch::Contains("'mul.count' has no meaning"));
  CHECK(points[1].contains("cycles"));
}

TEST_CASE("two adders on one load are no third adder") {
  const Scratch scratch;
  const json point = isovp_json({"sweep", scratch.write("cube.uc", cube), "--design", "qmm2",
                                 "--vary", "add.count=2"})["points"][0];
  CHECK(point["use"]["add"] ==
        point["ops"]["add"].get<double>() / (2 * point["cycles"]["total"].get<double>()));
}

TEST_CASE("cgl and export name the option or key that is at fault") {
  check_failure(2, {"cgl", "--message", "00", "--firmware", "mine.uc"}, "isovp cgl FILE");
  const Scratch scratch;
  check_failure(2, {"export", scratch.path("out"), "--design", "qmm2", "--set", "add.count=1"},
                "has no RTL: add.count");
}

TEST_CASE("a wrong result fails the sweep") {
  const Words one_point = {"sweep", "--prime", "p434", "--vary", "mul.count=1"};
  const json failed = check_failure(1, one_point + Words{"--inject", "900"}, "at mul.count=1");
  CHECK(failed["points"][0]["cause"] == "check");
  check_failure(3, one_point + Words{"--max-cycles", "100"}, "at mul.count=1");

  // Both sides of this firmware agree, and GMP finds no fault, but it is not SIKE.
  const Scratch scratch;
  const std::string sike = read_file(source_path("firmware/microcode/curve.uc"));
  scratch.write("curve.uc", replaced(sike, "256 * (aa", "255 * (aa"));
  const std::string firmware =
      scratch.write("mine.uc", read_file(source_path("firmware/microcode/paper.uc")));
  check_failure(1, one_point + Words{"--firmware", firmware}, "plain integers disagrees");

  const std::string leak =
      scratch.write("leak.uc", "routine f(x: fp) -> (r: fp) {\n  r = x + RAM_WORDS\n}\n");
  check_failure(1, {"sweep", leak, "--vary", "ram.words=16,32"},
                "outputs differ from those at ram.words=16");
}

TEST_CASE("a sweep resumes, and forgets what its files no longer say") {
  const Scratch scratch;
  scratch.write("helper.uc", cube);
  const std::string program = scratch.write(
      "main.uc", "import helper\nroutine f(x: fp2) -> (r: fp2) {\n  r = cube(x)\n}\n");
  const Words words = {"sweep", program, "--vary", "mul.latency=8..11", "--out", scratch.path("o")};
  const json first = isovp_json(words + Words{"--jobs", "1"});
  CHECK(first["resumed"] == 0);

  // As an interruption or a full disk might leave them.
  const std::vector<fs::path> saved(fs::directory_iterator(scratch.path("o/points")), {});
  REQUIRE(saved.size() == 4);
  fs::remove(saved[0]);
  fs::resize_file(saved[1], 100);
  const json second = isovp_json(words + Words{"--jobs", "3"});
  CHECK(second["resumed"] == 2);
  CHECK(second["points"] == first["points"]);

  // As an editor might leave them. Only other line ends change nothing.
  write_file(saved[0], replaced(read_file(saved[0]), "\"total\":", "\"total\":1"));
  write_file(saved[1], replaced(read_file(saved[1]), "\"result\":",
                                "\"result\":" + std::string(1'000'000, '[') +
                                    std::string(1'000'000, ']') + ",\"old\":"));
  write_file(saved[2], replaced(read_file(saved[2]), "\n", "\r\n"));
  const json edited = isovp_json(words);
  CHECK(edited["resumed"] == 2);
  CHECK(edited["points"] == first["points"]);

  CHECK(isovp_json(words + Words{"--in", "x=5"})["resumed"] == 0);
  scratch.write("helper.uc", replaced(cube, "x * x * x", "x * x"));
  const json third = isovp_json(words);
  CHECK(third["resumed"] == 0);
  CHECK(third["points"][0]["cycles"]["total"] < first["points"][0]["cycles"]["total"]);
}

TEST_CASE("of an RTL folder, only the sources bear on a saved result") {
  const Scratch rtl;
  SimulationOptions options;
  options.rtl.directory = rtl.path();
  rtl.write("top.sv", "module top;\nendmodule\n");
  const std::string first = sweep::Fingerprint(options).hex();
  rtl.write("sweep.csv", "cycles\r\n");
  rtl.write(".#top.sv", "an editor's lock");
  CHECK(sweep::Fingerprint(options).hex() == first);
  rtl.write("top.sv", "module other;\nendmodule\n");
  CHECK(sweep::Fingerprint(options).hex() != first);
}

TEST_CASE("a point spells its outputs as run does") {
  const Scratch scratch;
  const std::string program = scratch.write(
      "same.s", ".entry same\n.in k bytes 0 2 scalar 16\n.out r bytes 0 2 scalar 16\nreturn\n");
  const json study = isovp_json({"sweep", program, "--in", "k=0x1234", "--vary", "mul.latency=16"});
  CHECK(study["points"][0]["out"]["r"] == "0x1234");
  CHECK(study["points"][0]["out"] == isovp_json({"run", program, "--in", "k=0x1234"})["out"]);
}

TEST_CASE("the findings of a study") {
  Json study = {{"axes", {{"a", {1, 2, 3}}, {"b", {1, 2}}}}};
  const auto add = [&](int a, int b, double time, double area) {
    study["points"].push_back({{"set", {{"a", a}, {"b", b}}},
                               {"prime", "p"},
                               {"cycles", {{"total", 1}}},
                               {"time_ms", time},
                               {"area", {{"sec", area}}}});
  };
  add(1, 1, 8, 10);
  add(1, 2, 4, 12);
  add(2, 1, 4, 20);
  add(2, 2, 0.5, 200);
  add(3, 1, 9, 10);
  study["points"].push_back({{"set", {{"a", 3}, {"b", 2}}}, {"error", "no"}});
  sweep::add_findings(study);
  std::vector<bool> front;
  for (const auto& point : study["points"]) front.push_back(point.value("pareto", false));
  CHECK(front == std::vector{true, true, false, true, false, false});
  CHECK(study["picks"]["p"] == Json{{"recommended", 1}, {"fastest", 3}, {"smallest", 0}});
  CHECK(study["sensitivity"]["a"]["values"][1]["time"].get<double>() == Approx(0.25));
  CHECK(study["sensitivity"]["a"]["values"][2]["time"].get<double>() == Approx(9.0 / 8));
}

TEST_CASE("names stay text in the CSV, the page and the picture") {
  const Scratch scratch;
  isovp_json(awkward_sweep(scratch) + Words{"--out", "o", "--picture", "bars.svg"});
  const std::string csv = read_file("o/sweep.csv");
  CHECK_THAT(csv, Catch::StartsWith("design,mul.latency,prime,cycles,"));
  CHECK_THAT(csv,
             Catch::Contains("\r\n\"'" + replaced(awkward_name, "\"", "\"\"") + "\",32,p434,"));
  CHECK(std::ranges::count(csv, '\n') == 9);
  for (const char* file : {"o/report.html", "bars.svg"})
    CHECK_THAT(read_file(file), Catch::Contains("img src") && !Catch::Contains("<img"));
}

TEST_CASE("shards merge into what one machine gives, and a lost one is named") {
  const Scratch scratch;
  const Words words = small_sweep(scratch) + Words{"--out", scratch.path("many")};
  isovp_json(small_sweep(scratch) + Words{"--out", scratch.path("one")});
  for (const char* shard : {"4/4", "1/4", "3/4"}) isovp_json(words + Words{"--shard", shard});
  const json lost = check_failure(1, words + Words{"--merge", "4"}, "lost shard 2 of 4")["lost"];
  CHECK_THAT(lost[0]["rerun"], Catch::EndsWith(" --shard 2/4") && !Catch::Contains("--merge"));
  CHECK_FALSE(fs::exists(scratch.path("many/sweep.csv")));

  isovp_json(words + Words{"--shard", "2/4"});
  isovp_json(words + Words{"--merge", "4"});
  check_same_files(scratch.path("one"), scratch.path("many"));
  check_failure(1, words + Words{"--merge", "4", "--set", "add.latency=2"}, "shards 1, 2, 3, 4");
}

TEST_CASE("Slurm runs the shards of sweep and regress", "[extended]") {
  const Scratch scratch;
  const Words sweep = awkward_sweep(scratch);
  const std::string many = "many $HOME `id` %j 'x";
  const auto on_slurm = [&](const Words& words) {
    return run_program(Words{source_path("tests/platform/sweep/with_slurm"), ISOVP_PROGRAM,
                             "--json", "--out", many, "--slurm", "3"} +
                       words);
  };
  const auto logs = [&] {
    std::set<std::string> names;
    for (const fs::path& path : fs::directory_iterator(many + "/shards")) {
      if (path.extension() == ".log") names.insert(path.filename());
    }
    return names;
  };

  SECTION("sweep") {
    isovp_json(sweep + Words{"--out", "one"});
    // A folder in the place of its result makes shard 2 fail.
    fs::create_directories(many + "/shards/2-of-3.json");
    const Finished first = on_slurm(sweep);
    CAPTURE(first.err);
    CHECK(first.status == 1);
    CHECK(first.json()["error"] == "lost shard 2 of 3");
    REQUIRE(logs().size() == 3);

    for (const std::string& name : logs()) fs::remove(fs::path(many) / "shards" / name);
    fs::remove(many + "/shards/2-of-3.json");
    CHECK(on_slurm(sweep).status == 0);
    CHECK(logs() == std::set<std::string>{"2-of-3.log"});
    check_same_files("one", many);
  }
  SECTION("a quiet sbatch") {
    fs::create_directories(many + "/shards/2-of-3.json");
    CHECK(on_slurm(sweep + Words{"--sbatch=--quiet"}).json()["error"] == "lost shard 2 of 3");
    fs::remove(many + "/shards/2-of-3.json");
    CHECK(on_slurm(sweep + Words{"--sbatch=--quiet"}).status == 0);
    CHECK(on_slurm(sweep + Words{"--seed=2", "--sbatch=-Q", "--sbatch=--partition=none"}).status ==
          2);
  }
  SECTION("a refusal") {
    const Finished refused = on_slurm(sweep + Words{"--sbatch=--partition=none"});
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err,
               Catch::Contains("did not take the job") && Catch::Contains("partition"));
  }
  SECTION("regress") {
    // Failures too, both saved and new.
    const Words regress = {"regress", "--prime", "p434", "--inject", "2", "--count"};
    REQUIRE(isovp(regress + Words{"2", "--seed", "5"}).status == 1);
    fs::copy("regress-failures", "before");
    const json alone = isovp(regress + Words{"7", "--json"}).json();
    fs::remove_all("regress-failures");
    fs::rename("before", "regress-failures");
    const Finished merged = on_slurm(regress + Words{"7"});
    CHECK(merged.status == 1);
    CHECK(without_time(merged.json()) == without_time(alone));
  }
}

TEST_CASE("the report works in a browser", "[extended]") {
  const Scratch scratch;
  const json study = isovp_json(awkward_sweep(scratch) + Words{"--out", "o"});
  const std::string page = scratch.write(
      "page.html", read_file("o/report.html") + "<script>" +
                       read_file(source_path("tests/platform/sweep/use_report.js")) + "</script>");
  Words browser = {"chromium",
                   "--headless",
                   "--disable-gpu",
                   "--disable-quic",
                   "--no-first-run",
                   "--disable-background-networking",
                   "--disable-component-update",
                   "--disable-sync",
                   "--user-data-dir=" + scratch.path("profile"),
                   "--dump-dom"};
  if (geteuid() == 0) browser.emplace_back("--no-sandbox");
  const std::string dom = run_program(browser + Words{"file://" + page}).out;
  REQUIRE(dom.find("SEEN {") != std::string::npos);
  const std::size_t start = dom.find("SEEN {") + 5;
  const json seen = json::parse(dom.substr(start, dom.find(" NEES") - start));

  std::multiset<std::uint64_t> cycles;
  std::size_t front = 0;
  for (const json& point : study["points"]) {
    if (point.contains("cycles")) cycles.insert(point["cycles"]["total"].get<std::uint64_t>());
    front += point.value("pareto", false) ? 1 : 0;
  }
  REQUIRE(cycles.size() == 6);
  std::size_t row = 0;
  for (const std::uint64_t count : cycles) {
    CHECK(seen["rising"][row] == std::to_string(count));
    CHECK(seen["falling"][cycles.size() - ++row] == std::to_string(count));
  }
  CHECK_THAT(seen["falling"].back(), Catch::Contains("mul.latency must be"));
  CHECK(seen["names"][0] == awkward_name);
  CHECK(seen["sensitivity"] == json{"design", "mul.latency"});
  const json counts = {{"dots", 6},   {"front", front}, {"uses", front},
                       {"strays", 0}, {"chosen", 1},    {"frontRows", front},
                       {"images", 0}, {"scripts", 3},   {"fetched", 0}};
  for (const auto& [name, count] : counts.items()) {
    CAPTURE(name);
    CHECK(seen[name] == count);
  }
}

}  // namespace isovp::test
