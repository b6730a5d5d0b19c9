#include <filesystem>
#include <string>

#include "models/reference/sike.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/platform/cli/command_line.hpp"
#include "tests/support/catch.hpp"

namespace isovp::test {
namespace {

const Words on_m4 = {"--design", "cortex-m4", "--prime", "p434"};
const std::string isovp_program = ISOVP_BINARY_DIR "/isovp";

/// Runs record 0, and holds it against SIKE on plain integers and against the paper.
nlohmann::json checked_first_record(const SikeParameters& parameters, double published_cycles) {
  nlohmann::json json = isovp_json({"kem", "--design", "cortex-m4", "--prime", parameters.name});
  const KemCoins coins = draw_coins(parameters, known_answer_seeds(1).front());
  const sike::KeyPair keys = sike::keygen(parameters, coins);
  const sike::Encapsulation sent = sike::encaps(parameters, keys.public_key, coins.message);
  CHECK(json["pk"] == hex_text(keys.public_key));
  CHECK(json["sk"] == hex_text(keys.secret_key));
  CHECK(json["ct"] == hex_text(sent.ciphertext));
  CHECK(json["ss"] == hex_text(sent.shared_secret));

  const auto number = [&](const char* group, const char* key) {
    return json[group][key].get<double>();
  };
  CHECK(number("ops", "checked") ==
        number("ops", "mul") + number("ops", "add") + number("ops", "sub"));
  const double cycles = number("cycles", "encaps") + number("cycles", "decaps");
  CHECK(cycles <= 1.1 * published_cycles);
  CHECK(cycles >= 0.8 * published_cycles);
  CHECK(number("cycles", "encaps") > number("rounds", "isogen2") + number("rounds", "isoex2"));
  CHECK(number("cycles", "total") > number("ops", "mul") * number("field_cycles", "sqr"));
  CHECK(json["ram_bytes"] <= 16 * 1024);
  CHECK(json["ram_bytes"] > json["peak_stack_bytes"]);
  CHECK(json["code_bytes"] > 0);
  return json;
}

/// Returns how many ran. Each must take as long as the honest ciphertext of another key.
int check_decaps_cases(const nlohmann::json& honest, const std::string& only = "") {
  int count = 0;
  for (const auto& each :
       nlohmann::json::parse(read_file(source_path("tests/data/decaps_cases.json")))) {
    if (each["prime"] != honest["prime"] || (!only.empty() && each["case"] != only)) continue;
    CAPTURE(each["case"]);
    const nlohmann::json json = isovp_json({"decaps", "--design", "cortex-m4", "--prime",
                                            each["prime"], "--sk", each["sk"], "--ct", each["ct"]});
    CHECK(lower_case(json["ss"].get<std::string>()) == lower_case(each["ss"].get<std::string>()));
    CHECK(json["cycles"]["decaps"] == honest["cycles"]["decaps"]);
    ++count;
  }
  return count;
}

TEST_CASE("the first p434 answer is right, and a corrupt ciphertext takes as long") {
  CHECK(check_decaps_cases(checked_first_record(sike_parameter_sets()[0], 181e6), "all ones") == 1);
}

TEST_CASE("the first answers of the larger primes are right", "[extended]") {
  checked_first_record(sike_parameter_sets()[1], 251e6);
  checked_first_record(sike_parameter_sets()[2], 484e6);
  checked_first_record(sike_parameter_sets()[3], 756e6);
}

TEST_CASE("no seed and no ciphertext changes the cycles", "[extended]") {
  const nlohmann::json first = isovp_json(Words{"kem"} + on_m4);
  const Words other_seed = {"--seed", hex_text(known_answer_seeds(2).back())};
  CHECK(isovp_json(Words{"kem"} + on_m4 + other_seed)["cycles"] == first["cycles"]);
  CHECK(check_decaps_cases(first) == 6);
}

TEST_CASE("an injected error and a cycle limit end the run") {
  check_failure(1, Words{"kem", "--inject", "1000"} + on_m4,
                "disagrees with GMP in field operation 1000");
  check_failure(3, Words{"kem", "--max-cycles", "1000000"} + on_m4, "more than 1000000 cycles");
}

TEST_CASE("progress shows on a terminal alone") {
  const Finished run = run_program(
      {"env", "PROGRAM=" + isovp_program, "SHELL=/bin/sh", "script", "-qec",
       R"("$PROGRAM" kem --design cortex-m4 --prime p434 --max-cycles 6000000)", "/dev/null"});
  CHECK_THAT(run.out, Catch::Contains("keygen: 5,00"));
  CHECK_THAT(isovp(Words{"kem", "--max-cycles", "6000000"} + on_m4).err,
             !Catch::Contains("so far"));
}

TEST_CASE("what needs an accelerator is refused") {
  const std::string microcode = source_path("firmware/microcode/examples/times_1024.uc");
  const Scratch scratch;
  for (const Words& command :
       {Words{"run", microcode}, Words{"disasm", microcode}, Words{"check"}, Words{"profile"},
        Words{"regress"}, Words{"designs", "--isa"}, Words{"export", scratch.path("out")},
        Words{"vectors", source_path("tests/data/corners/p434.txt")},
        Words{"kem", "--set", "mul.latency=3"}, Words{"kem", "--trace", scratch.path("run.vcd")}}) {
    check_failure(2, command + on_m4, "has no accelerator");
  }
  check_failure(2, Words{"kem", "--level", "rtl"} + on_m4, "has no level rtl");
  check_failure(2, Words{"kem", "--firmware", "tuned"} + on_m4, "no firmware 'tuned'");
  check_failure(2, Words{"kem", "--firmware", microcode} + on_m4, "no ELF file");
  check_failure(2, Words{"kem", "--firmware", isovp_program} + on_m4, "32-bit Arm");
  check_failure(2, {"kem", "--design", "cortex-m4", "--prime", "2^127-1"}, "has firmware for p434");
  check_failure(
      2, Words{"kem", "--firmware", ISOVP_BINARY_DIR "/platform/cortex_m4/sike_p503.elf"} + on_m4,
      "is SIKE for a prime of 503 bits");
}

TEST_CASE("the design prints as a file that loads again") {
  const std::string text = isovp({"designs", "cortex-m4"}).out;
  CHECK_THAT(text, Catch::Contains("fp_mul = 1011") && !Catch::Contains("[mul]"));
  const Scratch scratch;
  CHECK(isovp({"designs", scratch.write("mine.toml", text)}).out == text);
  check_failure(2, {"designs", "--design", "cortex-m4", "--prime", "15"}, "15 is not a prime");
  check_failure(2, {"designs", "cortex-m4", "--set", "prime=15"}, "15 is not a prime");
  check_failure(2, {"designs", scratch.write("odd.toml", text + "[ram]\nwords = 9\n")},
                "'ram.words' has no meaning");
}

TEST_CASE("an installed isovp finds the emulator, or names the packages") {
  namespace fs = std::filesystem;
  const Scratch scratch;
  fs::create_directories(scratch.path("bin"));
  fs::copy_file(isovp_program, scratch.path("bin/isovp"));
  const Words command = Words{scratch.path("bin/isovp"), "kem", "--max-cycles", "1000"} + on_m4;
  const Finished alone = run_program(command);
  CHECK(alone.status == 2);
  CHECK_THAT(alone.err, Catch::Contains("libunicorn-dev"));

  fs::create_directories(scratch.path("libexec/isovp"));
  fs::copy_file(isovp_program + "-cortex-m4", scratch.path("libexec/isovp/isovp-cortex-m4"));
  CHECK_THAT(run_program(command).err, Catch::Contains("more than 1000 cycles"));
}

}  // namespace
}  // namespace isovp::test
