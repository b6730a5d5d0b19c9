// What the tools write about a program: its profile, its listing and its traces.

#include <filesystem>

#include <fmt/format.h>

#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/platform/cli/command_line.hpp"
#include "tests/support/branches.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

std::string golden(const std::string& name) { return source_path("traces/golden/" + name); }

Words run_sample() {
  return {"run", golden("sample.s"), "--prime", "p434", "--in", "a=3", "--in", "b=-4"};
}

std::uint64_t sum_of(const json& rows, const char* key) {
  std::uint64_t sum = 0;
  for (const json& row : rows) sum += row[key].get<std::uint64_t>();
  return sum;
}

json row_named(const json& rows, const std::string& name) {
  for (const json& row : rows) {
    if (row["name"] == name) return row;
  }
  FAIL("there is no row " << name);
  return {};
}

TEST_CASE("a profile's cycles add up to the run's") {
  const Words options = Words{"--prime", "p434", "--level", "tlm"} +
                        GENERATE(Words{}, Words{"--firmware", "tuned"},
                                 Words{"--set", "mul.interval=3", "--set", "ram.transfer_cycles=2",
                                       "--set", "mul.count=2", "--set", "mul.field=fp2"});
  CAPTURE(options);
  const json profile = isovp_json(Words{"profile"} + options);
  const json run = isovp_json(Words{"kem"} + options);
  REQUIRE(profile["cycles"] == run["cycles"]);
  const std::uint64_t total = run["cycles"]["total"];
  const std::uint64_t idle = profile["idle"]["total"];
  for (const char* view : {"routines", "kernels", "lines"}) {
    CAPTURE(view);
    CHECK(sum_of(profile[view], "cycles") == total);
    CHECK(sum_of(profile[view], "idle") == idle);
    CHECK(sum_of(profile[view], "mul") == run["ops"]["mul"]);
  }
  std::uint64_t explained = 0;
  for (const auto& [reason, cycles] : profile["idle"].items())
    explained += reason == "total" ? 0 : cycles.get<std::uint64_t>();
  CHECK(explained == idle);
  CHECK(profile["ports"]["read"]["operations"] == total - idle);
  CHECK(row_named(profile["kernels"], "encaps")["with_callees"] == run["cycles"]["encaps"]);
  CHECK(row_named(profile["kernels"], "isogen2")["runs"] == 2);
  CHECK(row_named(profile["routines"], "evaluate")["mul"] > 0);
}

TEST_CASE("a profile gives each idle cycle its reason") {
  const Scratch scratch;
  const std::string file = scratch.write("idle.s", R"(.const r1 3
.routine f
a: read r1, r1        # 2
   wait 16
   write r2, mul a    # 19: 17 cycles for the product
b: read r2, r2        # 20
   wait 2             # A move in 22 would be written back in 24, as the sum is
c: read r1, r1        # 23
   write r3, add b
   write r4, select c | return
.entry main
   call f
   permute
d: read r1 | start convert
   wait 32
   read r1 | start convert
   write r5, convert d | return
)");
  const json profile = isovp_json({"profile", file, "--prime", "p434"});
  json idle = profile["idle"];
  for (const auto& [reason, cycles] : profile["idle"].items()) {
    if (cycles == 0) idle.erase(reason);
  }
  CHECK(idle == json{{"mul_result", 17},
                     {"write_port", 1},
                     {"slack", 1},
                     {"drain", 3},
                     {"call", 1},
                     {"bytes", 24},
                     {"unit_busy", 32},
                     {"total", 79}});
  CHECK(profile["units"]["mul"]["operations"] == 1);
  CHECK(profile["units"]["convert"]["busy_cycles"] == 33);
  CHECK(profile["ports"]["write"]["operations"] == 4);
  CHECK(profile["lines"][0]["line"] == 15);
  CHECK(row_named(profile["kernels"], "f")["cycles"] == 24);
}

TEST_CASE("a profile counts what the data made a program do") {
  const unsigned n = GENERATE(0U, 1U, 5000U);
  CAPTURE(n);
  const json profile = isovp_json(on_branches_sample("profile", std::to_string(n), "1"));
  const json run = isovp_json(on_branches_sample("run", std::to_string(n), "1"));
  REQUIRE(profile["cycles"] == run["cycles"]);
  for (const char* view : {"routines", "kernels", "lines"}) {
    CHECK(sum_of(profile[view], "cycles") == run["cycles"]["total"]);
    CHECK(sum_of(profile[view], "add_sub") == n);
  }
  const json loop = row_named(profile["kernels"], "count_down");
  CHECK(loop["runs"] == 1);
  CHECK(loop["with_callees"] == 37 * n + 12);
  CHECK(loop["cycles"] == loop["with_callees"]);
  if (n != 0) {
    CHECK(row_named(profile["kernels"], "double")["runs"] == n);
    CHECK(row_named(profile["kernels"], "double")["with_callees"] == 5 * n);
  }
  CHECK(profile["idle"]["call"] == 3);
  CHECK(profile["idle"]["bytes"] == 0);
  CHECK(profile["idle"]["branches"] == 37 * n + 11 + 47);
  REQUIRE(profile["jumps"].size() == 1);
  CHECK(profile["jumps"][0]["text"] == "jump_unless done");
  CHECK(profile["jumps"][0]["runs"] == n + 1);
  CHECK(profile["jumps"][0]["taken"] == 1);
}

TEST_CASE("a listing gives each word its cycle and source line") {
  const Scratch scratch;
  const std::string file = scratch.write(
      "f.uc", "routine f(a: fp) -> (r: fp) {\n  r = a\n  repeat 5 {\n    r = r * a\n  }\n}\n");
  const std::string listing = scratch.path("f.lst");
  const json made = isovp_json({"asm", file, "--listing", listing});
  CHECK(made["listing"] == listing);
  const int cycles = isovp_json({"run", file, "--in", "a=2"})["cycles"]["total"];
  CHECK_THAT(read_file(listing),
             Contains("f.loop: 18 cycles\n") && Contains(fmt::format("\nf: {} cycles\n", cycles)) &&
                 Contains("f.uc:4  r = r * a\n") && Contains("      2      16  wait 16") &&
                 Contains("91  call f.loop, 5"));

  for (const std::string& bad : {file, scratch.path("f.img"), scratch.path("no/f.lst")})
    CHECK(isovp({"asm", file, "--listing", bad}).status == 2);
  CHECK_THAT(read_file(file), Contains("repeat 5"));

  isovp_json({"asm", scratch.write("loop.s", ".entry f\ncall f\nreturn"), "--listing", listing});
  CHECK_THAT(read_file(listing), Contains("f: ? cycles"));
}

TEST_CASE("every level writes the golden traces") {
  const std::string level = GENERATE("tlm", "cycle", "rtl", "cosim");
  CAPTURE(level);
  const Scratch scratch;
  isovp_json(run_sample() + Words{"--level", level, "--trace", scratch.path("a.log"), "--trace",
                                  scratch.path("a.json")});
  CHECK(read_file(scratch.path("a.log")) == read_file(golden("sample.log")));
  CHECK(read_file(scratch.path("a.json")) == read_file(golden("sample.json")));
  CHECK(json::parse(read_file(golden("sample.json")))["traceEvents"].size() > 10);
}

TEST_CASE("every level writes the golden traces of a program with branches") {
  const std::string level = GENERATE("tlm", "cycle", "cosim");
  CAPTURE(level);
  const Scratch scratch;
  const Words traces = {
      "--level", level, "--trace", scratch.path("a.log"), "--trace", scratch.path("a.json")};
  isovp_json(on_branches_sample("run", "2", "2") + traces);
  CHECK(read_file(scratch.path("a.log")) == read_file(golden("branches.log")));
  CHECK(read_file(scratch.path("a.json")) == read_file(golden("branches.json")));
  const json events = json::parse(read_file(scratch.path("a.json")))["traceEvents"];
  CHECK(row_named(events, "jump_unless")["args"]["taken"] == false);
  CHECK(row_named(events, "select")["args"]["writes"] == "r10");
  CHECK(row_named(events, "double")["ts"] == row_named(events, "call_times")["ts"].get<int>() + 2);

  CHECK(isovp(on_branches_sample("run", "0", "4") + traces).status == 3);
  CHECK_THAT(read_file(scratch.path("a.log")),
             Contains("call_times double, 0\n") && Catch::EndsWith("end: bad index\n"));
}

TEST_CASE("a trace window counts through all runs, and cuts slices at its ends") {
  const Scratch scratch;
  const Words kem = {"kem", "--prime", "p434", "--level", "tlm", "--no-check"};
  const int keygen = isovp_json(kem)["cycles"]["keygen"];
  const int from = keygen - 500;
  const int to = keygen + 1500;
  isovp_json(kem + Words{"--trace", scratch.path("a.log"), "--trace", scratch.path("a.json"),
                         "--trace-window", fmt::format("{}:{}", from, to)});

  const std::string log = read_file(scratch.path("a.log"));
  CHECK_THAT(log, Contains("end: done") && Contains("start encaps") && !Contains("start keygen"));
  for (const std::string_view line : split(log, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const int cycle = std::stoi(std::string(line));
    REQUIRE((from <= cycle && cycle <= to));
  }
  const json events = json::parse(read_file(scratch.path("a.json")))["traceEvents"];
  CHECK(row_named(events, "keygen")["ts"] == from);
  CHECK(row_named(events, "keygen")["dur"] == 501);
  CHECK(row_named(events, "encaps")["ts"] == keygen + 1);
  CHECK(row_named(events, "encaps")["dur"] == 1500);
}

TEST_CASE("traces survive a failing run, and bad input spares older ones") {
  const Scratch scratch;
  const Words traces = {"--trace", scratch.path("a.log"), "--trace", scratch.path("a.json")};
  CHECK(isovp(run_sample() + traces + Words{"--inject", "2"}).status == 1);
  const std::string log = read_file(scratch.path("a.log"));
  const std::string good = read_file(golden("sample.log"));
  // The first line that differs is the spoilt operation, and it is the last before the end.
  const auto differs = std::ranges::mismatch(log, good).in1;
  CHECK(std::count(differs, log.end(), '\n') == 2);
  CHECK(log.ends_with("end: stopped by a check\n"));
  const json events = json::parse(read_file(scratch.path("a.json")))["traceEvents"];
  CHECK(row_named(events, "main")["ts"] == 1);

  CHECK(isovp(Words{"run", golden("sample.s")} + traces).status == 2);
  CHECK(read_file(scratch.path("a.log")) == log);

  CHECK(isovp(run_sample() + Words{"--trace", scratch.path("no/a.log")}).status == 2);
  std::filesystem::create_symlink(scratch.path("no/b.log"), scratch.path("b.log"));
  const Finished lost = isovp(run_sample() + Words{"--trace", scratch.path("b.log")});
  CHECK(lost.status == 2);
  CHECK_THAT(lost.err, Contains("cannot write"));
}

}  // namespace
}  // namespace isovp::test
