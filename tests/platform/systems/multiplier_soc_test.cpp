
#include "models/design/prime.hpp"
#include "models/reference/integers.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/platform/hosts/riscv/guest.hpp"
#include "tests/support/rtl.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

std::vector<std::string> on_soc(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--design", "ffm2-soc"});
  return arguments;
}

std::string powers_example(const Scratch& scratch) {
  return compile_file(scratch, source_path("firmware/host/multiplier/examples/powers.c"));
}

void check_soc_answer(const std::string& prime, const std::string& level) {
  CAPTURE(prime, level);
  const json expected = isovp_json({"kem", "--prime", prime, "--level", "tlm", "--no-check"});
  const json device = isovp_json(on_soc({"kem", "--prime", prime, "--level", level}));
  const json core =
      isovp_json(on_soc({"kem", "--prime", prime, "--level", level, "--firmware", "software"}));
  for (const char* key : {"pk", "sk", "ct", "ss"}) {
    CHECK(device[key] == expected[key]);
    CHECK(core[key] == expected[key]);
  }
  CHECK(device["ops"]["mul"] > 100'000);
  CHECK(device["ops"]["checked"] == device["ops"]["mul"]);
  CHECK(core["ops"]["mul"] == 0);
  CHECK(device["rounds"].size() == 4);
  CHECK(device["cycles"]["total"] < core["cycles"]["total"]);
}

TEST_CASE("both firmwares of ffm2-soc give the first known answer") {
  check_soc_answer("p434", "cycle");
}

TEST_CASE("ffm2-soc gives the first known answer of the other primes", "[extended]") {
  check_soc_answer(GENERATE("p503", "p610", "p751"), "tlm");
}

TEST_CASE("ffm2-soc takes the same time for another key, and at the other level") {
  const auto keygen = [](char digit, const std::string& level) {
    return isovp_json(
        on_soc({"keygen", "--prime", "p434", "--seed", std::string(96, digit), "--level", level}));
  };
  const json first = keygen('0', "tlm");
  const json second = keygen('f', "cycle");
  CHECK(first["pk"] != second["pk"]);
  CHECK(first["cycles"] == second["cycles"]);
}

TEST_CASE("ffm2-soc reduces a public key whose numbers are above p") {
  constexpr std::size_t fp_bytes = 55;
  const mpz_class p = parse_prime("p434").value;
  const std::string honest = isovp_json(
      {"keygen", "--prime", "p434", "--level", "tlm", "--seed", std::string(96, '1')})["pk"];
  std::string pk;
  for (const int multiple : {1, 2, 31, 64, 100, 0}) {
    const Bytes part = parse_hex_bytes(honest.substr(pk.size(), 2 * fp_bytes), "pk");
    pk += hex_text(to_little_endian(from_little_endian(part) + multiple * p, fp_bytes));
  }
  std::vector<std::string> encaps = {"encaps", "--prime", "p434",   "--level",           "tlm",
                                     "--pk",   pk,        "--seed", std::string(96, '2')};
  const json expected = isovp_json(encaps)["ct"];
  CHECK(isovp_json(on_soc(encaps))["ct"] == expected);
  encaps.insert(encaps.end(), {"--firmware", "software"});
  CHECK(isovp_json(on_soc(encaps))["ct"] == expected);
}

TEST_CASE("the lone multiplier's RTL takes the model's cycles, and is watched") {
  const WorkingFolder folder;
  const std::string program = powers_example(folder);
  for (const std::string mhz : {"0", "7", "181.8"}) {
    const Words command =
        on_soc({"run", program, "--prime", "p434", "--set", "host.clock_mhz=" + mhz});
    const json model = isovp_json(command);
    for (const char* level : {"rtl", "cosim"}) {
      CAPTURE(mhz, level);
      const json rtl = isovp_json(command + Words{"--level", level});
      for (const char* key : {"console", "cycles", "ops"}) CHECK(rtl.at(key) == model.at(key));
    }
  }
  const Words spoilt = on_soc({"run", program, "--prime", "p434", "--inject", "2"});
  check_failure(1, spoilt + Words{"--level", "rtl"}, "differs from GMP");
  check_failure(1, spoilt + Words{"--level", "cosim"}, "disagree");
}

TEST_CASE("the lone multiplier's levels agree at any ratio of the clocks") {
  const Scratch scratch;
  const std::string program = powers_example(scratch);
  for (const std::string mhz : {"0", "7", "25", "181.8", "1700"}) {
    const auto run = [&](const std::string& level, const std::string& latency) {
      return isovp_json(on_soc({"run", program, "--level", level, "--set", "host.clock_mhz=" + mhz,
                                "--set", "mul.latency=" + latency}));
    };
    CAPTURE(mhz);
    for (const std::string latency : {"1", "28"}) {
      const json clocked = run("cycle", latency);
      CHECK(clocked["console"] == "3^32 = 1853020188851841\n");
      CHECK(clocked["cycles"] == run("tlm", latency)["cycles"]);
    }
    if (mhz != "0") continue;
    const auto total = [&](const char* latency) -> int {
      return run("cycle", latency)["cycles"]["total"];
    };
    CHECK(total("38") - total("28") == 5 * 10);
    CHECK(isovp_json(on_soc({"run", program, "--set", "mul.latency=28", "--set",
                             "host.access_cycles=3"}))["cycles"]["total"] > total("28"));
  }
}

TEST_CASE("a spoiled product of the lone multiplier is caught") {
  const Scratch scratch;
  const std::string program = powers_example(scratch);
  const std::string level = GENERATE("tlm", "cycle");
  const Finished spoiled = isovp(on_soc({"run", program, "--level", level, "--inject", "5"}));
  CHECK(spoiled.status == 1);
  CHECK_THAT(spoiled.err, Contains("differs from GMP in product 5"));
  CHECK(isovp(on_soc({"run", program, "--level", level, "--inject", "6"})).status == 2);
  CHECK(isovp_json(on_soc({"run", program, "--level", level, "--inject", "5",
                           "--no-check"}))["console"] == "3^32 = 1853020188851840\n");
}

TEST_CASE("a program that misuses the lone multiplier faults") {
  const auto [statement, cause] = GENERATE(table<std::string, std::string>(
      {{"return AT(uint64_t, MULTIPLIER_A);", "read-only or write-only"},
       {"AT(uint64_t, MULTIPLIER_PRODUCT) = 1;", "read-only or write-only"},
       {"AT(uint32_t, MULTIPLIER_A) = 1;", "no access of this width"},
       {"AT(uint64_t, MULTIPLIER_B + 12 * 8) = 1;", "nothing answers"},
       {"AT(uint64_t, MULTIPLIER_A + 11 * 8) = -1; AT(uint64_t, MULTIPLIER_START) = 1;",
        "not below p"}}));
  const Scratch scratch;
  const std::string source = scratch.write("misuse.c", R"(
#include "firmware/host/multiplier/registers.h"
#include "runtime.h"
#define AT(type, offset) (*(volatile type*)(ISOVP_ACCELERATOR + (offset)))
int main(void) { )" + statement + " return 0; }\n");
  const Finished run = isovp(on_soc({"run", compile_file(scratch, source)}));
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains(cause));
}

TEST_CASE("the lone multiplier's products show in all traces") {
  const Scratch scratch;
  isovp_json(on_soc({"run", powers_example(scratch), "--trace", scratch.path("t.log"), "--trace",
                     scratch.path("t.vcd"), "--trace", scratch.path("t.json")}));
  CHECK_THAT(read_file(scratch.path("t.log")), Contains(" mul 0x9 0x9 = 0x51\n"));
  CHECK_THAT(read_file(scratch.path("t.vcd")), Contains("1010001 "));
  int products = 0;
  const json timeline = json::parse(read_file(scratch.path("t.json")));
  for (const json& event : timeline["traceEvents"]) {
    if (event["name"] == "mul" && event["dur"] == 28) ++products;
  }
  CHECK(products == 5);
}

TEST_CASE("a SIKE of one's own is prepared, and must be for the chosen prime") {
  const Scratch scratch;
  const std::string program = compile_file(scratch, scratch.write("sike.c", R"(
#include "firmware/host/riscv/runtime.h"
#include "firmware/host/riscv/kem_job.h"
ISOVP_NOINIT struct kem_job kem_job;
ISOVP_NOINIT int prepared;
__attribute__((noinline)) void kem_prepare(void) { prepared += 0x11; }
int main(void) {
  if (kem_job.step == KEM_PREPARE) return kem_prepare(), 0;
  memset(kem_job.pk, prepared, 378);
  memset(kem_job.sk, 0, 434);
}
)"));
  const auto keygen = [&](const std::string& prime) {
    return on_soc({"keygen", "--firmware", program, "--prime", prime});
  };
  CHECK(isovp_json(keygen("p503"))["pk"] == std::string(756, '1'));
  for (const std::string prime : {"p434", "p610"}) {
    const Finished run = isovp(keygen(prime));
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Contains("give the --prime that it was built for"));
  }
}

TEST_CASE("a lone decaps refuses the SIKE of a prime whose secrets are as long") {
  const Words decaps = {"decaps",
                        "--prime",
                        "p610",
                        "--sk",
                        std::string(2 * 524, '0'),
                        "--ct",
                        std::string(2 * 486, '0')};
  check_failure(2, on_soc(decaps + Words{"--firmware", ISOVP_RISCV_OUTPUT "/sike_paper_p503.elf"}),
                "is SIKE for a prime of 503 bits, and p610 has 610");
  check_failure(3,
                on_soc(decaps + Words{"--firmware", ISOVP_RISCV_OUTPUT "/sike_paper_p610.elf",
                                      "--max-cycles", "1"}),
                "allows, which is 1 cycle of the host");
}

TEST_CASE("ffm2-soc refuses what it does not have") {
  const auto [arguments, cause] = GENERATE(table<std::vector<std::string>, std::string>(
      {{{"kem", "--level", "rtl", "--set", "mul.latency=5"}, "has no RTL: mul.latency"},
       {{"kem", "--firmware", "tuned"}, "has no firmware 'tuned'"},
       {{"run", "any.elf", "--firmware", "software"}, "no ROM for --firmware"},
       {{"kem", "--prime", "2^18*3^13-1"}, "built for p434"},
       {{"kem", "--set", "mul.count=2"}, "has no meaning"},
       {{"kem", "--set", "mul.algorithm=montgomery"}, "plain integers"},
       {{"kem", "--set", "host.link=bus"}, "host.link must stay"},
       {{"kem", "--level", "tlm", "--trace", "never.vcd"}, "no waveform"},
       {{"cgl", "--message", "00"}, "no ROM"}}));
  const Finished run = isovp(on_soc(arguments));
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains(cause));
}

TEST_CASE("ffm2-soc stops at the cycle limit") {
  const Finished run = isovp(on_soc({"kem", "--max-cycles", "100000"}));
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains("--max-cycles"));
}

}  // namespace
}  // namespace isovp::test
