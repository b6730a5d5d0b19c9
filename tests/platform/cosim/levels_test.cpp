#include "tests/support/rtl.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;

/// The cycle level is held to the official answers by other tests.
void require_first_answer_in_lockstep(const std::string& prime,
                                      const std::string& design = "falu") {
  const auto kem = [&](const char* level) {
    return isovp_json({"kem", "--design", design, "--prime", prime, "--level", level});
  };
  const nlohmann::json cycle = kem("cycle");
  const nlohmann::json cosim = kem("cosim");
  for (const char* key : {"pk", "sk", "ct", "ss", "cycles", "rounds", "ops"}) {
    CAPTURE(design, prime, key);
    CHECK(cosim.at(key) == cycle.at(key));
  }
  const nlohmann::json& ops = cosim["ops"];
  CHECK(ops["checked"] >= ops["mul"].get<int>() + ops["add"].get<int>() + ops["sub"].get<int>());
}

void require_corners_on_rtl(const std::string& prime) {
  for (const char* level : {"rtl", "cosim"}) {
    const nlohmann::json result = isovp_json(
        {"vectors", source_path("tests/data/corners/" + prime + ".txt"), "--level", level});
    CAPTURE(prime, level);
    CHECK(result["passed"] > 200);
    CHECK(result["failed"] == 0);
  }
}

TEST_CASE("p434's first known answer passes in lockstep") {
  require_first_answer_in_lockstep("p434");
}

TEST_CASE("the larger primes' first known answers pass in lockstep", "[extended]") {
  require_first_answer_in_lockstep(GENERATE("p503", "p610", "p751"));
}

TEST_CASE("the other papers' designs pass a known answer in lockstep") {
  require_first_answer_in_lockstep("p434", GENERATE("cgrha", "qmm2", "ffm2-soc"));
}

TEST_CASE("the slower of those designs pass a known answer in lockstep", "[extended]") {
  require_first_answer_in_lockstep("p610", GENERATE("qmm3", "effm", "ffm1", "ffm2"));
}

TEST_CASE("words of more than 64 bits run at every level, from an image, and under regress") {
  const WorkingFolder folder;
  const std::vector<std::string> wide = {"--design", "falu-dual", "--prime",
                                         "p434",     "--set",     "ram.words=1024"};
  const auto on_wide = [&](std::vector<std::string> words) {
    words.insert(words.end(), wide.begin(), wide.end());
    return isovp_json(words);
  };
  // Lane 1 reads r1000 with the word's highest bits.
  folder.write("wide.s",
               ".entry main\n.in x r1000\n.out y r2\n.const r1 5\n"
               "a: read2 r1, r1000\nwait 2\nwrite r2, sub2 a | return\n");
  on_wide({"asm", "wide.s"});
  for (const char* level : {"tlm", "cycle", "rtl", "cosim"}) {
    CAPTURE(level);
    CHECK(isovp_json({"run", "wide.img", "--in", "x=3", "--level", level})["out"]["y"] == "0x2");
  }
  CHECK(on_wide({"regress", "--count", "20"})["failed"] == 0);
}

TEST_CASE("p434's corners pass on the RTL") { require_corners_on_rtl("p434"); }

TEST_CASE("the larger primes' corners pass on the RTL", "[extended]") {
  require_corners_on_rtl(GENERATE("p503", "p610", "p751"));
}

TEST_CASE("a known answer does not depend on how the RTL powers up") {
  const nlohmann::json known = isovp_json({"kem", "--prime", "p434", "--level", "tlm"});
  for (const char* power_up : {"zeros", "ones", "2", "3"}) {
    const nlohmann::json keys = isovp_json({"keygen", "--prime", "p434", "--level", "rtl", "--seed",
                                            known["seed"], "--power-up", power_up});
    CAPTURE(power_up);
    CHECK(keys["pk"] == known["pk"]);
    CHECK(keys["sk"] == known["sk"]);
  }
}

TEST_CASE("the monitors judge the RTL as they do the models") {
  const std::string level = GENERATE("rtl", "cosim");
  const WorkingFolder folder;
  const auto run = [&](std::string_view program, std::vector<std::string> words = {}) {
    words.insert(words.begin(),
                 {"run", folder.write("test.s", program), "--prime", "p434", "--level", level});
    return isovp(words);
  };
  const auto expect = [&](const Finished& finished, int status, const std::string& text) {
    CAPTURE(level, finished.err);
    CHECK(finished.status == status);
    CHECK_THAT(finished.out + finished.err, Contains(text));
  };
  expect(run(short_program), 0, "0xf");
  expect(run(short_program, {"--inject", "2"}), 1,
         level == "rtl" ? "`add` differs from GMP in cycle 23" : "first disagree in cycle 23");
  expect(run(short_program, {"--inject", "3"}), 2, "past the end");
  expect(run(short_program, {"--max-cycles", "30"}), 3, "in cycle 30 ");
  // In these the RTL collects or runs what it powered up with, and the model zeros.
  expect(run(".const r1 3\np: read r1, r1\nwait 15\nwrite r2, mul p | return\n"), 3,
         "1 cycle early");
  expect(run("p: read r1, r1\nwait 3\nwrite r2, add p | return\n"), 3, "never written");
  expect(run("cursor 4\ncopy 0, 1\nreturn\n"), 3, "never written");
  expect(run("nop\n"), 3, "`return` is missing");
}

TEST_CASE("what the RTL levels cannot do is bad input") {
  const auto expect = [](std::vector<std::string> words, const std::string& text) {
    words.insert(words.begin(), {"kem", "--prime", "p434"});
    const Finished finished = isovp(words);
    CHECK(finished.status == 2);
    CHECK_THAT(finished.err, Contains(text));
  };
  expect({"--level", "rtl", "--set", "mul.count=2"}, "mul.count is 2");
  expect({"--level", "rtl", "--power-up", "twos"}, "zeros, ones or a seed");
  expect({"--rtl", source_path("models/rtl")}, "--rtl needs --level rtl");

  const RtlCopy broken;
  broken.edit("isovp_ram.sv", "if (read_i)", "if (raed_i)");
  expect({"--level", "cosim", "--rtl", broken.path()}, "%Error: isovp_ram.sv:");

  const Scratch empty;
  setenv("PATH", empty.path().c_str(), 1);
  expect({"--level", "cosim"}, "install the package verilator");
}

}  // namespace
}  // namespace isovp::test
