// How `run` takes inputs: from flags, from a JSON file, and at random.

#include <fmt/format.h>

#include "models/reference/integers.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/firmware/toolchain/run_microcode.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

TEST_CASE("arrays, structs and scalars come from flags or a JSON file") {
  const std::string text = R"(
import curve
routine f(p: Point[2], k: scalar[12], tag: bytes[2]) -> (q: Point, k2: scalar[12], t: bytes[2], xs: fp[2]) {
  q, k2, t = select(bit(k, 11), p[0], p[1]), k, tag
  xs = [q.x.re, q.z.im]
})";
  const Scratch scratch;
  const std::string inputs = scratch.write(
      "in.json",
      R"({"p": [{"x": [1, 2], "z": "0x10"}, {"x": 5, "z": ["6", 7]}], "k": 2048, "tag": "beef"})");
  CHECK(
      out_of(text, {"--inputs", inputs}) ==
      json::parse(
          R"({"q": {"x": ["0x1", "0x2"], "z": ["0x10", "0x0"]}, "k2": "0x800", "t": "BEEF", "xs": ["0x1", "0x0"]})"));
  CHECK(out_of(text, {"--inputs", inputs, "--in", "k=1", "--in", "p[1].x=9"})["xs"] ==
        json::array({"0x9", "0x7"}));

  const auto [content, cause] = GENERATE(table<std::string, std::string>(
      {{R"({"k": 4096})", "2^12 - 1"},
       {R"({"k": 1e30})", "without a point or an exponent, not 1e30"},
       {R"({"k": 3.0})", "without a point or an exponent, not 3.0"},
       {R"({"k": null})", "'k' is scalar[12], and takes an integer, not null"},
       {R"({"k": [1, 2]})", "takes an integer, not a list"},
       {R"({"tag": 1234})", "takes hex in quotes, not 1234"},
       {R"({"p": [{"x": [1, 2, 3]}]})", "takes a list of 2 integers, not of 3"},
       {R"({"p": [{}, {}, {}]})", "'p' has 2 elements, and its list has 3"},
       {R"({"p": 5})", "'p' takes a list of 2 elements"},
       {R"({"p": [null]})", "'p[0]' takes an object of its fields"},
       {R"({"p": [[1, 2]]})", "'p[0]' takes an object of its fields"},
       {R"({"p": []})", "is missing"},
       {R"({"p": [{"x": {"re": 1}}]})", "takes a list [re, im]"},
       {R"({"p": [{"x": 1, "x": 2}]})", R"(the key "x" is given twice)"},
       {R"({"p": [{"x": 123456789012345678901234567890.0}]})",
        "not 123456789012345678901234567890.0"},
       {R"({"tagg": "00"})", "did you mean '/tag'"},
       {R"({"k": )", "parse error"},
       {"{}", "is missing"}}));
  const Finished refused = run_microcode(text, {"--inputs", scratch.write("bad.json", content)});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains(cause));
}

TEST_CASE("a JSON file may hold plain integers of any size") {
  const mpz_class p = modulus(load_machine({"", "p434", {}}).representation);
  const mpz_class huge = (p << 2000) + 77;
  const Scratch scratch;
  const std::string inputs = scratch.write(
      "in.json",
      fmt::format(R"({{"t": "11111111111111111111", "a": {}, "z": [-{}, 18446744073709551616]}})",
                  huge.get_str(), mpz_class(p - 5).get_str()));
  CHECK(out_of("routine f(a: fp, z: fp2, t: bytes[10]) -> (a: fp, z: fp2, t: bytes[10]) {}",
               {"--inputs", inputs}) ==
        json{{"a", "0x4d"}, {"z", {"0x5", "0x10000000000000000"}}, {"t", "11111111111111111111"}});
}

TEST_CASE("a wrong formula fails its assertion, and --random finds where") {
  const std::string text =
      "routine f(x: fp) -> (y: fp) {\n y = inv(x)\n assert x * y == 1, \"no inverse\"\n}";
  CHECK(run_microcode(text, {"--in", "x=5"}).status == 0);
  const Finished failed = run_microcode(text, {"--random", "200"});
  CHECK(failed.status == 1);
  CHECK_THAT(failed.err, Contains("program.uc:3: the assertion fails: no inverse") &&
                             Contains("left = 0x0") && Contains("right = 0x1") &&
                             Contains("--in 'x=0x0'"));
}

TEST_CASE("a random run repeats from its seed") {
  const std::string text = "routine f(x: fp2, y: fp) -> (r: fp2, s: fp) { r, s = x, y }";
  const json first = out_of(text, {"--random", "3", "--seed", "9", "--in", "y=4"});
  CHECK(first == out_of(text, {"--random", "3", "--seed", "9", "--in", "y=4"}));
  CHECK(first != out_of(text, {"--random", "3", "--seed", "10", "--in", "y=4"}));
  CHECK(first["s"] == "0x4");
}

}  // namespace
}  // namespace isovp::test
