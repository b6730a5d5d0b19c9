// Long runs take shortcuts: whole blocks, a trailing GMP check, skipped clock edges, and RTL that
// runs ahead. A trace or a single core switches them off, and so shows what they must give.
#include <sched.h>

#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {
namespace {

/// The JSON of a command, which must be the same with a trace, and on one core.
nlohmann::json same_without_shortcuts(const Words& command) {
  const Scratch scratch;
  const bool is_clocked = std::ranges::count(command, "cycle") != 0;
  const Words traced = {"--trace", scratch.path(is_clocked ? "a.vcd" : "a.log"), "--trace-window",
                        "1:2"};
  const auto json_of = [&](const Words& words) {
    nlohmann::json report = run_program(words + Words{"--json"}).json();
    report.erase("wall_s");
    return report;
  };
  CAPTURE(command);
  const Words own = Words{isovp_path()} + command;
  nlohmann::json expected = json_of(own + traced);
  CHECK(json_of(own) == expected);
  CHECK(json_of(Words{"taskset", "-c", std::to_string(sched_getcpu())} + own) == expected);
  return expected;
}

constexpr const char* long_program = R"(
    kernel step(a: fp2, b: fp2) -> (c: fp2, d: fp2) {
      c = a * b + a
      d = b * b - c
    }
    routine f(a: fp2, b: fp2, k: bytes[40]) -> (r: fp2) {
      repeat s in bits(k, 320) {
        a, b = swap(s, a, b)
        a, b = step(a, b)
      }
      r = a + b
    })";

TEST_CASE("a long run gives the same results, counts and failures with every shortcut") {
  const Scratch scratch;
  const std::string program = scratch.write("a.uc", long_program);
  const std::string design = GENERATE("falu", "falu-dual", "mont", "qmm2", "ffm1");
  const std::string level = GENERATE("tlm", "cycle");
  const Words run = {"run", program, "--design", design, "--level", level, "--random", "2"};
  const nlohmann::json whole = same_without_shortcuts(run);
  const int cycles = whole["cycles"]["total"];
  const int operations = whole["ops"]["checked"];
  REQUIRE(cycles > 10'000);

  const Words late_error = {"--inject", std::to_string(operations * 3 / 4)};
  CHECK_THAT(same_without_shortcuts(run + late_error)["error"],
             Catch::Contains("differs from GMP"));
  for (const int limit : {cycles - 1, cycles * 3 / 4, cycles * 3 / 4 + 7}) {
    CHECK_THAT(same_without_shortcuts(run + Words{"--max-cycles", std::to_string(limit)})["error"],
               Catch::Contains("--max-cycles"));
  }
}

TEST_CASE("Verilated RTL that has run ahead goes back for a late error") {
  const Scratch scratch;
  const std::string program = scratch.write("a.uc", long_program);
  const std::string level = GENERATE("rtl", "cosim");
  const Words run = {"run", program, "--prime", "p434", "--level", level, "--random", "1"};
  const nlohmann::json whole = same_without_shortcuts(run);
  REQUIRE(whole["cycles"]["total"] > 10'000);

  const Words late_error = {"--inject", std::to_string(int{whole["ops"]["checked"]} * 3 / 4)};
  CHECK(same_without_shortcuts(run + late_error).contains("error"));
  if (level != "rtl") return;
  // Unchecked, the run goes on from the restored state to a wrong result.
  CHECK(same_without_shortcuts(run + late_error + Words{"--no-check"})["out"] != whole["out"]);
}

#ifndef __SANITIZE_ADDRESS__  // It needs terabytes of address space.
TEST_CASE("a long run needs no second thread") {
  const Scratch scratch;
  const std::string level = GENERATE("tlm", "rtl");
  const Words run = {
      "run", scratch.write("a.uc", long_program), "--prime", "p434", "--level", level, "--random",
      "1"};
  const nlohmann::json expected = isovp_json(run)["out"];
  // A thread's stack would be larger than the address space.
  const Words limited = {"prlimit", "--stack=64000000000", "--as=32000000000", isovp_path()};
  CHECK(run_program(limited + run + Words{"--json"}).json()["out"] == expected);
}
#endif

TEST_CASE("a block that has passed is judged anew when it begins otherwise") {
  const Scratch scratch;
  const auto outcome = [&](const std::string& ending) {
    const std::string program = scratch.write("a.s", R"(
      .entry f
      .in a r1
      .out r r2
        call double, 2000
      )" + ending + R"(
        call double
        return
      .routine double
      sum: read r1, r1
        wait 3
        write r2, add sum | return)");
    return same_without_shortcuts(Words{"run", program, "--in", "a=3"} + quickly);
  };
  CHECK(outcome("")["out"]["r"] == "0x6");
  CHECK_THAT(outcome("c: read r1 | start convert\n wait 33\n write r1, convert c")["error"],
             Catch::Contains("holds a converted word"));
  // An operation that is in flight throughout the block.
  CHECK(outcome("m: read r1, r1\n call double\n wait 10\n write r1, mul m")["out"]["r"] == "0x12");
}

}  // namespace
}  // namespace isovp::test
