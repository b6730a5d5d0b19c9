#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {
namespace {

using nlohmann::json;

/// `debug` on one program.
class Session {
 public:
  Session(const std::string& text, const Words& options)
      : start_(Words{"debug", scratch_.write("a.uc", text), "--level", "tlm"} + options) {}

  [[nodiscard]] Words command(const Words& commands) const {
    Words words = start_;
    for (const std::string& each : commands) words.insert(words.end(), {"-x", each});
    return words;
  }
  /// The reply to the last command.
  [[nodiscard]] json after(const Words& commands) const {
    return isovp_json(command(commands))["commands"].back();
  }
  [[nodiscard]] json values(const Words& commands) const { return after(commands)["values"]; }
  [[nodiscard]] std::string text(const Words& commands) const { return after(commands)["output"]; }

 private:
  Scratch scratch_;
  Words start_;
};

const std::string chain =
    R"(routine f(a: fp2, b: fp2, k: bytes[2]) -> (r: fp2, early: fp2, o: bytes[2]) {
  early = a * a
  t = a * b
  a = a + t
  r = a * t
  o = k
}
)";
const Words chain_inputs = {"--prime", "p434", "--in", "a=2,1", "--in", "b=3,0", "--in", "k=0A0B"};

const std::string steered = R"(kernel grow(a: fp) -> (c: fp) { c = a + a }
routine f(table: fp[4], n: uint) -> (r: fp) {
  r = 0
  i = uint(0)
  while i < n {
    r = grow(r) + table[i]
    i = i + 1
  }
}
)";
const Words steered_inputs = {"--design", "mont",       "--prime",    "2^61-1",    "--in",
                              "n=3",      "--in",       "table[0]=1", "--in",      "table[1]=2",
                              "--in",     "table[2]=3", "--in",       "table[3]=4"};

TEST_CASE("debug computes with field values, integers and bytes") {
  const Session session(chain, chain_inputs);
  for (const auto& [expression, value] : std::vector<std::pair<std::string, json>>{
           {"a * a - 1", {"0x2", "0x4"}},
           {"a^3 / a == a * a", 1},
           {"a^(P^60 + 1) == a * a and (a - a)^(P * P - 1) == 0 and a^0 == 1", 1},
           {"a^-1 * inv(b) * b * a", {"0x1", "0x0"}},
           {"(a * fp2(0, 1)).re + 2", "0x1"},
           {"-b.re + P + 4", "0x1"},
           {"is_square(a * a) and not is_square(-b.re * b.re)", 1},
           {"-7 / 2", -4},
           {"int(a.re) << 40", "0x20000000000"},
           {"k[1] % 4 + $cycle", 4},
           {"k[1..2] ++ to_bytes(a)[0..1]", "0B02"},
           {"int(k) == 0x0b0a or 1 / 0", 1}}) {
    CHECK(session.values({"print " + expression}) == json{{expression, value}});
  }
  CHECK(session.values({"print k[0], b, 1 + 1"}) ==
        json{{"k[0]", 10}, {"b", {"0x3", "0x0"}}, {"1 + 1", 2}});
  for (const auto& [command, cause] :
       std::vector<std::pair<std::string, std::string>>{{"print a +", "expected a value"},
                                                        {"print a + tt", "called 'tt'"},
                                                        {"print t + 1", "t has no value yet"},
                                                        {"print a < b", "takes an integer"},
                                                        {"print a + k", "bytes are no number"},
                                                        {"print k[2]", "leaves the 2 bytes"},
                                                        {"print 2^(2^40)", "more than 65536 bits"},
                                                        {"print sqr(a)", "unknown function"},
                                                        {"break 4 if", "must follow"},
                                                        {"print\u00a0a", "write plain ASCII"},
                                                        {"break 4 if q == 1", "called 'q'"},
                                                        {"set t = 1", "not written yet"},
                                                        {"set a.re = b", "takes no fp2"},
                                                        {"set k = 1", "takes 2 bytes"},
                                                        {"set a + 1 = 1", "can be set"}}) {
    check_failure(2, session.command({command}), cause);
  }
}

TEST_CASE("a breakpoint on a line shows its inputs, and `set` there reaches the whole line") {
  const Words design = GENERATE(values<Words>({{"--design", "falu"},
                                               {"--design", "falu-dual"},
                                               {"--design", "mont"},
                                               {"--design", "qmm2"},
                                               {"--set", "mul.interval=16"}}));
  CAPTURE(design);
  const Session session(chain, chain_inputs + design);
  CHECK(session.values({"break 4", "c", "print a t"}) ==
        json{{"a", {"0x2", "0x1"}}, {"t", {"0x6", "0x3"}}});
  CHECK(session.values({"break 5", "c", "print a t"}) ==
        json{{"a", {"0x8", "0x4"}}, {"t", {"0x6", "0x3"}}});
  CHECK(session.values({"break 4", "c", "set t = 1, 0", "set a = a + 1", "set k = \"0102\"", "c",
                        "print r early o"}) ==
        json{{"r", {"0x4", "0x1"}}, {"early", {"0x3", "0x4"}}, {"o", "0102"}});
}

TEST_CASE("of two lines that stop at one word, the names are those of the one that stopped") {
  // Lines 3 and 5 both wait for t, and line 4 is done by then.
  const Session session(R"(routine f(a: fp, b: fp) -> (u: fp, s: fp) {
  t = a * b
  u = t + a
  a = b + b
  s = t * a
})",
                        {"--design", "mont", "--prime", "p434", "--in", "a=2", "--in", "b=3"});
  CHECK_THAT(
      session.text({"break 3", "break 5", "c"}),
      Catch::Contains("stopped by breakpoint 1") && Catch::Contains("stopped by breakpoint 2"));
  CHECK(session.values({"break 3", "break 5", "c", "print a"})["a"] == "0x2");
  CHECK(session.values({"break 3 if b == 0", "break 5", "c", "print a"})["a"] == "0x6");
}

TEST_CASE("a condition decides whether a breakpoint stops") {
  const Session session(steered, steered_inputs);
  CHECK(session.values({"break grow if a == 4", "c", "print i, table[i]"}) ==
        json{{"i", 2}, {"table[2]", "0x3"}});
  CHECK(session.values({"watch i if i > 1", "c", "print i"})["i"] == 2);
  CHECK(session.values({"goto 9999", "break grow if i == 1", "back-continue", "print a"})["a"] ==
        "0x1");
  CHECK(session.values({"break grow if i == 2", "condition 1", "c", "print i"})["i"] == 0);
  CHECK_THAT(session.text({"break cycle 5 if i == 9", "c"}), Catch::Contains("the run is over"));
  CHECK_THAT(session.text({"break grow if table[i + 9] == 0", "c"}),
             Catch::Contains("cannot be evaluated"));
}

TEST_CASE("a value that is set steers the rest of the run, on every pass") {
  const Session session(steered, steered_inputs);
  CHECK(session.values({"c", "print r"})["r"] == "0xb");
  CHECK(session.values({"set n = 4", "c", "print r"})["r"] == "0x1a");
  const Words skip = {"watch i if i == 1", "c", "set i = 2", "delete", "c"};
  CHECK(session.values(skip + Words{"print r"})["r"] == "0x5");
  CHECK(session.values(skip + Words{"goto 1", "c", "print r"})["r"] == "0x5");
  // A change drops those of later cycles.
  CHECK(session.values(skip + Words{"goto 1", "set table[0] = 2", "c", "print r"})["r"] == "0xf");
  CHECK_THAT(session.text({"set n = 9", "c"}),
             Catch::Contains("the run fails here") && Catch::Contains("index"));
}

TEST_CASE("debug and profile draw the inputs that are not given") {
  const Scratch scratch;
  const std::string file = scratch.write("a.uc", chain);
  const json profile = isovp_json(Words{"profile", file, "--in", "a=1,1"} + quickly);
  const json debug = isovp_json(Words{"debug", file, "--in", "a=1,1", "-x", "print k"} + quickly);
  CHECK(profile["drawn"].size() == 2);
  CHECK(debug["drawn"] == profile["drawn"]);
  CHECK(debug["commands"][0]["values"]["k"] == debug["drawn"]["k"]);
}

TEST_CASE("debug and profile take their inputs from a pipe") {
  const Scratch scratch;
  const std::string file = scratch.write("a.uc", chain);
  for (const std::string command : {"debug", "profile"}) {
    const auto run = run_program(Words{"bash", "-c",
                                       R"("$@" --inputs <(echo '{"a": [1, 1]}') --json </dev/null)",
                                       "bash", isovp_path(), command, file} +
                                 quickly);
    INFO(run.out);
    REQUIRE(run.status == 0);
    const json drawn = json::parse(run.out)["drawn"];
    CHECK(drawn.size() == 2);
    CHECK(!drawn.contains("a"));
  }
}

}  // namespace
}  // namespace isovp::test
