#include <fmt/format.h>

#include "models/support/files.hpp"
#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {
namespace {

using Places = std::vector<std::pair<int, int>>;

/// The lines and columns for which a command refuses a file. Each must be on standard error too.
Places refused_at(const std::string& name, const std::string& text, const Words& command = {"asm"},
                  int status = 2) {
  const Scratch scratch;
  const std::string path = scratch.write(name, text);
  const Finished run = isovp(command + Words{path, "--json", "--prime", "p434"});
  INFO(run.err);
  CHECK(run.status == status);
  Places places;
  for (const nlohmann::json& each : run.json().value("diagnostics", nlohmann::json::array())) {
    CHECK(each["file"] == path);
    CHECK_THAT(run.err, Catch::Contains(each["message"].get<std::string>()));
    places.emplace_back(each["line"], each["column"]);
  }
  return places;
}

TEST_CASE("each statement's syntax error is reported, and nothing that follows from it") {
  const std::string text = R"(routine f(a: fp) -> (c: fp) {
  c = a * * a
  d = a € 3
  if a == {
    c = a
  }
  else {
    c = a
  }
  repeat 2 {
    print ("abc
  }
}
routin g(a: fp) -> (c: fp) {
  c = a
}
const x =
)";
  const Places expected = {{2, 11}, {3, 9}, {4, 11}, {11, 12}, {14, 1}, {17, 10}};
  CHECK(refused_at("a.uc", text) == expected);
  CHECK(refused_at("a.uc", "\xef\xbb\xbf" + replace_all(text, "\n", "\r\n")) == expected);
}

TEST_CASE("a missing brace or bracket is one error") {
  const std::string rest = "routine g(a: fp) -> (c: fp) {\n  c = a\n}\n";
  CHECK(refused_at("a.uc", "routine f(a: fp) -> (c: fp) {\n  c = a\n" + rest + rest).size() == 1);
  CHECK(refused_at("a.uc", "routine f(a: fp) -> (c: fp) {\n  c = (a\n}\n" + rest) ==
        Places{{2, 7}});
}

TEST_CASE("unknown names, and the errors of each entry, come together") {
  CHECK(refused_at("a.uc", R"(entry f(a: fp) -> (c: fp) {
  c = a * bb
  c = sqr(c) + zz
}
entry g(a: fp2) -> (c: fp) { c = a }
)") == Places{{2, 11}, {3, 7}, {3, 16}, {5, 21}});
  CHECK(refused_at("a.uc", "import nowhere\nconst a = 1\nconst a = 2\nimport absent\n") ==
        Places{{1, 8}, {3, 7}, {4, 8}});
}

TEST_CASE("the search for errors has a limit") {
  std::string text;
  for (int line = 0; line < 500; ++line) text += "const = 1\n";
  CHECK(refused_at("a.uc", text).size() == 20);
}

TEST_CASE("assembly, designs and vectors report each bad line") {
  CHECK(refused_at("a.s",
                   ".in a r1\nx: read a, q\n wirte r2, add x\n write r2, add y\n"
                   " write r2, add x | return\n") == Places{{2, 12}, {3, 2}, {4, 16}});
  CHECK(refused_at("a.s", ".in a q1\nx: read a, a\n return\n") == Places{{1, 7}});
  CHECK(refused_at("a.toml", "nmae = 'a'\n[mul]\n  latency = 'long'\n", {"area", "--design"}) ==
        Places{{1, 1}, {3, 3}});
  CHECK(refused_at("a.txt", "add 1 2 3\n  mull 1 2 2\nsub 1 1 0\nadd 1 2 zz\n", {"vectors"}) ==
        Places{{2, 3}, {4, 1}});
}

TEST_CASE("a leak, a finding and a failed assertion name their line") {
  const std::string leak = "routine f(k: fp) -> (r: fp) {\n  r = k\n  if k == 0 { r = 1 }\n}\n";
  CHECK(refused_at("a.uc", leak, {"asm", "--design", "mont"}) == Places{{3, 3}});
  CHECK(refused_at("a.uc", leak, {"check", "--design", "mont"}, 1) == Places{{3, 3}});
  CHECK(refused_at("a.uc", "routine f(k: fp) -> (r: fp) {\n  r = k\n  assert r == 1\n}\n",
                   {"run", "--in=k=2"}, 1) == Places{{3, 3}});
}

TEST_CASE("run --random --junit lists every run") {
  const Scratch scratch;
  const std::string report = scratch.path("runs.xml");
  const auto command = [&](const std::string& assertion) {
    const std::string text = "routine f(k: fp) -> (r: fp) {\n  r = k\n  " + assertion + "\n}\n";
    return Words{"run", scratch.write("a.uc", text), "--junit", report} + quickly;
  };
  CHECK(isovp_json(command("assert r == k") + Words{"--random", "5"})["passed"] == 5);
  CHECK_THAT(read_file(report), Catch::Contains(R"(tests="5" failures="0")"));

  const nlohmann::json runs =
      check_failure(1, command("assert r != 1, \"<one>\"") + Words{"--random", "300"}, "k=0x1'");
  const int failed = runs["failed"];
  CHECK(failed > 1);
  CHECK(runs["passed"] == 300 - failed);
  CHECK_THAT(read_file(report),
             Catch::Contains(fmt::format(R"(tests="300" failures="{}")", failed)) &&
                 Catch::Contains("&#60;one&#62;"));
  check_failure(2, command(""), "--junit needs --random");
}

}  // namespace
}  // namespace isovp::test
