// What the statements and built-in routines of the language compute.

#include <fmt/format.h>

#include "models/reference/sike.hpp"
#include "tests/firmware/toolchain/run_microcode.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

TEST_CASE("integers are worked out at compile time") {
  const auto [expression, value] = GENERATE(table<std::string, std::string>(
      {{"2 + 3 * 4^2", "0x32"},
       {"2^3^2", "0x200"},
       {"0x7fffffffffffffff + 1", "0x8000000000000000"},
       {"0 - (0 - 0x7fffffffffffffff - 2)", "0x8000000000000001"},
       {"0x100000000 * 0x100000000", "0x10000000000000000"},
       {"0x10000000000000000 > 1", "0x1"},
       {"10 - -2^2", "0xe"},
       {"-7 / 2 + 10", "0x6"},
       {"-7 % 3", "0x2"},
       {"1 << 4 + 1 & 0xff", "0x20"},
       {"(3 < 4 and not 0) + (0 or 2 == 3)", "0x1"},
       {"bit_length(P) + FP_BYTES", "0x1e9"},
       {"len([i for i in 2..9][1..4] ++ [7])", "0x4"},
       {"max(min(5, 3), 2)", "0x3"},
       {"inv(4) * 8", "0x2"},
       {"inv(0)", "0x0"},
       {"(-1)^((P - 1) / 2) + 2 * (-1)^(P + 1) + 0^P + 1^P + (0 << P)", "0x2"},
       {"factorial(5)", "0x78"}}));
  CHECK(out_of("routine factorial(n: int) -> (f: int) { if n == 0 { f = 1 } else { f = n * "
               "factorial(n - 1) } }\n"
               "routine f() -> (r: fp) { r = " +
               expression + " }")["r"] == value);
}

TEST_CASE("inv inverts at run time, and takes 0 to 0") {
  const std::string text =
      "routine f(a: fp, z: fp2) -> (b: fp, w: fp2) { b, w = a * inv(a), z * inv(z) }";
  CHECK(out_of(text, {"--in", "a=7", "--in", "z=3,-4"}) ==
        json{{"b", "0x1"}, {"w", {"0x1", "0x0"}}});
  CHECK(out_of(text, {"--in", "a=0", "--in", "z=0"}) ==
        json{{"b", "0x0"}, {"w", json::array({"0x0", "0x0"})}});
}

TEST_CASE("a repeat longer than one call word can count runs in full") {
  const std::string text = "routine f(x: fp) -> (n: fp) {\n n = 0\n repeat 12289 { n = n + x } }";
  CHECK(out_of(text, {"--in", "x=1"})["n"] == "0x3001");
}

TEST_CASE("repeat computes what the same loop unrolled does") {
  const std::string body = GENERATE(
      "u = fp2(x, x)\n LOOP { u = x }\n h = shake256(to_bytes(u), 4)\n p, v = Point(u, 1), [u, u]",
      "h = to_bytes(x)[0..4]\n LOOP {\n x = x * x\n p = Point(x, 1)\n v[1] = x\n }\n v[0] = 1",
      "v[0], p.z = 1, 2\n LOOP { v[0], p.x, h = v[0] * x, p.z * x, to_bytes(x)[0..4] }\n v[1] = "
      "p.x.re",
      "h = to_bytes(x)[0..4]\n b = bit(h, 0)\n z = fp2(1, x)\n LOOP {\n b = bit(h, 1)\n z.im = "
      "select(b, z.im * x, 0)\n }\n p, v = Point(z, z), [x, x]");
  const auto with = [&](const std::string& loop) {
    std::string text =
        "import curve\nroutine f(x: fp) -> (p: Point, v: fp[2], h: bytes[4]) {\n" + body + "\n}";
    return out_of(text.replace(text.find("LOOP"), 4, loop), {"--in", "x=3"});
  };
  CHECK(with("repeat 3") == with("for i in 0..3"));
}

TEST_CASE("a loop leaves each element of an array as wide as it is") {
  CHECK(out_of("routine f(x: fp, z: fp2) -> (r: fp) {\n repeat 10001 { x, z = z, x }\n r = z\n}",
               {"--in", "x=7", "--in", "z=1,2"})["r"] == "0x7");
  const json out = out_of(R"(
routine f(x: fp, z: fp2) -> (inside: fp, after: fp) {
  t = [x, z]
  repeat 2 {
    t[1] = t[1] * z
    inside = select(is_square(t[0]), 1, 0)
  }
  after = select(is_square(t[0]), 1, 0)
})",
                          {"--in", "x=-1", "--in", "z=1,2"});
  CHECK(out == json{{"inside", "0x0"}, {"after", "0x0"}});
}

TEST_CASE("an assertion that a const reaches is checked") {
  const auto with = [](const std::string& number) {
    return "routine root(a: fp) -> (r: fp) {\n r = sqrt(a)\n assert r^2 == a, \"not a square\"\n}\n"
           "const K = root(" +
           number + ")\nroutine f() -> (y: fp) { y = K^2 }";
  };
  CHECK(out_of(with("9"))["y"] == "0x9");
  const Finished failed = run_microcode(with("-1"));
  CHECK(failed.status == 1);
  CHECK_THAT(failed.err, Contains("program.uc:3:") && Contains("not a square"));
}

TEST_CASE("an assertion compares integers as they are, also in arrays") {
  const auto [condition, status] =
      GENERATE(table<std::string, int>({{"[P] == [0]", 2},
                                        {"[[P], [x]] == [[0], [x]]", 2},
                                        {"[1, 2] != [1, 2]", 2},
                                        {"[P] != [0]", 0},
                                        {"[P, x] != [0, x]", 0},
                                        {"[1, x] == [1, P + 5]", 0},
                                        {"[1, x] != [1, 5]", 1}}));
  CAPTURE(condition);
  CHECK(run_microcode("routine f(x: fp) { assert " + condition + " }", {"--in", "x=5"}).status ==
        status);
}

TEST_CASE("each index and bound is evaluated once, from left to right") {
  const auto [statement, calls] = GENERATE(table<std::string, std::string>({
      {"z[next(1)].re = 9", "0x1"},
      {"points[next(1)].x.im = 9", "0x1"},
      {"points[next(1)].z = 9", "0x1"},
      {"g[next(1)].re = 9", "0x1"},
      {"none = z[next(1)..next(2)]", "0x12"},
  }));
  CHECK(out_of(R"(
import curve
ram log: fp
ram g: fp2[1]
routine next(mark: int) -> (i: int) { log, i = 16 * log + mark, 0 }
routine f(x: fp) -> (calls: fp) {
  log, z, points = 0, [fp2(x, x)], [Point(x, x)]
  )" + statement + "\n calls = log\n}",
               {"--in", "x=5"})["calls"] == calls);
}

TEST_CASE("a scalar result has no more bits than its type") {
  const std::string text =
      "routine f(b: bytes[2], s: scalar[12]) -> (k: scalar[4], ks: scalar[11][2], whole: bytes[2]) "
      "{\n"
      " k, ks, whole = b[0..1], [b, s], b\n}";
  CHECK(out_of(text, {"--in", "b=FDFE", "--in", "s=0xfff"}) ==
        json{{"k", "0xd"}, {"ks", {"0x6fd", "0x7ff"}}, {"whole", "FDFE"}});
  CHECK(run_microcode("routine f(k: scalar[12]) -> (k: scalar[13]) {}", {"--in", "k=1"})
            .json()["cycles"] ==
        run_microcode("routine f(k: bytes[2]) -> (k: bytes[2]) {}", {"--in", "k=0100"})
            .json()["cycles"]);
}

TEST_CASE("constants and assertions may call routines that loop") {
  const json out = out_of(R"(
import field
const C = power(3, 5)
routine squares() -> (k: fp) {
  k = 3
  repeat 20 { k = k * k }
}
routine f() -> (c: fp) {
  c, r = C, squares()
  assert r == squares()
})");
  CHECK(out["c"] == "0xf3");
}

TEST_CASE("shake256 agrees with OpenSSL around the block boundaries") {
  const unsigned length = GENERATE(1U, 135U, 136U, 137U, 272U);
  Bytes message(length);
  for (unsigned i = 0; i < length; ++i) message[i] = static_cast<std::uint8_t>(7 * i + 1);
  const std::string text = fmt::format(
      "routine f(m: bytes[{0}]) -> (h: bytes[{0}]) {{ h = shake256(m[1..{0}] ++ m[0..1], {0}) }}",
      length);
  const json out = out_of(text, {"--in", "m=" + hex_text(message)});
  std::ranges::rotate(message, message.begin() + 1);
  CHECK(out["h"] == hex_text(sike::shake256(message, length)));
}

TEST_CASE("bytes survive loops and further calls of a kernel") {
  const json out = out_of(R"(
kernel mixed(a: bytes[2], b: bytes[2]) -> (c: bytes[2]) { c = xor(a, b) }
kernel either(first: bit, a: bytes[2], b: bytes[2]) -> (c: bytes[2]) { c = select(first, a, b) }
routine f(a: bytes[2], b: bytes[2]) -> (all: bytes[12]) {
  early = mixed(a, b)
  late = mixed(a, a)
  repeat 3 {
    before = a
    a, b = b[1..2] ++ b[0..1], a
  }
  all = early ++ late ++ a ++ b ++ before ++ either(a != b, early, late)
})",
                          {"--in", "a=0102", "--in", "b=1020"});
  CHECK(out["all"] == "112200001020020102011122");
}

TEST_CASE("print shows each pass of a loop, from source and from an image, for no cycles") {
  const auto program = [](const std::string& before, const std::string& after) {
    return "ram g: fp\nkernel grow() { g = g + g }\nroutine f(x: fp, tag: bytes[1]) -> (r: fp) {\n "
           "g = x\n"
           " repeat 2 {\n" +
           before + "\n grow()\n" + after + "\n }\n r = g\n}";
  };
  const Scratch scratch;
  const std::string source = scratch.write(
      "loud.uc", program("print \"before\", g, 7", "print fp2(g, 2 * g) * inv(g), tag"));
  const std::string image = isovp_json({"asm", source})["output"];
  const Finished loud = isovp(
      {"run", GENERATE(true, false) ? source : image, "--in", "x=3", "--in", "tag=ab", "--json"});
  CHECK(loud.err == fmt::format("{0}:6: before g = 0x3 7\n{0}:8: (0x1, 0x2) tag = AB\n"
                                "{0}:6: before g = 0x6 7\n{0}:8: (0x1, 0x2) tag = AB\n",
                                source));
  CHECK(loud.json()["cycles"] ==
        run_microcode(program("", ""), {"--in", "x=3", "--in", "tag=ab"}).json()["cycles"]);
}

TEST_CASE("an import finds a file beside the program before the library") {
  const Scratch scratch;
  scratch.write("curve.uc", "const ANSWER = 42");
  CHECK(
      isovp_json({"run", scratch.write(
                             "main.uc",
                             "import curve\nroutine f() -> (r: fp) { r = ANSWER }")})["out"]["r"] ==
      "0x2a");
  CHECK(isovp_json(
            {"run",
             scratch.write("far.uc",
                           "import isogeny\nroutine f() -> (r: fp) { r = ANSWER }")})["out"]["r"] ==
        "0x2a");
  CHECK_THAT(run_microcode("import isogenny").err, Contains("did you mean 'isogeny'"));
}

}  // namespace
}  // namespace isovp::test
