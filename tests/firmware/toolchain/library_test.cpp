// The examples and the library that come with the language.

#include <fmt/format.h>

#include "tests/firmware/toolchain/run_microcode.hpp"

namespace isovp::test {
namespace {

using nlohmann::json;

json example(const std::string& name, Words arguments) {
  arguments.insert(arguments.begin(),
                   {"run", source_path("firmware/microcode/examples/" + name), "--prime", "p434"});
  return isovp_json(arguments);
}

TEST_CASE("the examples compute what they say") {
  const Words point = {"--in", "x=3,4", "--in", "a=6"};
  const auto multiple = [&](const std::string& k) {
    Words words = point;
    words.insert(words.end(), {"--in", "k=" + k});
    return example("odd_multiple.uc", words);
  };
  const auto repeated = [&](const std::string& step, unsigned times) {
    return out_of(
        fmt::format("import curve\nroutine f(x: fp2, a: fp2) -> (r: fp2) {{\n p = Point(x, 1)\n"
                    " repeat {} {{ p = {}(p, curve_with(a)) }}\n r = p.x * inv(p.z)\n}}",
                    times, step),
        point);
  };
  CHECK(example("times_1024.uc", point)["out"] == repeated("double", 10));
  CHECK(multiple("121")["out"] == repeated("triple", 5));
  CHECK(multiple("0")["out"]["r"] == json::array({"0x3", "0x4"}));
  CHECK(multiple("1")["cycles"] == multiple("0xffffffffffffffff")["cycles"]);
  CHECK(example("batch_inverse.uc", {"--random", "20"})["passed"] == 20);

  const Words secret = {"--in", "value=3,4", "--in", "nonce=0011223344556677"};
  const auto with = [&](const std::string& option, const std::string& value) {
    Words words = secret;
    words.insert(words.end(), {option, value});
    return example("commitment.uc", words)["out"];
  };
  const std::string digest = with("--entry", "commit")["digest"];
  CHECK(with("--in", "digest=" + digest)["opened"] == json::array({"0x3", "0x4"}));
  CHECK(with("--in", "digest=" + std::string(32, '0'))["opened"] == json::array({"0x0", "0x0"}));
}

TEST_CASE("optimal_splits finds the cheapest strategy that an exhaustive search finds") {
  constexpr unsigned height = 40;
  const auto [places, multiply, evaluate] = GENERATE(table<unsigned, unsigned, unsigned>(
      {{1, 5, 3}, {3, 170, 42}, {4, 10, 10}, {30, 170, 42}, {30, 3, 11}}));
  std::vector<std::vector<unsigned>> best(places + 1,
                                          std::vector<unsigned>(height + 1, 1'000'000'000));
  for (unsigned n = 0; n <= places; ++n) {
    best[n][1] = 0;
    for (unsigned h = 2; n > 0 && h <= height; ++h) {
      for (unsigned m = 1; m < h; ++m) {
        best[n][h] = std::min(best[n][h],
                              best[n - 1][h - m] + best[n][m] + m * multiply + (h - m) * evaluate);
      }
    }
  }
  const std::string text = fmt::format(R"(
import strategy
const SPLITS = optimal_splits({0}, {1}, {2}, {3})
routine cost(waiting: int, h: int) -> (c: int) {{
  c = 0
  if h > 1 {{
    m = SPLITS[waiting][h]
    c = cost(waiting + 1, h - m) + cost(waiting, m) + m * {2} + (h - m) * {3}
  }}
}}
routine f() -> (c: fp) {{ c = cost(0, {0}) }})",
                                       height, places, multiply, evaluate);
  CHECK(out_of(text)["c"] == fmt::format("{:#x}", best[places][height]));
}

}  // namespace
}  // namespace isovp::test
