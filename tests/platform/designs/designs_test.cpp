#include <fmt/format.h>

#include "models/design/design_file.hpp"
#include "models/design/prime.hpp"
#include "models/reference/fp2.hpp"
#include "models/reference/integers.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

const std::string paper_prime = "2*2^386*3^242-1";

/// The built-in designs that have a ROM.
std::vector<std::string> microcoded_designs() {
  std::vector<std::string> names;
  const json listed = isovp_json({"designs"});
  for (const json& design : listed["designs"]) {
    const std::string name = design["name"];
    const std::string file = source_path("platform/designs/" + name + ".toml");
    if (parse_design(Source::read(file)).system().runs_microcode) names.push_back(name);
  }
  return names;
}

json parts_of(const Fp2Element& x) { return {hex_text(x.re()), hex_text(x.im())}; }

TEST_CASE("a user's program gives the same values on every design that takes its prime") {
  const auto [prime, some_takers] = GENERATE(table<std::string, std::vector<std::string>>(
      {{"p610", {"falu", "falu-dual", "cgrha", "qmm2", "qmm3", "effm", "ffm1", "ffm2"}},
       {paper_prime, {"falu", "qmm2", "effm", "ffm1", "ffm2"}},
       {"5*2^248-1", {"qmm2", "qmm3", "ffm2"}},
       {"2^654*3^233-1", {"qmm2", "ffm2"}},
       {"2^33*3^19-1", {"falu", "ffm2"}},
       {"2^127-1", {"falu", "effm", "ffm1", "ffm2"}}}));
  const Scratch scratch;
  const std::string program = scratch.write("mine.uc", R"(
routine mine(x: fp2, y: fp2) -> (r: fp2, zero: fp2, none: fp2) {
  r = (x * y - 7) * inv(x + y) + x * x
  zero = (x - x) * y
  none = inv(zero)
})");
  const mpz_class p = parse_prime(prime).value;
  const Fp2Element x(p, {.re = p - 1, .im = p / 3});
  const Fp2Element y(p, {.re = p / 2 + 2, .im = 5});
  const json expected = {{"r", parts_of((x * y - x.constant(7)) / (x + y) + x * x)},
                         {"zero", parts_of(x.constant(0))},
                         {"none", parts_of(x.constant(0))}};
  const auto argument = [](const std::string& name, const Fp2Element& value) {
    return fmt::format("{}={},{}", name, hex_text(value.re()), hex_text(value.im()));
  };

  std::vector<std::string> takers;
  std::vector<std::string> refusals;
  for (const std::string& design : microcoded_designs()) {
    const Finished run =
        isovp({"run", program, "--design", design, "--prime", prime, "--level", "tlm", "--in",
               argument("x", x), "--in", argument("y", y), "--json"});
    CAPTURE(prime, design, run.out);
    if (run.status == 0) {
      CHECK(run.json()["out"] == expected);
      takers.push_back(design);
    } else {
      CHECK(run.status == 2);
      refusals.push_back(run.json()["error"]);
      CHECK_THAT(refusals.back(), Contains("cannot take the prime"));
    }
  }
  for (const std::string& design : some_takers) CHECK_THAT(takers, Catch::VectorContains(design));
  for (const std::string& refusal : refusals) {
    const std::string advice = refusal.substr(refusal.rfind(':')) + ",";
    for (const std::string& design : takers) CHECK_THAT(advice, Contains(" " + design + ","));
  }
}

TEST_CASE("the corner vectors pass on the FFM designs at both levels") {
  const auto [design, prime] = GENERATE(table<std::string, std::string>(
      {{"effm", "p610"}, {"ffm1", "p610"}, {"ffm2", "p434"}, {"ffm2", "p751"}}));
  const std::string level = GENERATE("tlm", "cycle");
  const json result = isovp_json({"vectors", source_path("tests/data/corners/" + prime + ".txt"),
                                  "--design", design, "--level", level});
  CHECK(result["passed"] > 200);
  CHECK(result["failed"] == 0);
}

TEST_CASE("the checker catches a spoiled result in every form") {
  const std::string algorithm = GENERATE("montgomery", "effm", "ffm1", "ffm2");
  const Finished run =
      isovp({"run", source_path("firmware/microcode/examples/times_1024.uc"), "--random", "1",
             "--prime", "p610", "--set", "mul.algorithm=" + algorithm, "--inject", "40"});
  CHECK(run.status == 1);
  CHECK_THAT(run.err, Contains("differs from GMP"));
}

TEST_CASE("a product on an FFM design takes the paper's cycles") {
  const auto [design, cycles] =
      GENERATE(table<std::string, int>({{"effm", 236}, {"ffm1", 64}, {"ffm2", 28}}));
  const Scratch scratch;
  const std::string program = scratch.write("two.uc", R"(
routine one(a: fp, b: fp) -> (r: fp) { r = a * b }
routine two(a: fp, b: fp) -> (r: fp, s: fp) { r, s = a * b, b * b })");
  const auto total = [&, name = design](const std::string& entry) -> int {
    return isovp_json(
        {"run", program, "--entry", entry, "--random", "1", "--design", name})["cycles"]["total"];
  };
  CHECK(total("two") - total("one") == cycles);
}

TEST_CASE("a design whose form has no RTL refuses all that needs one") {
  const Scratch scratch;
  for (std::vector<std::string> command :
       std::vector<std::vector<std::string>>{{"kem", "--level", "rtl"},
                                             {"kem", "--level", "cosim"},
                                             {"synth"},
                                             {"export", scratch.path("out")}}) {
    command.insert(command.end(), {"--prime", "p434", "--set", "mul.algorithm=montgomery"});
    const Finished run = isovp(command);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Contains("has no RTL"));
  }
}

/// The known answers' digests vouch for falu's exchange.
void check_first_answer(const std::string& design, const std::string& prime) {
  CAPTURE(design, prime);
  const json expected = isovp_json({"kem", "--prime", prime, "--level", "tlm", "--no-check"});
  const json actual = isovp_json({"kem", "--design", design, "--prime", prime, "--level", "tlm"});
  for (const char* key : {"pk", "sk", "ct", "ss"}) CHECK(actual[key] == expected[key]);
  CHECK(actual["ops"]["checked"] > actual["ops"]["mul"]);
}

TEST_CASE("each FFM design gives a first known answer") {
  check_first_answer("effm", "p610");
  check_first_answer("ffm1", "p610");
  check_first_answer("ffm2", "p434");
}

TEST_CASE("the FFM designs agree with falu on the other primes", "[extended]") {
  for (const char* prime : {"p503", "p610", "p751"}) check_first_answer("ffm2", prime);
  for (const char* design : {"effm", "ffm1", "ffm2"}) check_first_answer(design, paper_prime);
}

TEST_CASE("each FFM design gives a first known answer in lockstep", "[extended]") {
  const auto [design, prime] = GENERATE(
      table<std::string, std::string>({{"ffm2", "p434"}, {"ffm1", "p610"}, {"effm", "p610"}}));
  CAPTURE(design);
  const json expected = isovp_json({"kem", "--design", design, "--prime", prime, "--level", "tlm"});
  const json actual = isovp_json({"kem", "--design", design, "--prime", prime, "--level", "cosim"});
  for (const char* key : {"pk", "sk", "ct", "ss", "cycles"}) CHECK(actual[key] == expected[key]);
}

TEST_CASE("an FFM design takes as many cycles at both levels") {
  const std::string design = GENERATE("effm", "ffm1", "ffm2");
  const auto kem = [&](const std::string& level) {
    return isovp_json({"kem", "--design", design, "--prime", "2^51*3^32-1", "--level", level});
  };
  const json timed = kem("tlm");
  const json clocked = kem("cycle");
  CHECK(timed["cycles"] == clocked["cycles"]);
  CHECK(timed["ss"] == clocked["ss"]);
}

}  // namespace
}  // namespace isovp::test
