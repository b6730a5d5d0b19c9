#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace isovp {
namespace {

using Catch::Contains;
using nlohmann::json;

/// A program whose last routine runs on a machine with branches, for p = 2^61 − 1.
class Steered {
 public:
  explicit Steered(std::string text, std::vector<std::string> design = {"--design", "mont"})
      : text_(std::move(text)), design_(std::move(design)) {}

  [[nodiscard]] test::Finished run(const json& inputs) const {
    std::vector<std::string> words = {
        "run",      scratch_.write("program.uc", text_),         "--level", "cycle", "--json",
        "--inputs", scratch_.write("inputs.json", inputs.dump())};
    words.insert(words.end(), design_.begin(), design_.end());
    if (std::ranges::count(design_, "--prime") == 0)
      words.insert(words.end(), {"--prime", "2^61-1"});
    return test::isovp(words);
  }

  /// The result `r`.
  json operator()(const json& inputs) const {
    const test::Finished finished = run(inputs);
    CAPTURE(text_, inputs, finished.err);
    REQUIRE(finished.status == 0);
    return finished.json()["out"]["r"];
  }

 private:
  test::Scratch scratch_;
  std::string text_;
  std::vector<std::string> design_;
};

std::string fp(std::uint64_t value) { return fmt::format("{:#x}", value); }

TEST_CASE("uints compute as C's unsigned integers do") {
  const Steered program(R"(routine f(a: uint, b: uint) -> (r: uint[]) {
    r = [a + b, a - b, a * b, a / b, a % b, a & b, a << b, a >> b, min(a, b), max(a, b), -a,
         a * 0x9e3779b9, 1000 - a, a / 8, a % 8, a / 10, a << 5, a >> 40, a + 0xfedcba98,
         uint(a < b), uint(a <= b), uint(a > b), uint(a >= b), uint(a == b), uint(a != b), uint(not a)]
  })");
  const auto [a, b] = GENERATE(table<std::uint32_t, std::uint32_t>({{0, 0},
                                                                    {7, 7},
                                                                    {1234567, 9},
                                                                    {5, 0},
                                                                    {0xffffffff, 0xfffffffe},
                                                                    {0x80000000, 31},
                                                                    {3, 256}}));
  const std::vector<std::uint32_t> expected = {a + b,
                                               a - b,
                                               a * b,
                                               b == 0 ? 0xffffffff : a / b,
                                               b == 0 ? a : a % b,
                                               a & b,
                                               b < 32 ? a << b : 0,
                                               b < 32 ? a >> b : 0,
                                               std::min(a, b),
                                               std::max(a, b),
                                               0 - a,
                                               a * 0x9e3779b9,
                                               1000 - a,
                                               a / 8,
                                               a % 8,
                                               a / 10,
                                               a << 5,
                                               0,
                                               a + 0xfedcba98,
                                               (a < b),
                                               a <= b,
                                               (a > b),
                                               a >= b,
                                               a == b,
                                               a != b,
                                               a == 0};
  CHECK(program({{"a", a}, {"b", b}}) == json(expected));
}

TEST_CASE("a comparison of bytes keeps all of them until its bit is used") {
  const Steered program(R"(ram table: uint[3]
  routine f(n: uint) -> (r: uint[2]) {
    table = [n, n + 1, n + 2]
    is_same = table == table
    k = n * 3 + n * 5 + n * 7
    r = [uint(is_same), k]
  })");
  CHECK(program({{"n", 2}}) == json{1, 30});
}

TEST_CASE("a while runs until its public condition fails") {
  const Steered search(R"(routine first_on_curve(a: public fp) -> (r: fp) {
    r = 1
    while not is_square(r^3 + a * r^2 + r) { r = r + 1 }
  })");
  // Mod 2^61 − 1, x³ + x² + x is no square for x = 1, 2 and 3.
  CHECK(search({{"a", 2}}) == fp(1));
  CHECK(search({{"a", 1}}) == fp(4));

  const Steered collatz(R"(routine steps(n: uint) -> (r: uint) {
    r = 0
    while n != 1 {
      if n & 1 { n = 3 * n + 1 } else { n = n / 2 }
      r = r + 1
    }
  })");
  CHECK(collatz({{"n", 1}}) == 0);
  CHECK(collatz({{"n", 27}}) == 111);
}

TEST_CASE("a run-time index and count pick and square") {
  const Steered program(R"(routine f(table: fp[4], i: uint, n: uint) -> (r: fp) {
    r = table[i]
    repeat n { r = r^2 }
  })");
  const json table = {2, 3, 5, 7};
  CHECK(program({{"table", table}, {"i", 0}, {"n", 0}}) == fp(2));
  CHECK(program({{"table", table}, {"i", 3}, {"n", 2}}) == fp(2401));
  const test::Finished beyond = program.run({{"table", table}, {"i", 4}, {"n", 0}});
  CHECK(beyond.status == 3);
  CHECK_THAT(beyond.err, Contains("program.uc:2"));
}

TEST_CASE("a revealed test for zero steers, whatever the representation") {
  const auto design = GENERATE(values<std::vector<std::string>>(
      {{"--design", "mont"},
       {"--design", "mont-small"},
       {"--design", "falu", "--prime", "p434", "--set", "control.branches=true"}}));
  const Steered program(R"(routine f(x: fp, y: fp) -> (r: fp) {
    r = 1
    if not reveal(x + y == 0) { r = 6 * (x + y) * inv(x + y) }
  })",
                        design);
  CHECK(program({{"x", 5}, {"y", -5}}) == fp(1));
  CHECK(program({{"x", 5}, {"y", 5}}) == fp(6));
}

TEST_CASE("== compares field values, arrays and structs, with or without branches") {
  const auto design = GENERATE(values<std::vector<std::string>>(
      {{"--design", "mont"}, {"--design", "falu", "--prime", "p434"}}));
  const Steered program(R"(struct Pair(x: fp2, tag: bytes[1])
  routine f(a: fp2, b: fp2, s: bytes[1], t: bytes[1]) -> (r: fp[3]) {
    r = [select(a == b, 1, 0), select([a.re, 1] != [b.re, 1], 1, 0),
         select(Pair(a, s) == Pair(b, t), 1, 0)]
  })",
                        design);
  const auto outcome = [&](const json& b, const char* t) {
    return program({{"a", {3, 4}}, {"b", b}, {"s", "07"}, {"t", t}});
  };
  CHECK(outcome({3, 4}, "07") == json{fp(1), fp(0), fp(1)});
  CHECK(outcome({3, 4}, "08") == json{fp(1), fp(0), fp(0)});
  CHECK(outcome({3, 5}, "07") == json{fp(0), fp(0), fp(0)});
  CHECK(outcome({2, 4}, "07") == json{fp(0), fp(1), fp(0)});
}

TEST_CASE("secret bits combine, and pass through loops, kernels and ram") {
  const Steered program(R"(ram kept: bit
  kernel both_ways(a: bit, b: bit) -> (all: bit, any: bit) { all, any = a and b, a or b }
  routine f(k: bytes[1]) -> (r: fp[]) {
    a, b = bit(k, 0), not bit(k, 1)
    all, any = both_ways(a, b)
    kept = a == b
    parity = 0
    repeat next in bits(k, 3) { parity = parity != next }
    truths = [all, any, kept, parity, select(bit(k, 2), a, not a), not a and not b, 1 and a, b or 0]
    r = [select(truths[i], 1, 0) for i in 0..len(truths)]
  })");
  const unsigned k = GENERATE(range(0U, 8U));
  const bool a = (k & 1) != 0;
  const bool b = (k & 2) == 0;
  const bool c = (k & 4) != 0;
  json expected;
  for (const bool truth : {a && b, a || b, a == b, (a == b) != c, c == a, !a && !b, a, b})
    expected.push_back(fp(truth ? 1 : 0));
  CHECK(program({{"k", fmt::format("{:02x}", k)}}) == expected);
}

TEST_CASE("a comparison of uints guards all that follows it") {
  const Steered program(R"(routine f(t: public fp[3], x: public fp) -> (r: uint) {
    i = 0
    while i < 3 and x != 0 and t[i] != x { i = i + 1 }
    r = i + 10 * uint(i >= 3 or t[i] == 0)
  })");
  CHECK(program({{"t", {4, 5, 6}}, {"x", 6}}) == 2);
  CHECK(program({{"t", {4, 5, 6}}, {"x", 7}}) == 13);
}

TEST_CASE("a loop's index runs through its range, which may be empty") {
  const Steered program(R"(routine f(a: uint, b: uint) -> (r: uint[3]) {
    sum, products = 0, 0
    for i in a..b { sum = sum + i }
    repeat i in 2..5 {
      repeat j in 0..i { products = products + i * j }
      last = i
    }
    r = [sum, products, last]
  })");
  CHECK(program({{"a", 3}, {"b", 7}}) == json{18, 35, 4});
  CHECK(program({{"a", 7}, {"b", 3}}) == json{0, 35, 4});
}

TEST_CASE("scans give the same bits by the pointer, by an index and for a run-time count") {
  const auto [form, expected] = GENERATE(table<std::string, unsigned>(
      {{"bits", 0b1011001001}, {"bits_down", 0b1001001101}, {"changes", 0b1110101101}}));
  const Steered program(fmt::format(R"(routine f(k: bytes[2], n: uint) -> (r: fp[3]) {{
    r = [0, 0, 0]
    repeat b in {0}(k, 10) {{ r[0] = 2 * r[0] + select(b, 1, 0) }}
    repeat b in {0}(k, 10) {{ r[1] = 2 * r[1] + select(bit(k, 0), 1, 5) * select(b, 1, 0) }}
    repeat b in {0}(k, n) {{ r[2] = 2 * r[2] + select(b, 1, 0) }}
  }})",
                                    form));
  CHECK(program({{"k", "4dfe"}, {"n", 10}}) == json{fp(expected), fp(expected), fp(expected)});
  CHECK(program({{"k", "4dfe"}, {"n", 0}})[2] == fp(0));
  CHECK(program.run({{"k", "4dfe"}, {"n", 17}}).status == 3);
}

TEST_CASE("run-time indices read and write ram, locals, constants and bytes") {
  const Steered program(R"(struct Item(x: fp2, count: uint)
  const PRIMES = [2, 3, 5, 7]
  ram grid: Item[2][3]
  routine f(i: uint, j: uint, b: public bytes[6]) -> (r: uint[]) {
    repeat row in 0..2 {
      repeat column in 0..3 { grid[row][column] = Item(fp2(row, column), 10 * row + column) }
    }
    before = grid[i][j]
    grid[i][j].x.im = 9
    grid[i][j].count = grid[i][j].count + 100
    counts, values = [0, 0, 0], [0, 0, 0]
    counts[j] = PRIMES[j + 1]
    values[j] = before.x.re + 4
    r = [before.count, uint(before.x.im), uint(grid[1][2].x.im), grid[1][2].count, grid[1][1].count,
         counts[1], counts[2], uint(values[j]), b[j], b[0], uint(b[2 * j..2 * (j + 1)]),
         uint(bit(b, 8 * j)), PRIMES[i..i + 2][1]]
  })");
  CHECK(program({{"i", 1}, {"j", 2}, {"b", "0a0b0d0e0102"}}) ==
        json{12, 2, 9, 112, 11, 0, 7, 5, 13, 10, 0x201, 1, 5});
  CHECK(program.run({{"i", 0}, {"j", 3}, {"b", "0a0b0d0e0102"}}).status == 3);
}

TEST_CASE("a hash of a run-time length equals that of the fixed length") {
  const unsigned length = GENERATE(0U, 1U, 132U, 133U, 134U, 268U, 269U, 300U);
  const Steered program(fmt::format(R"(routine f(m: bytes[300], n: uint) -> (r: bytes[16][2]) {{
    r = [shake256(m[7..10] ++ m[0..n], 16), shake256(m[7..10] ++ m[0..{}], 16)]
  }})",
                                    length));
  std::string message;
  for (unsigned i = 0; i < 300; ++i) message += fmt::format("{:02x}", i * 37 % 251);
  const json hashes = program({{"m", message}, {"n", length}});
  CHECK(hashes[0] == hashes[1]);
  if (length == 300) CHECK(program.run({{"m", message}, {"n", 301}}).status == 3);
}

TEST_CASE("an int that a loop changes becomes what its routine uses it as") {
  const Steered program(R"(routine f(n: uint, t: public fp[4]) -> (r: fp[3]) {
    power, at, seen = 1, 0, 0
    repeat n {
      power = power * 2^20
      if t[at] == 7 { seen = 1 }
      at = at + 1
    }
    r = [power, at, select(seen, 1, 0)]
  })");
  CHECK(program({{"n", 2}, {"t", {1, 2, 7, 3}}}) == json{fp(1ULL << 40), fp(2), fp(0)});
  CHECK(program({{"n", 3}, {"t", {1, 2, 7, 3}}}) == json{fp(1ULL << 60), fp(3), fp(1)});
}

TEST_CASE("an int that a loop adds a uint to becomes one, wherever that uint comes from") {
  const std::string term = GENERATE("k", "b[i]", "b[1..3][1]", "min(k, 9)", "select(k < 9, k, 2)",
                                    "s.n", "t[1].n", "w.inner.n");
  CAPTURE(term);
  const Steered program(fmt::format(R"(struct Count(x: fp, n: uint)
    struct Outer(inner: Count)
    ram w: Outer
    routine f(k: uint, b: public bytes[4]) -> (r: bytes[]) {{
      s = Count(1, k)
      t = [s, s]
      w = Outer(s)
      sum = 0
      repeat i in 0..4 {{ sum = sum + {} }}
      r = to_bytes(sum)
    }})",
                                    term));
  CHECK(program({{"k", 5}, {"b", "05050505"}}) == "14000000");
}

TEST_CASE("uints use the buffer again, but never what a caller still needs") {
  const Steered program(R"(kernel inner(a: uint) -> (r: uint) { r = (a + 1) * 3 + (a + 2) * 5 }
  kernel outer(a: uint) -> (r: uint) {
    kept = a + 1000
    r = inner(a) + kept
  }
  routine f(a: uint) -> (r: uint) {
    r = inner(a)
    for i in 0..300 { if a + i < 0 { r = outer(0) + r }
    }
    r = r + outer(a)
  })",
                        {"--design", "mont", "--set", "buffer.bytes=2048"});
  CHECK(program({{"a", 2}}) == 29 + 29 + 1002);
}

TEST_CASE("assert and print see uints, on the path that is taken") {
  const Steered program(R"(routine f(n: uint) -> (r: uint) {
    r = n * 2
    if n > 2 { print "large", r } else { assert r == 2, "small" }
  })");
  const test::Finished large = program.run({{"n", 70000}});
  CHECK(large.status == 0);
  CHECK_THAT(large.err, Contains("large r = 140000"));
  CHECK(program.run({{"n", 1}}).err.empty());
  const test::Finished small = program.run({{"n", 2}});
  CHECK(small.status == 1);
  CHECK_THAT(small.err, Contains("small") && Contains("left = 4") && Contains("right = 2"));
}

TEST_CASE("what cannot work on all paths is refused with the reason") {
  const auto [body, reason] = GENERATE(table<std::string, std::string>(
      {{"if n { y = x }\n r = y", "'y' has a value only on some paths"},
       {"repeat n { r = x }", "'r' has a value only on some paths"},
       {"if n { y = x } else { y = m }\n r = y", "types that have no common one"},
       {"y = x\n repeat 2 { if n { y = m } }\n r = x", "changes the type of 'y'"},
       {"y = x\n if n { y = fp2(x, x) }\n r = select(is_square(y), 1, 0)", "depends on the path"},
       {"y = x\n repeat n { y = fp2(x, x) }\n r = from_bytes(to_bytes(y))", "depends on the path"},
       {"if x { r = x }", "a condition is a bit, a uint or an int, not fp"},
       {"repeat x { r = x }", "this must be an int or a uint, not fp"},
       {"r = x^n", "'^' does not apply to fp and uint"},
       {"r = n + 2^32", "a uint is from 0 to 4294967295"},
       {"r = from_bytes(m[0..n])", "can only end the input of shake256"},
       {"r = from_bytes(m[n..4])", "needs a fixed length"},
       {"r = uint(m)", "1 to 4 bytes, not bytes[8]"},
       {"r = select(x < 1, 1, 0)", "field values have no order"}}));
  const test::Finished finished =
      Steered("routine f(n: uint, x: public fp, m: public bytes[8]) -> (r: fp) {\n" + body + "\n}")
          .run({{"n", 1}, {"x", 1}, {"m", "0000000000000000"}});
  CAPTURE(body);
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Contains(reason));
}

TEST_CASE("a design without branches names the key that it lacks") {
  const std::string text =
      GENERATE("routine f(n: uint) -> (r: fp) { r = n }",
               "routine f(x: public fp) -> (r: fp) { r = 1\n if x == 0 { r = 2 } }",
               "routine f(x: fp) -> (r: fp) { r = x\n repeat i in 0..4 { r = r^2 } }",
               "routine f(x: fp) -> (r: fp) { r = select(reveal(x == 0), 1, 0) }");
  const test::Finished finished = Steered(text, {"--prime", "p434"}).run(json::object());
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Contains("control.branches"));
}

}  // namespace
}  // namespace isovp
