#include <filesystem>

#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/platform/cli/command_line.hpp"
#include "tests/support/rtl.hpp"
#include "traces/trace_options.hpp"

namespace isovp::test {
namespace {

TEST_CASE("a mistyped name of any kind gets the nearest valid one") {
  const WorkingFolder folder;
  unsigned files = 0;
  const auto file = [&](const std::string& extension, const std::string& text) {
    return folder.write(std::to_string(++files) + extension, text);
  };
  const auto microcode = [&](const std::string& text) {
    return Words{"disasm", file(".uc", text)} + quickly;
  };
  const auto body = [&](const std::string& text) {
    return microcode("routine f(value: fp2) -> (r: fp2) {\n" + text + "\n}");
  };
  const auto assembly = [&](const std::string& text) {
    return Words{"disasm", file(".s", text)} + quickly;
  };
  const std::string square = folder.write(
      "square.uc", "routine square(value: fp2) -> (result: fp2) { result = value * value }");
  const auto debugger = [&](const std::string& command) {
    return Words{"debug", square, "--in", "value=1", "-x", command} + quickly;
  };
  const auto vary = [](const std::string& axis) {
    return Words{"sweep", "--vary", axis} + quickly;
  };

  const std::vector<std::pair<Words, std::string>> slips = {
      {{"kme"}, "kem"},
      {{"help", "regres"}, "regress"},
      {{"--prime", "p434", "keygne"}, "keygen"},
      {{"kem", "--levle", "tlm"}, "--level"},
      {{"kat", "--jbos=2"}, "--jobs"},
      {{"--verison"}, "--version"},
      {{"--design", "flau"}, "falu"},
      {{"designs", "cgrah"}, "cgrha"},
      {{"--prime", "p443"}, "p434"},
      {{"--level", "tml"}, "tlm"},
      {{"--level", "rtl", "--power-up", "zeroes"}, "zeros"},
      {{"--trace", "a.vdc"}, ".vcd"},
      {{"--firmware", "tunde"}, "tuned"},
      {{"--design", "cgrha", "--firmware", "papre"}, "paper"},
      {{"--design", "ffm2-soc", "--firmware", "papre"}, "paper"},
      {{"--design", "cortex-m4", "--firmware", "papre"}, "paper"},
      {{"--set", "mul.latnecy=3"}, "mul.latency"},
      {{"--set", "mul.algorithm=montgomrey"}, "montgomery"},
      {{"--set", "digits.p443=6"}, "p434"},
      {{"--set", "published.p751.isogne2=3"}, "isogen2"},
      {{"--set", "resources.p751.mul.ltu=3"}, "lut"},
      {{"--design", file(".toml", "clock_mzh = 1")}, "clock_mhz"},
      {{"--design", file(".toml", "[mull]\nlatency = 1")}, "mul.latency"},
      {vary("mul.latnecy=8,9"), "mul.latency"},
      {vary("desing=falu"), "design"},
      {vary("pirme=p434"), "prime"},
      {vary("design=flau"), "falu"},
      {vary("mul.latency=8") + Words{"clg"}, "cgl"},
      {{"run", square, "--entry", "sqaure"}, "square"},
      {{"run", table2, "--entry", "prodcut"}, "product"},
      {Words{"check", "--entry", "keygne"} + quickly, "keygen"},
      {{"run", square, "--in", "vaule=1"}, "value"},
      {{"run", square, "--inputs", file(".json", R"({"vaule": 1})")}, "/value"},
      {{"vectors", file(".txt", "# p434\nmlu 1 2 2")}, "mul"},
      {{"kat", file(".rsp", "count = 0\nsede = 00")}, "seed"},
      {microcode("rotuine f() {}"), "routine"},
      {microcode("improt curve"), "import"},
      {microcode("import cruve"), "curve"},
      {microcode("option prodcuts = 1\nroutine f() {}"), "products"},
      {microcode("routine f(x: pf2) {}"), "fp2"},
      {microcode("struct P(left: fp)\nroutine f(p: P) -> (r: fp) { r = p.lfet }"), "left"},
      {body("r = vaule"), "value"},
      {body("r = ivn(value)"), "inv"},
      {body("r = value.ree"), "re"},
      {body("repaet 3 { r = value }"), "repeat"},
      {body("asert value == value"), "assert"},
      {body("if 1 { r = 1 } esle { r = 2 }"), "else"},
      {body("if 1 { r = 1 }\nesle { r = 2 }"), "else"},
      {assembly("raed r1, r2"), "read"},
      {assembly(".cnost r1 3"), "const"},
      {assembly("first: read r1, r2\nwrite r3, mlu first"), "mul"},
      {assembly("first: read r1, r2\nwrite r3, mul frist"), "first"},
      {assembly("read r1 | start covnert"), "convert"},
      {assembly(".name left r1\nread lfet, r1"), "left"},
      {assembly(".routine twice\nreturn\n.entry main\ncall twcie"), "twice"},
      {debugger("setp"), "step"},
      {debugger("break sqaure"), "square"},
      {debugger("break sqaure.uc:1"), "square.uc"},
      {debugger("print vaule"), "value"},
      {debugger("watch reslut.re"), "result.re"},
  };
  for (const auto& [words, meant] : slips) {
    const Finished run = isovp(words);
    CAPTURE(words);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Catch::Contains("; did you mean '" + meant + "'?"));
  }
}

TEST_CASE("neither a far name nor the typed one is suggested") {
  CHECK(did_you_mean("gates", {"tlm", "cycle"}).empty());
  CHECK(did_you_mean("kem", {"kat", "ken", "kem"}).empty());
  CHECK(did_you_mean("KEM", {"kat", "kem"}) == "; did you mean 'kem'?");
}

/// A shell that parsed it would make the file "broken", or at least see other words.
const std::string shell_trap =
    R"sh(a b'; touch broken; "$(touch broken)" `touch broken` $HOME \ *)sh";

/// Runs a printed command as a user would who pastes it.
Finished pasted(const std::string& command) {
  return run_program({"bash", "-c", R"(isovp() { "$0" "$@"; }; )" + command, isovp_path()});
}

TEST_CASE("a printed command replays a failure, whatever the files are called") {
  const WorkingFolder folder;
  const Words machine = {"--prime", "p434", "--design",
                         folder.write(shell_trap + ".toml", isovp({"designs", "falu"}).out)};
  const std::string program = folder.write(shell_trap + ".s", short_program);

  SECTION("lockstep") {
    const Finished first =
        isovp(Words{"run", program, "--level", "cosim", "--inject", "1"} + machine);
    REQUIRE(first.status == 1);
    const Finished again = pasted(first.err.substr(first.err.rfind("signal: ") + 8));
    CHECK(again.status == 1);
    CHECK_THAT(again.err, Catch::Contains("first disagree in cycle 18 "));
    CHECK(std::filesystem::exists("replay" + best_waveform_extension()));
  }
  SECTION("regress") {
    const Finished first =
        isovp(Words{"regress", "--count", "4", "--inject", "1", "--saved", shell_trap, "--json"} +
              machine);
    REQUIRE(first.status == 1);
    const nlohmann::json group = first.json().at("groups").at(0);
    const Finished again = pasted(group["replay"].get<std::string>() + " --json");
    CHECK(again.status == 1);
    CHECK(again.json().at("groups").at(0).at("signature") == group["signature"]);
  }
  SECTION("a lost shard") {
    const Words merge =
        Words{"sweep", program, "--vary", "ram.words=16,32", "--out", shell_trap, "--merge", "1"} +
        machine;
    CHECK(pasted(check_failure(1, merge, "lost shard")["lost"][0]["rerun"]).status == 0);
    CHECK(isovp_json(merge)["points"].size() == 2);
  }
  CHECK_FALSE(std::filesystem::exists("broken"));
}

TEST_CASE("completion runs nothing that is typed") {
  const WorkingFolder folder;
  folder.write("script", isovp({"--completion"}).out);
  folder.write(shell_trap, "");
  const auto offers = [](const Words& typed) {
    return run_program(Words{"bash", "-c",
                             R"(source ./script; COMP_WORDS=(isovp "$@"); COMP_CWORD=$#; _isovp
                                printf %s "${COMPREPLY[@]}")",
                             "bash"} +
                       typed)
        .out;
  };
  CHECK(offers({"run", "a"}) == shell_trap);
  for (const std::string& word : {shell_trap, std::string("$(touch broken)/")}) {
    for (const Words& typed : {Words{word}, Words{word, word}, Words{"run", word},
                               Words{"--design", word}, Words{"--rtl", "=", word}}) {
      offers(typed);
    }
  }
  CHECK_FALSE(std::filesystem::exists("broken"));
}

}  // namespace
}  // namespace isovp::test
