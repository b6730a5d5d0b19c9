#include <fmt/format.h>

#include "tests/platform/cli/command_line.hpp"
#include "tests/support/branches.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

/// With x = 2, `total` is 4, 24 and 156 after the runs of the loop, and r is 312.
constexpr std::string_view program = R"(kernel grow(a: fp, b: fp) -> (c: fp) {
  c = a * b
}
routine plus(a: fp, b: fp) -> (sum: fp) {
  sum = a + b
}
routine main(x: fp) -> (r: fp) {
  total = x - x * x + x
  factor = x
  repeat 3 {
    total = grow(plus(total, x), factor)
    factor = plus(factor, x)
  }
  r = total * x
}
)";

Words with_commands(Words words, const Words& commands) {
  for (const std::string& command : commands) words.insert(words.end(), {"-x", command});
  return words;
}

class Debugging {
 protected:
  [[nodiscard]] Words start() const { return {"debug", file_, "--in", "x=2"}; }
  [[nodiscard]] json replies(const Words& commands) const {
    return isovp_json(with_commands(start(), commands))["commands"];
  }
  [[nodiscard]] const Scratch& scratch() const { return scratch_; }

 private:
  Scratch scratch_;
  std::string file_ = scratch_.write("my program.uc", program);
};

std::string output(const json& reply) { return reply["output"]; }

TEST_CASE_METHOD(Debugging, "debug breaks on a routine, a line and a cycle") {
  const json kernel = replies({"break grow", "c", "c", "print a b", "stack", "finish", "print c"});
  CHECK(kernel[3]["values"] == json{{"a", "0x6"}, {"b", "0x4"}});
  CHECK_THAT(output(kernel[4]), Contains("#0 grow") && Contains("#1 main.loop, run 2 of 3") &&
                                    Contains("#2 main, since cycle 1"));
  CHECK(kernel[6]["values"]["c"] == "0x18");

  CHECK_THAT(output(replies({"break plus", "c"})[1]), Contains("in plus") && Contains(":5: sum ="));

  const json line = replies({"break my program.uc:14", "c", "print total", "c", "print r"});
  CHECK_THAT(output(line[1]), Contains("breakpoint 1") && Contains("r = total * x"));
  CHECK(line[2]["values"]["total"] == "0x9c");
  CHECK_THAT(output(line[3]), Contains("the run is over"));
  CHECK(line[4]["values"]["r"] == "0x138");

  // Cycle 9 lies within a `wait`.
  const json cycle =
      replies({"break cycle 9", "c", "pipeline", "c", "back-continue", "delete 1", "rc"});
  CHECK(cycle[1]["cycle"] == 9);
  CHECK_THAT(output(cycle[2]), Contains("cycle 9: wait") && Contains("mul     r1 (x), r1 (x)"));
  CHECK(cycle[4]["cycle"] == 9);
  CHECK(cycle[6]["cycle"] == 1);
}

TEST_CASE_METHOD(Debugging, "debug watches a variable and a RAM word in both directions") {
  const json named = replies({"watch c", "c", "c", "c", "back-continue", "back-tick", "print c"});
  const Words expected = {"0x4", "0x18", "0x9c", "0x18"};
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK(named[i + 1]["values"].front() == expected[i]);
  CHECK(named[6]["values"]["c"] == "0x4");
  CHECK_THAT(output(named[6]), Contains("a write is due"));

  const json word = replies({"print r2", "watch r2", "c"});
  CHECK(word[0]["values"]["r2"].is_null());
  CHECK(word[2]["values"]["r2"] == "0x138");
}

TEST_CASE_METHOD(Debugging, "stepping back retraces the steps forward") {
  constexpr std::size_t steps = 12;
  Words commands(steps, "step");
  commands.insert(commands.end(), steps, "back");
  const json trail = replies(commands);
  for (std::size_t i = 0; i + 1 < steps; ++i) {
    CHECK(trail[i]["cycle"] < trail[i + 1]["cycle"]);
    CHECK(trail[i]["output"] == trail[2 * steps - 2 - i]["output"]);
  }
  CHECK(trail.back()["cycle"] == 1);

  for (const json& reply : replies(Words(6, "next")))
    CHECK_THAT(output(reply), !Contains("in grow"));
  const json ticks = replies({"tick 7", "tick", "back-tick 3", "back-tick 100"});
  CHECK(ticks[1]["cycle"] == 9);
  CHECK(ticks[2]["cycle"] == 6);
  CHECK(ticks[3]["cycle"] == 1);
}

TEST_CASE_METHOD(Debugging, "a script, standard input and -x give the same transcript") {
  const std::string script = "# a comment\nbreak 14\n\ncontinue\nlist\nvariables\nquit\nstep\n";
  const Finished piped = isovp(start(), script);
  CHECK(piped.status == 0);
  CHECK_THAT(piped.out, Contains("(isovp) list\n") && Contains("=>   14    r = total * x\n") &&
                            Contains("\ntotal = 0x9c") && !Contains("step"));
  Words from_file = start();
  from_file.insert(from_file.end(), {"--script", scratch().write("script", script)});
  CHECK(isovp(from_file).out == piped.out);
  CHECK(isovp(with_commands(start(), {"break 14", "continue", "list", "variables", "quit"})).out ==
        piped.out);
}

TEST_CASE_METHOD(Debugging, "a bad command ends a script and names its line") {
  const auto [command, cause] = GENERATE(table<std::string, std::string>({
      {"contineu", "did you mean 'continue'"},
      {"print totl", "did you mean 'total'"},
      {"print $number", "control.branches"},
      {"print r999", "r1 to r255"},
      {"break 13", "the next that has is 14"},
      {"break other.uc:2", "no file 'other.uc'"},
      {"break gorw", "no routine 'gorw'"},
      {"break cycle 99999", "does not come to"},
      {"watch x", "never writes x"},
      {"step -1", "not a number"},
      {"goto", "takes CYCLE"},
      {"delete 3", "no breakpoint 3"},
      {"bytes 4090 7", "0 to 4095"},
  }));
  const Finished run = isovp(start(), "help\n" + command + "\nstack\n");
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains("standard input:2: ") && Contains(cause));
  CHECK_THAT(run.out, Contains("back-continue") && !Contains("#0"));
}

TEST_CASE_METHOD(Debugging, "debug goes to where a run fails, and exits as the run does") {
  const std::string early = scratch().write(
      "early.s",
      ".const r1 3\n.name three r1\ni: read three, three\nwait 15\nwrite r2, mul i | return\n");
  const Finished hazard = isovp({"debug", early, "-x", "c", "-x", "pipeline", "-x", "print three"});
  CHECK(hazard.status == 3);
  CHECK_THAT(hazard.out,
             Contains("1 cycle early") && Contains("1       18  mul") && Contains("three = 0x3"));

  const std::string wrong =
      scratch().write("wrong.uc",
                      "kernel k(a: fp) -> (r: fp) {\n r = a * a\n assert r == a + a\n}\n"
                      "routine f(a: fp) -> (b: fp) { b = k(a + 1) }\n");
  const Finished asserted =
      isovp(with_commands({"debug", wrong, "--in", "a=2", "--json"}, {"c", "c", "print b"}));
  CHECK(asserted.status == 1);
  CHECK_THAT(output(asserted.json()["commands"][0]), Contains("the assertion fails"));
  CHECK(asserted.json()["commands"][2]["values"]["b"] == "0x9");

  // The replay has the spoilt bit too, also after going back.
  Words spoilt = with_commands(start(), {"c", "print r", "goto 1", "c", "print r"});
  spoilt.insert(spoilt.end(), {"--inject", "1"});
  CHECK(isovp(spoilt).status == 1);
  spoilt.emplace_back("--no-check");
  const json seen = isovp_json(spoilt)["commands"];
  const json run = isovp_json({"run", start()[1], "--in", "x=2", "--inject", "1", "--no-check"});
  CHECK(run["out"]["r"] != "0x138");
  CHECK(seen[1]["values"] == run["out"]);
  CHECK(seen[4]["values"] == run["out"]);
}

json branch_replies(const std::string& n, const Words& commands) {
  return isovp_json(with_commands(on_branches_sample("debug", n, "2"), commands))["commands"];
}

TEST_CASE("debug follows jumps and counted calls") {
  const json calls = branch_replies("3", {"break 35", "c", "pipeline", "print $number", "step",
                                          "step 3", "stack", "finish", "print x", "rc", "next"});
  CHECK_THAT(output(calls[2]), Contains("call_times double   (3 runs)"));
  CHECK(calls[3]["values"]["$number"] == 3);
  CHECK_THAT(output(calls[6]),
             Contains("#0 double, run 2 of 3") && Contains("#1 main") && Contains(":35"));
  CHECK(calls[8]["values"]["x"] == "0x18");
  CHECK(calls[10]["output"] == calls[7]["output"]);
  CHECK_THAT(output(branch_replies("0", {"break 35", "c", "step"})[2]),
             Contains("call count_down"));

  // The loop goes back to the routine's first word, which is no new run of it.
  const json loop = branch_replies("2", {"break count_down", "c", "c", "rc", "break 14", "c",
                                         "pipeline", "c", "c", "pipeline", "stack"});
  CHECK_THAT(output(loop[2]), Contains("the run is over"));
  CHECK(loop[3]["cycle"] == loop[1]["cycle"]);
  CHECK_THAT(output(loop[6]), Contains("(not taken)"));
  CHECK_THAT(output(loop[9]), Contains("(taken)"));
  CHECK_THAT(output(loop[10]),
             Contains(fmt::format("#0 count_down, since cycle {}", loop[1]["cycle"].get<int>())));
}

TEST_CASE("debug watches uints and indexed writes") {
  const json counted =
      branch_replies("2", {"print n left", "watch left", "c", "c", "c", "rc", "variables"});
  CHECK(counted[0]["values"] == json{{"n", 2}, {"left", nullptr}});
  CHECK(counted[2]["values"] == json{{"left", 2}});
  CHECK(counted[4]["values"] == json{{"left", 0}});
  CHECK(counted[5]["values"] == json{{"left", 1}});
  CHECK(counted[6]["values"] == json{{"x", "0xc"}, {"n", 2}, {"i", 2}, {"left", 1}, {"count", 2}});

  for (const char* watched : {"watch third", "watch r10"}) {
    const json indexed = branch_replies(
        "2", {watched, "watch r8", "c", "print third r8", "back-tick", "pipeline", "c", "c"});
    CHECK_THAT(output(indexed[2]), Contains("breakpoint 1") && !Contains("breakpoint 2"));
    CHECK(indexed[3]["values"] == json{{"third", "0xc"}, {"r8", nullptr}});
    CHECK_THAT(output(indexed[5]), Contains("(writes r10)") && Contains("r10 (third)"));
    CHECK_THAT(output(indexed[7]), Contains("the run is over"));
  }
}

TEST_CASE("debug shows the uints and bits of microcode, through loops and branches") {
  const Scratch scratch;
  const std::string file = scratch.write("roots.uc", R"(ram found: bit
routine main(a: public fp, n: uint) -> (hits: uint, x: fp) {
  hits, x, found = 0, a, 0
  repeat i in 0..n {
    differs = x != 3
    if not differs { hits, found = hits + 1, 1 }
    x = x + 1
  }
  if found { x = 2 * x }
}
)");
  const auto replies = [&](const Words& commands) {
    const Words start = {"debug", file, "--design", "mont", "--in", "a=2", "--in", "n=3"};
    return isovp_json(with_commands(start, commands))["commands"];
  };
  const json seen = replies({"break 7", "c", "print i differs found", "c",
                             "print i differs found hits", "c", "print differs", "c", "print x"});
  CHECK(seen[2]["values"] == json{{"i", 0}, {"differs", 1}, {"found", 0}});
  CHECK(seen[4]["values"] == json{{"i", 1}, {"differs", 0}, {"found", 1}, {"hits", 1}});
  CHECK(seen[6]["values"] == json{{"differs", 1}});
  CHECK(seen[8]["values"] == json{{"x", "0xa"}});

  const json watched = replies({"watch differs", "c", "c"});
  CHECK(watched[1]["values"] == json{{"differs", 1}});
  CHECK(watched[2]["values"] == json{{"differs", 0}});
}

TEST_CASE("debug goes back through a long run that data steers") {
  const json seen =
      branch_replies("2000", {"goto 50000", "variables", "stack", "c", "goto 50000", "variables",
                              "stack", "watch left", "rc", "back 7", "print left"});
  CHECK(seen[1] == seen[5]);
  CHECK(seen[2] == seen[6]);
  CHECK(seen[10]["values"]["left"] == seen[1]["values"]["left"].get<int>() + 1);
}

TEST_CASE("debug stops before an index that is out of range") {
  const Finished run =
      isovp(with_commands(on_branches_sample("debug", "1", "7"), {"c", "print $number i"}));
  CHECK(run.status == 3);
  CHECK_THAT(run.out, Contains("the run fails here: an index is out of range") &&
                          Contains("branches.s:38: bound 4\n(isovp)") &&
                          Contains("$number = 7\ni = 7 "));
}

TEST_CASE("debug replays a whole decapsulation") {
  const Words options = {"--prime", "p434", "--level", "tlm"};
  Words words = {"debug", "--entry", "decaps"};
  words.insert(words.end(), options.begin(), options.end());
  const json seen = isovp_json(with_commands(
      words,
      {"goto 100000", "variables", "c", "print ss", "break ladder.loop", "rc", "stack",
       "goto 100000", "variables", "delete", "break push_through", "c", "stack"}))["commands"];
  const json run = isovp_json({"kem", "--prime", "p434", "--level", "tlm"});
  CHECK(seen[2]["cycle"] == run["cycles"]["decaps"].get<int>() + 1);
  CHECK(seen[3]["values"]["ss"] == run["ss"]);
  CHECK_THAT(output(seen[6]), Contains("run 216 of 216") && Contains("isogen2"));
  CHECK(seen[1]["values"]["point.x"].size() == 2);
  CHECK(seen[8] == seen[1]);
  CHECK_THAT(output(seen[12]), Contains("#0 push_through_3_"));
}

}  // namespace
}  // namespace isovp::test
