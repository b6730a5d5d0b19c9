// What the compiler and `check` say of a wrong program.

#include "firmware/toolchain/compiler.hpp"
#include "firmware/toolchain/syntax/syntax.hpp"
#include "models/support/error.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

TEST_CASE("an error gives file, line, column, cause and source line") {
  const Machine machine = load_machine({});
  CHECK_THROWS_WITH(
      compile({"a.uc", "routine f(width: fp) -> (r: fp) {\n\tr = 2 * widht\n}"}, machine),
      "a.uc:2:10: unknown variable 'widht'; did you mean 'width'?\n  \tr = 2 * widht\n  \t        "
      "^");

  const auto [body, cause] = GENERATE(table<std::string, std::string>({
      {"r = x +", "a.uc:2:8: expected a value"},
      {"r = (x", "never closed"},
      {"r = x $ 1", "unexpected character '$'"},
      {"r = 12ab", "not a decimal or 0x hex"},
      {"y = x", "the result 'r' is never assigned"},
      {"r = r + 1", "used before it is assigned"},
      {"r = fp2(x, x)", "expected fp, found fp2"},
      {"r = x / x", "multiply by inv"},
      {"r = 1 / 0", "division by zero"},
      {"r = invv(x)", "did you mean 'inv'"},
      {"r = inv(x, x)", "takes 1 argument, not 2"},
      {"r, y = x", "1 value for 2 variables"},
      {"r = [x, x][2]", "the index must be from 0 to 1"},
      {"if x { r = x }", "data never steers"},
      {"r = [x, x][bit(k, 0)]", "data never steers"},
      {"repeat x { r = x }", "data never steers"},
      {"r = bit(k, 16)", "from 0 to 15"},
      {"repeat b in bits(k, 2) { r = select(bit(k, 0), x, 1) }", "one flag"},
      {"y = x\nrepeat 2 { y = k }", "changes 'y' from fp to bytes[2]"},
      {"c = bit(k, 0)\nrepeat 2 { c = not c }", "'c' is a bit that a `repeat` assigns"},
      {"repeat 2 { c = bit(k, 0) }\nr = select(c, x, 1)", "'c' is a bit that a `repeat` assigns"},
      {"repeat 2 {\nr = select(is_square(x), 1, 0)\nx = fp2(r, 1)\n}",
       "a.uc:3:12: 'is_square' treats"},
      {"repeat b in bits(k, 2) { r = from_bytes(xor(k, k)) }", "one flag"},
      {"a, b = x, x\nrepeat 2 { a, b = fp2(b, 1), a }", "found fp2, since `repeat` carries an fp2"},
      {"assert 1 == 2, \"so it is\"", "so it is"},
      {"assert shake256(k, 2) == k", "assign it to a variable first"},
      {"r = f(x, k)", "recursion"},
      {"while 1 { y = 1 }", "does a loop lack its end"},
      {"for i in 0..2000000 { x = x * x }", "unfolds into more than"},
      {"repeat 5 { P = P * x }", "'P' is used before it is assigned"},
      {"assert x == 0 or x == 1", "joined by `and`"},
      {"assert from_bytes(k) == 3", "assign it to a variable first"},
      {"r = 7^7^7^7", "bits"},
      {"a = 1\nfor i in 0..64 { a = [a, a] }", "an array may have"},
      {"a = 1\nfor i in 0..100000 { a = [a] }", "an array may have"},
      {"r = " + std::string(500, '(') + "x" + std::string(500, ')'), "nests more than"},
      {"y = shake256(k, 4096)", "buffer.bytes"},
      {"v = [x^i for i in 2..400]\nr = inv(x)\nfor i in 0..398 { r = r * v[i] }",
       "the RAM is too small"},
  }));
  CAPTURE(body);
  CHECK_THROWS_WITH(
      compile({"a.uc", "routine f(x: fp, k: bytes[2]) -> (r: fp) {\n" + body + "\n}"}, machine),
      Contains(cause));
}

TEST_CASE("check finds unknown names in code that no entry reaches") {
  const Scratch scratch;
  const Finished checked = isovp({"check", "--json", scratch.write("a.uc", R"(
routine unused(x: Nothing, n: int) -> (y: fp[n]) {
  y = nowhere(nothing)
  for i in 0..n { y[i] = [j * i for j in 0..P][0] }
  repeat b in bits(key, 2) { lost[0] = select(b, i, later) }
  later = 1
}
routine main(x: fp) -> (y: fp) {
  y = x
  if 0 { y = invv(x) }
  if 0 { repeat b in bytes(x, 1) { y = x } }
})")});
  CHECK(checked.status == 1);
  Words found;
  const json report = checked.json();
  for (const json& finding : report["findings"])
    found.push_back(finding["line"].dump() + " " +
                    std::string(split(finding["message"].get_ref<const std::string&>(), ';')[0]));
  CHECK(found == Words{"2 unknown type 'Nothing'", "3 unknown routine 'nowhere'",
                       "3 unknown variable 'nothing'", "5 unknown variable 'key'",
                       "5 unknown variable 'lost'", "5 unknown variable 'i'",
                       "10 unknown routine 'invv'", "11 " + std::string(syntax::scan_forms)});
  for (const std::string name : {"tuned", "paper", "cgl", "examples/commitment"})
    CHECK(isovp({"check", source_path("firmware/microcode/" + name + ".uc"), "--prime", "p434"})
              .status == 0);
}

TEST_CASE("check takes every marked entry of a file") {
  const Scratch scratch;
  const std::string file = scratch.write(
      "two.uc",
      "ram g: fp\nentry bad() -> (r: fp) { r = g }\nentry good(x: fp) -> (r: fp) { r = x * x }");
  CHECK(isovp({"check", file}).status == 1);
  CHECK(isovp({"check", isovp_json({"asm", file})["output"]}).status == 1);
  CHECK(isovp({"check", file, "--entry", "good"}).status == 0);
}

}  // namespace
}  // namespace isovp::test
