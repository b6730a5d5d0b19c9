#include <functional>

#include "models/support/files.hpp"
#include "tests/platform/cli/command_line.hpp"
#include "tests/support/csidh.hpp"

namespace isovp::test {
namespace {

using nlohmann::json;

/// Runs a command on a file with this text.
using Reader = std::function<Finished(const std::string& text)>;

std::string utf16(const std::string& ascii, bool is_big_endian) {
  std::string wide;
  for (const char c : ascii) wide += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

/// Each usual way to save the text gives output that holds `result`, or else names the encoding.
void check_saved_forms(const Reader& read, const std::string& text, const std::string& result) {
  for (const std::string& form :
       {text, "\xef\xbb\xbf" + replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
        replaced(text, "\n", " \t\n") + "\n\n", std::string(trim(text))}) {
    const Finished run = read(form);
    CAPTURE(form, run.err);
    CHECK(run.status == 0);
    CHECK_THAT(run.out, Catch::Contains(result));
  }
  for (const std::string& form :
       {"\xff\xfe" + utf16(text, false), "\xfe\xff" + utf16(text, true), utf16(text, false)}) {
    const Finished run = read(form);
    CAPTURE(text);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Catch::Contains("UTF-8"));
  }
}

/// The file is the last argument.
Reader from_file(const Words& command, const std::string& name) {
  return [=](const std::string& text) {
    const Scratch scratch;
    return isovp(command + Words{scratch.write(name, text)});
  };
}

Reader from_pipe(const Words& command) {
  return [=](const std::string& text) { return isovp(command, text); };
}

TEST_CASE("inputs, requests and the debugger's commands are read however they were saved") {
  const std::string norm = source_path("platform/python/examples/norm.uc");
  const Words routine = quickly + Words{norm, "--entry", "norm"};
  check_saved_forms(from_file(Words{"run"} + routine + Words{"--inputs"}, "a.json"),
                    "{\n  \"z\": [3, 4]\n}\n", "n = 0x19");
  check_saved_forms(from_pipe(Words{"serve"} + routine),
                    R"({"entry": "norm", "inputs": {"z": [1, 1]}}
{"entry": "norm", "inputs": {"z": [3, 4]}}
)",
                    R"("n":"0x19")");
  const Words debug = Words{"debug"} + routine;
  const std::string script = "# Café\nset z = 3, 4\ncontinue\nprint n\n";
  check_saved_forms(from_file(debug + Words{"--script"}, "a.txt"), script, "n = 0x19");
  check_saved_forms(from_pipe(debug), script, "n = 0x19");
}

TEST_CASE("programs and designs with branches are read however they were saved") {
  const Words run = quickly + Words{"run", "--design", "mont", "--in", "n=3"};
  check_saved_forms(from_file(run, "a.uc"), R"(routine f(n: uint) -> (r: uint) {
  r = 0
  repeat i in 0..n {
    if i == 1 { r = r + 40 }
    else { r = r + 1 }
  }
}
)",
                    "r = 42");
  check_saved_forms(from_file(run, "a.s"),
                    ".in n uint 0\n.out r uint 4\nnumber 39\njump end\nnumber 0\n"
                    "end: add 0, 4\nput 4, 4\nreturn\n",
                    "r = 42");
  check_saved_forms(from_file({"designs"}, "a.toml"),
                    read_file(source_path("platform/designs/mont.toml")),
                    isovp({"designs", "mont"}).out);
}

TEST_CASE("a signed message is read however it was saved, and is never bad for that") {
  const json good =
      json::parse(read_file(source_path("tests/data/sqisign_cases.json")))["cases"][0];
  const std::string pk = good.at("pk");
  const std::string sm = good.at("sm");
  const Words verify = {"sqisign", "--level", "tlm", "--no-check", "--pk", pk, "--sm"};
  check_saved_forms(from_file(verify, "a.sm"), sm.substr(0, 64) + "\n" + sm.substr(64) + "\n",
                    "valid = true");
  check_saved_forms(from_file({"kat", "--level", "tlm", "--no-check"}, "a.rsp"),
                    fmt::format("count = 0\npk = {}\nsm = {}\n", pk, sm), "1 passed");

  // A no-break space, curly quotes, a terminal's colours, and the end mark of DOS.
  const Scratch scratch;
  for (const std::string& text :
       {sm + "\u00a0\n", "\u201c" + sm + "\u201d", "\x1b[32m" + sm + "\x1b[0m", sm + "\r\n\x1a"})
    check_failure(2, verify + Words{scratch.write("a.sm", text)}, "a.sm is not hex");

  const Bytes bytes = parse_hex_bytes(sm, "sm");
  const std::string raw(bytes.begin(), bytes.end());
  CHECK(isovp_json(verify + Words{scratch.write("a.sm", raw)}).at("valid") == true);
  // Raw bytes stay raw, even if the message is much hex.
  check_failure(1, verify + Words{scratch.write("a.sm", raw + sm + sm)}, "not valid");
}

TEST_CASE("a key of CSIDH is read however it was saved, and from a pipe") {
  const std::string key = "5B01F2E3D4C0";
  const Words csidh = {"csidh", "--level", "tlm", "--prime", toy_csidh_prime, "--sk"};
  check_saved_forms(from_file(csidh, "a.sk"), key + "\n", isovp_json(csidh + Words{key}).at("pk"));
  const Scratch scratch;
  check_failure(2, csidh + Words{scratch.write("a.sk", "UUUUUU")}, "they look like text");

  const Finished sweep =
      run_program(Words{"bash", "-c", R"("$@" <(echo )" + key + ") --vary mul.latency=5,20 --json",
                        "bash", isovp_path(), "sweep"} +
                  csidh);
  REQUIRE(sweep.json().at("points").size() == 2);
  CHECK_THAT(sweep.out, !Catch::Contains("\"error\""));
}

TEST_CASE("a board is read however it was saved") {
  const Scratch scratch;
  const Reader export_board = [&](const std::string& text) {
    scratch.write("board.toml", text);
    return isovp(Words{"export", scratch.path("out"), "--board", scratch.path(), "--prime", "p434",
                       "--program", table2} +
                 table2_inputs);
  };
  check_saved_forms(export_board, read_file(source_path("platform/fpga/boards/vc709/board.toml")),
                    "VC709 at");
}

}  // namespace
}  // namespace isovp::test
