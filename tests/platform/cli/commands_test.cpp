#include <fmt/format.h>

#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

const Words levels = {"tlm", "cycle"};

/// (7 + 2i)(3 + 4i)
const json table2_product = json::array({"0xd", "0x22"});

void check_digest(const std::string& prime, const std::string& digest) {
  const Finished run =
      isovp({"kat", "--generate", "--prime", prime, "--level", "tlm", "--jobs", "2"});
  REQUIRE(run.status == 0);
  CHECK(run_program({"sha256sum"}, run.out).out.substr(0, 64) == digest);
}

TEST_CASE("the 100 p434 known answers have the official digest") {
  check_digest("p434", "99ccad44bc88d1d2871ec4d9cead0cb21e9f398f18b15b0df523de568fa03297");
}
TEST_CASE("the 100 p503 known answers have the official digest", "[extended]") {
  check_digest("p503", "6368f9bfe5347f0ad2aabe8d963186b50f0c7250edc1161715368f4592d373ba");
}
TEST_CASE("the 100 p610 known answers have the official digest", "[extended]") {
  check_digest("p610", "08369a50dcd77250d76795db27ed8533f44cafb960df3e864f15015867c72b9f");
}
TEST_CASE("the 100 p751 known answers have the official digest", "[extended]") {
  check_digest("p751", "ded12da3077ac0f74315e7142f5d3a877fc907bc5546657f1cac9ca8986a2984");
}

TEST_CASE("by default p751 runs at cycle level and no round is a tenth above Table IV") {
  const json report = isovp_json({});
  CHECK(report.at("schema") == 1);
  CHECK(report.at("design") == "falu");
  CHECK(report.at("prime") == "p751");
  CHECK(report.at("level") == "cycle");
  CHECK(report.at("firmware") == "paper");
  CHECK(report.at("clock_mhz") == 155.8);
  for (const char* key : {"pk", "sk", "ct", "ss", "rom_words", "ram_words", "wall_s"}) {
    CHECK(report.contains(key));
  }
  const auto number = [&](const char* group, const std::string& key) {
    return report.at(group).at(key).get<std::uint64_t>();
  };
  const std::map<std::string, std::uint64_t> table4 = {
      {"isogen2", 364'434}, {"isogen3", 399'475}, {"isoex2", 321'191}, {"isoex3", 358'584}};
  for (const auto& round : table4) {
    CAPTURE(round.first);
    CHECK(10 * number("rounds", round.first) <= 11 * round.second);
    CHECK(10 * number("rounds", round.first) >= 9 * round.second);
    CHECK(number("published", round.first) == round.second);
  }
  CHECK(number("cycles", "keygen") > number("rounds", "isogen3"));
  CHECK(number("cycles", "encaps") > number("rounds", "isogen2") + number("rounds", "isoex2"));
  CHECK(number("cycles", "decaps") > number("rounds", "isogen2") + number("rounds", "isoex3"));
  CHECK(number("cycles", "total") ==
        number("cycles", "keygen") + number("cycles", "encaps") + number("cycles", "decaps"));
  CHECK(number("ops", "checked") == number("ops", "mul") + number("ops", "add") +
                                        number("ops", "sub") + number("ops", "convert"));

  const Finished table = isovp({"--level", "tlm"});
  CHECK(table.err.empty());
  CHECK_THAT(table.out, Contains("published") && Contains("364,434") &&
                            Contains("agree with GMP") &&
                            Contains("ss = " + report.at("ss").get<std::string>()));
}

TEST_CASE("the single steps make up a kem and take keys in any form") {
  const Scratch scratch;
  const json whole = isovp_json(quickly + Words{"kem"});
  const std::string seed = whole.at("seed");
  const std::string pk = whole.at("pk");
  const std::string sk = whole.at("sk");
  const auto raw = [](const std::string& hex) {
    const Bytes bytes = parse_hex_bytes(hex, "");
    return std::string(bytes.begin(), bytes.end());
  };

  const json keys = isovp_json(quickly + Words{"keygen", "--seed", lower_case(seed)});
  CHECK(keys.at("pk") == pk);
  CHECK(keys.at("sk") == sk);
  const std::string wrapped = "\xef\xbb\xbf# Clé\r\n" + lower_case(pk.substr(0, 60)) + "\r\n" +
                              pk.substr(60) + " # end\r\n";
  for (const std::string& form :
       {"0x" + pk, scratch.write("pk.hex", wrapped), scratch.write("pk.bin", raw(pk))}) {
    const json sent = isovp_json(quickly + Words{"encaps", "--seed", seed, "--pk", form});
    CHECK(sent.at("ct") == whole.at("ct"));
    CHECK(sent.at("cycles").at("total") == whole.at("cycles").at("encaps"));
  }
  const auto secret = [&](const std::string& ct) {
    return isovp_json(quickly + Words{"decaps", "--sk", sk, "--ct", ct}).at("ss");
  };
  CHECK(secret(whole.at("ct")) == whole.at("ss"));
  // These raw bytes hold no control character.
  const std::string ones(2 * 346, 'f');
  CHECK(secret(scratch.write("ones.bin", raw(ones))) == secret(ones));

  const json fresh = isovp_json(quickly + Words{"keygen", "--no-check"});
  CHECK(fresh.at("seed") != seed);
  CHECK(fresh.at("ops").at("checked") == 0);
  CHECK(isovp_json(quickly + Words{"keygen", "--seed", fresh.at("seed")}).at("sk") ==
        fresh.at("sk"));
}

TEST_CASE("kat checks a file however it was saved and names a wrong answer") {
  const Scratch scratch;
  const std::string good = generated_answers(3);
  const Words kat = {"kat", "--level", "tlm"};
  std::string wrapped;
  for (std::string_view line : split(good, '\n')) {
    for (; line.size() > 72; line.remove_prefix(72))
      wrapped += fmt::format("{}\n", line.substr(0, 72));
    wrapped += fmt::format("{}\n", line);
  }
  for (const std::string& text :
       {"\xef\xbb\xbf" + replaced(good, "\n", "\r\n"), lower_case(replaced(good, " = ", "=")),
        std::string(trim(replaced(good, "# SIKEp434", ""))), wrapped}) {
    const json report = isovp_json(kat + Words{scratch.write("a.rsp", text), "--count", "1"});
    CHECK(report.at("prime") == "p434");
    CHECK(report.at("passed") == 1);
  }

  std::string bad = good;
  char& digit = bad[bad.find("ct = ", bad.find("count = 1")) + 5 + 2 * 7];
  digit = digit == '0' ? '1' : '0';
  const json report = check_failure(
      1,
      kat + Words{scratch.write("<a>.rsp", bad), "--jobs", "2", "--junit", scratch.path("a.xml")},
      "<a>.rsp:10: ct differs from byte 7");
  CHECK(report.at("passed") == 2);
  CHECK(report.at("failed") == 1);
  CHECK_THAT(read_file(scratch.path("a.xml")), Contains(R"(tests="3" failures="1")") &&
                                                   Contains(R"(name="count = 1"><failure)") &&
                                                   !Contains("<a>"));

  const Words file = {scratch.write("a.rsp", good), "--jobs", "2", "--count", "2"};
  check_failure(1, kat + file + Words{"--inject", "1000"}, "1 of 2 failed, first count = 0");
  check_failure(3, kat + file + Words{"--max-cycles", "1000"}, "--max-cycles");
}

TEST_CASE("every corner vector passes at both levels") {
  for (const std::string prime : {"p434", "p503", "p610", "p751"}) {
    const std::string path = source_path("tests/data/corners/" + prime + ".txt");
    const std::string text = read_file(path);
    const auto vectors = std::ranges::count_if(split(text, '\n'), [](std::string_view line) {
      return !line.empty() && !line.starts_with('#');
    });
    for (const std::string& level : levels) {
      const json report = isovp_json({"vectors", path, "--level", level});
      CHECK(report.at("prime") == prime);
      CHECK(report.at("passed") == vectors);
    }
  }
}

TEST_CASE("a vector may be wrapped over lines") {
  const Scratch scratch;
  const auto vectors = [&](const std::string& text) {
    return Words{"vectors", scratch.write("v.txt", text)} + quickly;
  };
  for (const std::string wrapped :
       {"mul 100\n200\n  20000", "mul 10\n0 200\n 200\n00", "mul 1\n  00 2 \n  00 20000",
        "mul 100,0,0,\n0,0,0 200 20000"}) {
    CAPTURE(wrapped);
    CHECK(isovp_json(vectors(wrapped + "\nadd 1 2 3")).at("passed") == 2);
  }
  check_failure(2, vectors("mul 1\n00\n200\n20000"), "v.txt:1: this vector goes on to line 4");
  check_failure(2, vectors("add 1 2 3\nad 1 2 3"), "v.txt:2: unknown operation 'ad'");
}

TEST_CASE("a wrong vector is named by its line") {
  const Scratch scratch;
  const std::string path = scratch.write(
      "v.txt", "# p434\r\nMUL\t2 0x3 6\r\nadd 1, 0, 0, 0, 0, 0 ff 100 # digits\r\n\r\nsub 5 3 1");
  CHECK(check_failure(1, {"vectors", path}, "v.txt:5: sub gave 0x2").at("passed") == 2);
  check_failure(1, {"vectors", source_path("tests/data/corners/p434.txt"), "--prime", "p610"},
                "the file's heading names p434");
}

TEST_CASE("an F_p2 product takes 34 cycles as in Table II and at most 32 when compiled") {
  const Scratch scratch;
  const std::string compiled =
      scratch.write("product.uc", "routine product(a: fp2, b: fp2) -> (c: fp2) { c = a * b }");
  for (const std::string& level : levels) {
    const json by_hand = isovp_json(Words{"run", table2, "--level", level} + table2_inputs);
    CHECK(by_hand.at("out").at("c") == table2_product);
    CHECK(by_hand.at("cycles").at("total") == 34);
    const json by_compiler = isovp_json(Words{"run", compiled, "--level", level} + table2_inputs);
    CHECK(by_compiler.at("out").at("c") == table2_product);
    CHECK(by_compiler.at("cycles").at("total") <= 32);
  }
}

TEST_CASE("an injected error exits 1 wherever it strikes") {
  const std::uint64_t last = isovp_json(quickly).at("ops").at("checked");
  for (const std::string& level : levels) {
    const auto inject = [&](std::uint64_t n) {
      return Words{"kem", "--prime", "p434", "--level", level, "--inject", std::to_string(n)};
    };
    const std::string message = check_failure(1, inject(1), "of keygen").at("error");
    for (const char* part : {"differs from GMP in cycle ", "ROM address ", ".uc:", "operand a",
                             "expected", "actual"}) {
      CHECK_THAT(message, Contains(part));
    }
    check_failure(1, inject(last / 2), "of encaps");
    check_failure(1, inject(last), "of decaps");
    check_failure(2, inject(last + 1), fmt::format("there are {} field operations", last));

    const Words product = Words{"run", table2, "--level", level} + table2_inputs;
    const std::vector<int> write_backs = {5, 6, 20, 21, 24, 28, 29, 34};
    for (std::size_t i = 0; i < write_backs.size(); ++i) {
      check_failure(1, product + Words{"--inject", std::to_string(i + 1)},
                    fmt::format("in cycle {} of", write_backs[i]));
    }
    CHECK(isovp_json(product + Words{"--inject", "8", "--no-check"}).at("out").at("c") ==
          json::array({"0xd", "0x23"}));
  }
}

TEST_CASE("an early collect or a run past its limit exits 3") {
  const Scratch scratch;
  const std::string early =
      scratch.write("early.s", replaced(read_file(table2), "wait 12", "wait 11"));
  for (const std::string& level : levels) {
    const Words options = table2_inputs + Words{"--level", level};
    check_failure(3, Words{"run", early} + options, "`mul` is collected 1 cycle early");
    check_failure(3, Words{"run", early, "--no-check"} + options, "early.s:24: write reals");
    check_failure(3, Words{"run", table2, "--max-cycles", "33"} + options, "--max-cycles");
    isovp_json(Words{"run", table2, "--max-cycles", "34"} + options);
  }
}

TEST_CASE("the firmware runs from an image and from its disassembly") {
  const Scratch scratch;
  const std::string image = scratch.path("sike.img");
  const std::string assembly = scratch.path("sike.s");
  isovp_json({"asm", "--prime", "p434", "-o", image});
  isovp_json({"disasm", image, "-o", assembly});
  const json compiled = isovp_json(quickly);
  for (const std::string& firmware : {image, assembly}) {
    // Both bring their prime along.
    const json report = isovp_json({"kem", "--level", "tlm", "--firmware", firmware});
    for (const char* key : {"prime", "ct", "ss", "cycles", "rounds", "ops"}) {
      CHECK(report.at(key) == compiled.at(key));
    }
    check_failure(2, {"kem", "--firmware", firmware, "--prime", "p751"}, "for p434, not p751");
  }
  check_failure(3, {"kem", "--firmware", image, "--set", "mul.latency=17"}, "1 cycle early");
}

TEST_CASE("an image of version 1 still runs") {
  for (const std::string& level : levels) {
    const json report = isovp_json({"run", source_path("tests/data/version1.img"), "--level", level,
                                    "--in", "x=2,1", "--in", "key=0500"});
    CHECK(report.at("prime") == "p434");
    // (2 + i)² + 1000, and 5²
    CHECK(report.at("out").at("y") == json::array({"0x3eb", "0x4"}));
    CHECK(report.at("out").at("square") == "1900");
  }
}

TEST_CASE("a printed design can be edited and run") {
  const Scratch scratch;
  CHECK(isovp_json({"designs"}).at("designs").at(0).at("name") == "falu");
  const std::string printed = isovp({"designs", "falu"}).out;
  const std::string mine =
      scratch.write("mine.toml", replaced(printed, "\nlatency = 16", "\nlatency = 24"));
  CHECK(isovp({"designs", mine}).out == isovp({"designs", "falu", "--set", "mul.latency=24"}).out);
  CHECK_THAT(isovp({"designs", mine, "--isa"}).out, Contains("30 bits") && Contains("t + 25"));
  check_failure(3, Words{"run", table2, "--design", mine} + table2_inputs, "8 cycles early");
}

TEST_CASE("a count of one is singular") {
  const Scratch scratch;
  const std::string idle = scratch.write("idle.s", "return");
  const auto text = [](const Words& words) { return isovp(words + quickly).out; };
  CHECK_THAT(text({"run", idle, "--random", "1"}),
             Contains(": 1 cycle, ") && Contains("1 random run passed"));
  CHECK_THAT(text({"profile", idle}), Contains(": 1 cycle\n"));
  CHECK_THAT(text({"debug", idle, "-x", "quit"}), Contains(": 1 cycle\n"));
  CHECK_THAT(text({"check", idle}), Contains(" 1 cycle\n"));
  CHECK_THAT(text({"asm", idle}), Contains(": 1 ROM word, "));

  const Words sum = {"run", scratch.write("sum.uc", "routine f(a: fp) -> (r: fp) { r = a + a }"),
                     "--in", "a=1"};
  CHECK_THAT(text(sum), Contains(" 1 field operation agrees with GMP"));
  check_failure(2, sum + Words{"--inject", "2"}, "there is 1 field operation");
}

TEST_CASE("the help and the JSON say which level a command takes by itself") {
  const auto [command, level] = GENERATE(table<std::string, std::string>({{"kem", "cycle"},
                                                                          {"sweep", "tlm"},
                                                                          {"papers", "tlm"},
                                                                          {"export", "tlm"},
                                                                          {"regress", "cosim"}}));
  const std::string help = "cosim, board [" + level + "]";
  CHECK_THAT(isovp({command, "--help"}).out, Contains(help));
  const std::string page = isovp({"--manual"}).out;
  const std::size_t section = page.find(level == "cycle" ? ".SH SHARED" : ".SS " + command);
  CHECK_THAT(page.substr(section, page.find(".SS", section + 1) - section), Contains(help));

  Words words;
  if (command == "sweep") words = {"sweep", table2, "--vary", "rom.words=64"};
  if (command == "papers") words = {"papers", "--design", "ffm1"};
  if (words.empty()) return;
  CHECK(isovp_json(words).at("level") == level);
  CHECK(isovp_json(words + Words{"--level", "cycle"}).at("level") == "cycle");
}

TEST_CASE("the help and the command page name each command") {
  const std::string page = read_file(source_path("docs/commands.md"));
  const Finished help = isovp({"--help"});
  CHECK(help.status == 0);
  for (const std::string command : {"kem", "keygen", "encaps", "decaps", "kat", "vectors", "run",
                                    "asm", "disasm", "designs", "bench"}) {
    CHECK_THAT(help.out, Contains("\n  " + command + " "));
    CHECK_THAT(page, Contains("`" + command + " "));
    const Finished own = isovp({command, "--help"});
    CHECK(own.status == 0);
    CHECK_THAT(own.out, Contains("Usage: isovp " + command) && Contains("--json"));
    CHECK(isovp({"help", command}).out == own.out);
  }
  CHECK_THAT(isovp({"--version"}).out, Catch::Matches(R"(isovp \d+\.\d+\.\d+\n)"));
}

}  // namespace
}  // namespace isovp::test
