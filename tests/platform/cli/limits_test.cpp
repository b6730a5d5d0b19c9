#include <algorithm>
#include <filesystem>

#include <sys/resource.h>

#include "models/support/files.hpp"
#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {
namespace {

/// Caps this process and the programs that it starts, while it lasts.
class Cap {
 public:
  Cap(int resource, rlim_t most) : resource_(resource) {
    REQUIRE(getrlimit(resource, &before_) == 0);
    const rlimit capped{std::min(most, before_.rlim_cur), before_.rlim_max};
    REQUIRE(setrlimit(resource, &capped) == 0);
  }
  Cap(const Cap&) = delete;
  Cap& operator=(const Cap&) = delete;
  ~Cap() { setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

std::string times(std::size_t count, const std::string& piece) {
  std::string text;
  text.reserve(count * piece.size());
  while (count-- > 0) text += piece;
  return text;
}

/// The file is the last argument. Its refusal must fit in a gigabyte and a few lines.
void check_refusal(const Words& command, const std::string& name, const std::string& text,
                   const std::string& cause) {
  const Scratch scratch;
  const std::string path = scratch.write(name, text);
  INFO(text.substr(0, 200));
#ifndef __SANITIZE_ADDRESS__
  const Cap memory(RLIMIT_AS, rlim_t{1} << 30);
  const Cap time(RLIMIT_CPU, 60);
#endif
  CHECK(check_failure(2, command + Words{path}, cause).dump().size() < 2000);
}

std::string numbered(int count, const std::string& pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

void check_refused_body(const std::string& body, const std::string& cause,
                        const std::string& declarations = "") {
  check_refusal(quickly + Words{"disasm"}, "a.uc",
                declarations + "\nroutine f(x: fp, k: bytes[2]) -> (r: fp) {\n" + body + "\n}",
                cause);
}

TEST_CASE("a file past a limit is refused in bounded memory") {
  constexpr std::size_t many = 20'000'000;
  const Words load = quickly + Words{"disasm"};
  check_refusal(load, "a.uc", std::string(max_file_bytes + 1, ' '), "larger than 64 MiB");
  check_refusal(load, "a.uc", std::string(many, '\n'), "4000000 lines");
  check_refusal(load, "a.uc", std::string(many, '('), "3000000 tokens");
  check_refusal(load, "a.s", std::string(many, ','), "3000000 tokens");
  check_refusal(load, "a.uc", "const " + std::string(many, 'n'), "200 characters");
  check_refusal(load, "a.uc", "const N = " + std::string(many, '9'), "20000 characters");
  check_refusal(load, "a.s", ".in k bytes " + times(5000, "0 4096, "), "4096 ranges");
  check_refusal(load, "a.img", "{\"format\":" + std::string(many, '['), "nests too deeply");
  check_refusal(load, "a.img", "{\"format\":[" + times(many / 2, "0,"), "8000000 values");
  check_refusal({"kat"}, "a.rsp", times(1'000'000, "count=1\n"), "200000 records");
  check_refusal({"kat"}, "a.rsp", std::string(many, 'k') + " = 1", "unknown field");
  check_refusal({"kem", "--design"}, "a.toml", "a = [" + times(many / 2, "0,"), "1 MiB");
  check_refusal({"kem", "--design"}, "a.toml", times(16'000, "a.") + "a = 1", "2000 dots");
  check_refusal({"kem", "--design"}, "a.toml", times(2000, "a.") + "a = 1", "a.toml:1");
  check_refusal({"run", table2, "--inputs"}, "a.json", "{\"a\":[" + times(99'999, "0,") + "0]}",
                "20000 values");
}

TEST_CASE("values, commands, keys and steps past a limit are refused in bounded memory") {
  const std::string huge(2'000'000, '1');
  const Words inputs = quickly + Words{"run", table2, "--inputs"};
  check_refusal(inputs, "a.json", std::string(300, '['), "256 levels");
  check_refusal(inputs, "a.json", "{\"a\":" + huge + "}", "may have 1 MiB");
  check_refusal(inputs, "a.json", "{\"a\":\"" + huge + "\"}", "may have 1 MiB");
  check_refusal(inputs, "a.json", times(6, "{\"" + std::string(200, 'k') + "\":[") + "0",
                "1000 bytes");
  check_refusal(inputs, "a.json", "{\"a\":\"" + std::string(99'999, 'x') + "\"}",
                "xxx' is not a decimal");

  const Words script = quickly + table2_inputs + Words{"debug", table2, "--script"};
  check_refusal(script, "a.txt", "print " + huge, "10000 characters");
  check_refusal(script, "a.txt", "print " + std::string(999, '-') + "1", "200 deep");
  check_refusal(script, "a.txt", "print 1" + times(2000, "+1"), "1000 operations");
  check_refusal(script, "a.txt", "print 1" + times(900, "*2^32000"), "65536 bits");
  const Scratch scratch;
  check_failure(2, script + Words{scratch.write("a.txt", times(10'001, "break cycle 5\n"))},
                "10000 breakpoints");

  const Words verify = {"sqisign", "--pk", times(83, "00"), "--sm"};
  check_refusal(verify, "a.sm", std::string(max_file_bytes + 1, '0'), "larger than 64 MiB");
  check_refusal({"csidh", "--sk"}, "a.sk", huge, "a private key for csidh512 has 37");
  check_refusal({"kat"}, "a.rsp", "count=" + huge + "\npk=00\nsm=00", "20 digits");

  check_refusal({"kem", "--design"}, "a.toml", "const.N = \"" + huge.substr(0, 20'000) + "\"",
                "65536 bits");
  check_refusal({"regress"}, "a.s", times(2, "# host: wait 60000000\n"), "100000000 cycles");
  check_refusal({"regress"}, "a.s", "# host: " + huge, "unknown host step");
  check_refusal({"check", "--design", "mont"}, "a.s", times(70'000, ".public bytes 0 8192\n"),
                "65536 ranges");
  check_failure(2, {"sweep", "--vary", "mul.count=1" + numbered(5000, ",1{0}00000..1{0}19000")},
                "20000 points");
}

TEST_CASE("a board past a limit is refused") {
  const Scratch scratch;
  const Words command = {"bitstream", scratch.path("out"), "--board", scratch.path()};
  const auto check_board = [&](const std::string& text, const std::string& cause) {
    scratch.write("board.toml", text);
    CHECK(check_failure(2, command, cause).dump().size() < 20'000);
  };
  check_board(std::string(2'000'000, ' '), "1 MiB");
  check_board("title = '" + std::string(1001, 't') + "'", "1000 characters");
  check_board("[" + std::string(400'000, 'a') + "]\n" + numbered(50'000, "k{}=1\n"), "unknown key");
  std::filesystem::create_symlink(scratch.write("a.sv", std::string(max_file_bytes / 2, ' ')),
                                  scratch.path("b.sv"));
  check_board("title = 't'", "64 MiB together");
}

TEST_CASE("a line of standard input has its limit") {
  const Words debug = quickly + table2_inputs + Words{"debug", table2, "--json"};
  const std::string endless((16 << 20) + 1, ' ');
  for (const auto& [command, input, cause] :
       std::vector<std::tuple<Words, std::string, std::string>>{
           {quickly + Words{"serve", table2}, endless, "standard input:1: a line may have 16 MiB"},
           {debug, "step\n" + endless, "standard input:2: a line may have 16 MiB"}}) {
    const Finished run = isovp(command, input);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Catch::Contains(cause));
  }
}

TEST_CASE("check lists only its first findings") {
  const Scratch scratch;
  const auto check = [&](const std::string& name, const std::string& text, const char* count) {
    return check_failure(1, quickly + Words{"check", scratch.write(name, text)}, count);
  };
  const auto entries = check("a.s", numbered(300, ".entry e{}\n") + "illegal", "300 findings");
  CHECK(entries.at("findings").size() == 200);
  CHECK(entries.at("diagnostics").size() == 200);
  CHECK_THAT(entries.at("error"), Catch::EndsWith("only the first 200 are listed"));
  const auto names =
      check("a.uc",
            "routine g(x: fp) {\n" + numbered(50'000, "v{} = P\n") +
                times(300, "repeat b in f(x) { }\n") + "}\nroutine f(x: fp) -> (r: fp) { r = x }",
            "100 findings");
  CHECK(names.at("diagnostics").size() == 100);
}

TEST_CASE("branches, uints and run-time indices past a limit are refused in bounded memory") {
  const auto check_body = [](const std::string& body, const std::string& cause) {
    check_refusal({"disasm", "--design", "mont"}, "a.uc",
                  "routine f(x: fp, n: uint) -> (r: fp) {\nr = x\n" + body + "\n}", cause);
  };
  check_body("if n == 0 { r = 1 }" + times(300, " else if n == 1 { r = 2 }"), "200 deep");
  check_body("for i in 0..100000 { if n == i { r = r * r } }", "1000000 operations");
  check_body("t = [x for i in 0..9000]\nr = t[n]", "ram.words is 512");
  check_body("for i in 0..1000000 { n = n * n }", "buffer.bytes is 8192");
  check_body("r = n + 2^32", "from 0 to 4294967295");
}

TEST_CASE("a short program that describes a huge value is refused in bounded memory") {
  const std::string too_large = "an array may have";
  check_refused_body("a = [2^65535 + i for i in 0..1000000]", too_large);
  check_refused_body("a = [2^65535]\nfor i in 0..20 { a = a ++ a }", too_large);
  check_refused_body("a = [[0 for i in 0..1000000] for j in 0..9]", too_large);
  check_refused_body("a = [0 for i in 0..999]\nb = a\nfor i in 0..999 { a[i] = [b, b] }",
                     too_large);
  check_refused_body("r = z[0]", too_large, "ram z: fp[1000000][1000000][0]");
  check_refused_body("for i in 0..18 { k = k ++ k }", "4096 pieces");

  std::string structs = "struct S0(a: fp)\n";
  for (int i = 1; i <= 60; ++i) {
    structs += fmt::format("struct S{0}(a: S{1}, b: S{1})\n", i, i - 1);
  }
  check_refused_body("r = s", too_large, structs + "ram s: S60");
}

TEST_CASE("an endless loop of costly steps is refused in bounded time", "[extended]") {
  const std::string endless = "does a loop lack its end";
  check_refused_body("n = 2^32000\nwhile 1 { m = n * n }", endless);
  check_refused_body("n = 2^60000\nwhile 1 { r = x^n }", endless);
  check_refused_body("while 1 { r = inv(7^150) }", endless);
  check_refused_body("a = [x for i in 0..100000]\nwhile 1 { print a }", endless);
  check_refused_body("a = [x for i in 0..100000]\nwhile 1 { repeat 2 { r = x } }", endless);
  check_refused_body("while 1 { n = cycles(g(x)) }", endless,
                     "kernel g(x: fp) -> (r: fp) { r = x^(2^9000) }");
  check_refused_body("while 1 { g(x) }", endless,
                     "ram v: fp[60000]\nkernel g(x: fp) { v = [x for i in 0..60000] }");
  check_refused_body("for i in 0..990000 { x = x * x }\nr = x", "the ROM is too small");
}

TEST_CASE("check gives up on a maze of loops in bounded time", "[extended]") {
  std::string text = ".in n uint 0\n";
  for (int i = 0; i < 8000; ++i)
    text += fmt::format("l{}: get 0, 4\nsubtract 0, 1\njump_if l{}\n", i, i / 2);
  check_refusal({"check", "--design", "mont"}, "a.s", text + "return", "after 1000000000 steps");
}

TEST_CASE("an output with a huge index stays flat in the JSON") {
  const Scratch scratch;
  const std::string file = scratch.write("a.s", ".const r1 5\n.out a[4000000000] r1\nreturn");
  CHECK(isovp_json(quickly + Words{"run", file}).at("out").at("a[4000000000]") == "0x5");
}

TEST_CASE("blank lines and comments may stand before an else") {
  const Scratch scratch;
  const std::string file =
      scratch.write("a.uc", "routine f() -> (r: fp) {\nif 0 { r = 1 }\n\n# So:\nelse { r = 2 }\n}");
  CHECK(isovp_json(quickly + Words{"run", file}).at("out").at("r") == "0x2");
}

}  // namespace
}  // namespace isovp::test
