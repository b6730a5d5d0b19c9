#include <map>

#include "models/reference/sike.hpp"
#include "models/reference/sike_derivation.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/platform/hosts/riscv/guest.hpp"
#include "tests/support/rtl.hpp"

namespace isovp::test {
namespace {

const Words on_cgrha = {"--design", "cgrha", "--prime", "p434"};
const Words cgrha_quickly = on_cgrha + Words{"--level", "tlm"};

/// C programs for one file of microcode, built as a user would.
class UserProject {
 public:
  explicit UserProject(const std::string& microcode) : microcode_(microcode) {
    isovp_json(on_cgrha + Words{"asm", microcode, "-o", scratch_.path("rom.img"), "--header",
                                scratch_.path("norm_rom.h")});
  }

  [[nodiscard]] std::string build(const std::string& source) const {
    return compile_file(scratch_, source, {"-O1", "-I", scratch_.path()});
  }

  /// The command that runs these statements as `main`.
  [[nodiscard]] Words command_for(const std::string& body) const {
    const std::string source = scratch_.write("main.c", R"(
      #include "firmware/host/cgrha/driver.h"
      #include "norm_rom.h"
      #include "runtime.h"
      #define BEGIN cgrha_begin(&rom_prime, rom_constant_words, rom_constants)
      struct cgrha_integer n;
      int main(void) {)" + body + "}");
    return on_cgrha + Words{"run", build(source), "--firmware", microcode_};
  }

 private:
  Scratch scratch_;
  std::string microcode_;
};

const std::string norm_microcode = source_path("firmware/host/cgrha/examples/norm.uc");

TEST_CASE("the example calls its own routine, and is refused with another ROM") {
  const UserProject project(norm_microcode);
  const std::string elf = project.build(source_path("firmware/host/cgrha/examples/norm.c"));
  const Words command = on_cgrha + Words{"run", elf, "--firmware", norm_microcode};
  const nlohmann::json report = isovp_json(command);
  CHECK(report.at("console") == "3 |3 + 4i|^2 = 75\n");
  CHECK(report.at("ops").at("checked") == 4);
  // The front end converts the inputs and the result, and retires no operation for that.
  CHECK(report.at("ops").at("convert") == 0);
  CHECK(isovp_json(command + Words{"--level", "tlm"}).at("cycles") == report.at("cycles"));
  CHECK(isovp_json(on_cgrha +
                   Words{"profile", elf, "--firmware", norm_microcode})["cycles"]["total"] ==
        report["cycles"]["total"]);
  check_failure(2, on_cgrha + Words{"run", elf}, "the header of another ROM");
  check_failure(2, command + Words{"--set", "mul.latency=40"}, "the header of another ROM");
}

TEST_CASE("a C program drives the coprocessor's RTL in the model's cycles") {
  const WorkingFolder folder;
  const UserProject project(norm_microcode);
  const std::string elf = project.build(source_path("firmware/host/cgrha/examples/norm.c"));
  const Words command = on_cgrha + Words{"run", elf, "--firmware", norm_microcode};
  const nlohmann::json model = isovp_json(command);
  for (const char* level : {"rtl", "cosim"}) {
    CAPTURE(level);
    const nlohmann::json rtl = isovp_json(command + Words{"--level", level});
    for (const char* key : {"console", "cycles", "ops"}) CHECK(rtl.at(key) == model.at(key));
  }
  check_failure(1, command + Words{"--level", "rtl", "--inject", "2"}, "differs from GMP");
  check_failure(1, command + Words{"--level", "cosim", "--inject", "2"}, "disagree");
}

TEST_CASE("the coprocessor's RTL changes its prime within one simulation", "[extended]") {
  const Words command = on_cgrha + Words{"run", ISOVP_RISCV_OUTPUT "/two_primes.elf"};
  const nlohmann::json model = isovp_json(command);
  const nlohmann::json rtl = isovp_json(command + Words{"--level", "cosim"});
  for (const char* key : {"console", "cycles", "ops"}) CHECK(rtl.at(key) == model.at(key));
}

TEST_CASE("one program runs p434 and then p751") {
  std::string expected;
  std::uint8_t next = 0;
  const auto draw = [&](unsigned count) {
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = next++;
    return bytes;
  };
  for (const std::string prime : {"p434", "p751"}) {
    const SikeParameters set = sike_parameters_for(parse_prime(prime));
    KemCoins coins{draw(set.message_bytes), draw(set.key3_bytes()), draw(set.message_bytes)};
    coins.key.back() &= static_cast<std::uint8_t>(0xff >> (8 * set.key3_bytes() - set.key3_bits));
    const auto [ciphertext, secret] =
        sike::encaps(set, sike::keygen(set, coins).public_key, coins.message);
    expected += prime + ": ss = " + hex_text(secret) + "\n";
  }
  const Words command = {"run", ISOVP_RISCV_OUTPUT "/two_primes.elf", "--design", "cgrha"};
  const nlohmann::json report = isovp_json(command + Words{"--level", "tlm", "--prime", "p503"});
  CHECK(report.at("console") == expected);
  const nlohmann::json clocked = isovp_json(command);
  CHECK(clocked.at("console") == expected);
  CHECK(clocked.at("ops") == report.at("ops"));
  const Finished fixed =
      isovp(command + Words{"--prime", "p503", "--set", "control.reconfigurable=false"});
  CHECK(fixed.status == 1);
  CHECK_THAT(fixed.out, Catch::Contains("lacks p434"));
}

TEST_CASE("the core runs on beside a routine, and stalls on the next request") {
  const Scratch scratch;
  const UserProject project(scratch.write("slow.uc", R"(
    ram x: fp
    entry put(a: fp) { x = a }
    entry squares(times in 0..3) { repeat 10 * (times + 1) { x = x^2 } }
    entry get() -> (r: fp) { r = x }
  )"));
  CHECK(isovp_json(project.command_for(R"(
    const uint8_t two = 2;
    BEGIN;
    cgrha_write(rom_put_a, &two, 1, 1);
    cgrha_run(&rom_put);
    cgrha_wait();
    const uint64_t before = isovp_cycles();
    cgrha_run(&rom_squares[2]);
    const uint64_t issued = isovp_cycles();
    cgrha_run(&rom_get);
    const uint64_t stalled = isovp_cycles();
    cgrha_read(&n, rom_get_r, 1);
    return issued - before > 10 || stalled - before < rom_squares[2].cycles ||
           stalled - before > rom_squares[2].cycles + 10 || rom_squares[2].cycles < 30 * 33;
  )"))
            .at("ops")
            .at("mul") == 30);
}

TEST_CASE("a range of the ROM may hold several routines") {
  const Scratch scratch;
  const UserProject project(scratch.write("two.uc", R"(
    ram x: fp
    entry first() { x = 5 }
    entry second() -> (r: fp) { r = x * x }
  )"));
  CHECK(isovp_json(project.command_for(R"(
    BEGIN;
    rom_instr_exec(rom_first.first, rom_second.end);
    cgrha_read(&n, rom_second_r, 1);
    printf("%lu", n.limbs[0]);
  )"))
            .at("console") == "25");
}

TEST_CASE("a misused coprocessor ends the run with the cause and the program counter") {
  const UserProject project(norm_microcode);
  const std::map<std::string, std::string> causes = {
      {R"(__asm__ volatile(".insn r CUSTOM_0, 3, 9, x0, x1, x2");)", "funct7 = 9"},
      {R"(__asm__ volatile(".insn r CUSTOM_0, 7, 2, x0, x1, x2");)", "needs xd = 0"},
      {"ISOVP_CSR_CLEAR(mstatus, ISOVP_MSTATUS_XS); BEGIN;", "XS"},
      {"cgrha_read(&n, rom_scaled_norm_n, 1);", "named a prime"},
      {"n.limbs[0] = 7; cgrha_begin(&n, rom_constant_words, rom_constants);", "the prime 0x7"},
      {"BEGIN; cgrha_run(&rom_scaled_norm);", "never written"},
      {"BEGIN; cgrha_read(&n, rom_scaled_norm_n, 1);", "never written"},
      {"BEGIN; rom_instr_exec(0, 1);", "do not end with a routine"},
      {"BEGIN; rom_instr_exec(0, 1UL << 33);", "do not end with a routine"},
      {"BEGIN; results_writeback(&n, 256);", "no RAM word 256"},
      {"cgrha_write_bytes(4090, &n, 7);", "do not fit the buffer"},
      {"BEGIN; cgrha_write(rom_scaled_norm_z, &n, 1, 97);", "97 bytes"},
      {"load_init_data(0);", "outside the host's memory"}};
  for (const auto& [body, cause] : causes) {
    CAPTURE(body);
    CHECK_THAT(check_failure(3, project.command_for(body), cause).value("error", ""),
               Catch::Contains("at pc 0x8"));
  }
}

TEST_CASE("the shared options reach a coprocessor's key exchange") {
  const Words keygen = cgrha_quickly + Words{"keygen"};
  const nlohmann::json report = isovp_json(keygen);
  const std::uint64_t operations = report.at("ops").at("checked");
  const std::uint64_t cycles = report.at("cycles").at("total");
  check_failure(1, keygen + Words{"--inject", std::to_string(operations)}, "differs from GMP");
  check_failure(2, keygen + Words{"--inject", std::to_string(operations + 1)}, "past the end");
  isovp_json(keygen + Words{"--max-cycles", std::to_string(cycles)});
  check_failure(3, keygen + Words{"--max-cycles", std::to_string(cycles - 1)}, "--max-cycles");
  check_failure(2, on_cgrha + Words{"kem", "--level", "rtl", "--set", "host.memory_latency=3"},
                "has no RTL: host.memory_latency");
  check_failure(2, keygen + Words{"--firmware", norm_microcode}, "which the firmware lacks");
  check_failure(2, cgrha_quickly + Words{"debug"}, "--gdb");
  CHECK(isovp_json(on_cgrha + Words{"check"}).at("findings").empty());
}

TEST_CASE("profile and timeline account for each cycle of the host") {
  const Scratch scratch;
  const std::string path = scratch.path("run.json");
  const nlohmann::json plain = isovp_json(cgrha_quickly + Words{"keygen"});
  const nlohmann::json profile =
      isovp_json(cgrha_quickly + Words{"profile", "--entry", "keygen", "--trace", path,
                                       "--trace-window", "1:9000"});
  const auto sum = [&](const char* key) {
    std::uint64_t total = 0;
    for (const auto& row : profile["host"]["functions"]) total += row.at(key).get<std::uint64_t>();
    return total;
  };
  CHECK(sum("cycles") == plain["cycles"]["total"]);
  CHECK(sum("instructions") == plain["host"]["instructions"]);
  CHECK(sum("awaited") == plain["host"]["cycles"]);

  std::map<int, std::string> tracks;
  std::map<std::string, std::map<std::string, std::vector<nlohmann::json>>> slices;
  std::uint64_t next = 1;
  const nlohmann::json timeline = nlohmann::json::parse(read_file(path));
  for (const auto& event : timeline.at("traceEvents")) {
    if (event["name"] == "thread_name") tracks[event["tid"]] = event["args"]["name"];
    if (event["ph"] != "X") continue;
    const std::string& track = tracks.at(event["tid"]);
    slices[track][event["name"]].push_back(event);
    if (track != "host") continue;
    CHECK(event["ts"] == next);
    next += event["dur"].get<std::uint64_t>();
  }
  CHECK(next == 9001);
  CHECK(slices["host"].contains("stalled"));
  CHECK(slices["host"].contains("crypto_kem_keypair"));
  // The first routine follows the cycle in which its request is decoded.
  const nlohmann::json& request = slices["host's requests"]["rom_instr_exec"].at(0);
  const nlohmann::json& routine = slices["routines"]["carry_along"].at(0);
  CHECK(routine["ts"] == request["ts"].get<int>() + 1);
  CHECK(routine["dur"] == request["dur"].get<int>() - 1);
}

TEST_CASE("an entry with a range is one entry for each value") {
  const Scratch scratch;
  const std::string file =
      scratch.write("a.uc", "entry power(n in 2..5, x: fp) -> (r: fp) { r = x^n }\n");
  const Words assemble = {"asm", "-o", scratch.path("a.img")};
  CHECK(isovp_json(assemble + Words{file}).at("entries").size() == 3);
  CHECK(isovp_json({"run", file, "--entry", "power_3", "--in", "x=2"})["out"]["r"] == "0x8");
  check_failure(2, {"run", file, "--entry", "power_5", "--in", "x=2"}, "no entry 'power_5'");
  check_failure(2, assemble + Words{scratch.write("b.uc", "entry f(n in 2..2) { }\n")}, "empty");
  check_failure(2, assemble + Words{scratch.write("c.uc", "kernel f(n in 0..2) { }\n")},
                "only the first input of an entry");
}

}  // namespace
}  // namespace isovp::test
