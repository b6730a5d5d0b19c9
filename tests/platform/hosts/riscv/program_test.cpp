#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/design/prime.hpp"
#include "models/reference/integers.hpp"
#include "models/reference/nist_random.hpp"
#include "models/reference/sike_derivation.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/platform/hosts/riscv/guest.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;

const Words bus_driver = {source_path("firmware/host/bus/falu.c"),
                          source_path("firmware/host/bus/radix.c"), "-O2"};

std::string c_array(const Bytes& bytes) { return fmt::format("{{{}}}", fmt::join(bytes, ",")); }

TEST_CASE("a C program prints, and its exit code is reported") {
  const Scratch scratch;
  const std::string elf = compile_text(scratch, R"c(
    int main(void) { printf("%s %3d %04x %lu%c", "hello", -7, 0xbee, ~0UL, '!'); return CODE; })c",
                                       {"-DCODE=0"});
  const std::string greeting = "hello  -7 0bee 18446744073709551615!";
  CHECK_THAT(isovp({"run", elf}).out, Catch::StartsWith(greeting + "\n"));
  const nlohmann::json json = isovp_json({"run", elf});
  CHECK(json["console"] == greeting);
  CHECK(json["host"]["instructions"] > 100);
  CHECK(json["cycles"]["total"] > json["host"]["instructions"]);
  const nlohmann::json slow_host = isovp_json({"run", elf, "--set", "host.clock_mhz=77.9"});
  CHECK(slow_host["cycles"]["total"] == 2 * json["cycles"]["total"].get<int>());

  const std::string failing = compile_text(scratch, "int main(void) { return 5; }");
  CHECK(check_failure(1, {"run", failing}, "exits with 5")["exit_code"] == 5);
}

TEST_CASE("printf gives each conversion its own argument, or aborts") {
  const Scratch scratch;
  const std::string elf = compile_text(scratch, R"c(
    int main(void) {
      printf("%-4s|%02hhx|%hd|%-3d|%05d|%ld|%u%%", "ab", -56, 0xffff, -1, -42, -1L - INT64_MAX, -1);
    })c",
                                       {"--no-libc"});
  CHECK(isovp_json(Words{"run", elf} + quickly)["console"] ==
        "ab  |c8|-1|-1 |-0042|-9223372036854775808|4294967295%");
  const Finished unknown = isovp(
      Words{"run", compile_text(scratch, R"c(int main(void) { printf("%.2s %s", "a", "b"); })c",
                                {"--no-libc"})} +
      quickly);
  CHECK(unknown.status == 3);
  CHECK_THAT(unknown.out, Contains("lists the conversions"));
}

TEST_CASE("the cycle limit counts the cycles that are reported, whatever the host's clock") {
  const Scratch scratch;
  const Words run =
      Words{"run",
            compile_text(scratch, "int main(void) { for (volatile int i = 0; i < 50; ++i) {} }"),
            "--set",
            "clock_mhz=25",
            "--set",
            "host.clock_mhz=100"} +
      quickly;
  for (const std::string design : {"falu", "cgrha", "ffm2-soc"}) {
    const Words command = run + Words{"--design", design};
    const int cycles = isovp_json(command)["cycles"]["total"];
    CAPTURE(design, cycles);
    CHECK(isovp(command + Words{"--max-cycles", std::to_string(cycles + 1)}).status == 0);
    check_failure(3, command + Words{"--max-cycles", std::to_string(cycles - 1)}, "--max-cycles");
  }
}

TEST_CASE("the core's timing comes from the design's keys") {
  const Scratch scratch;
  const std::string elf = compile_for_spike(scratch, R"(
    ld t0, 8(s0); addi t0, t0, 7
    mul t0, t0, t0; addi t0, t0, 1
    div t1, t0, t0; divw t1, t0, t0
    .word 0x100f  # fence.i
    beqz zero, 2f; nop
    2: jal 3f; nop
    3: li t0, 1; sd t0, (s0); div t1, t0, t0)");
  const auto cycles = [&](const std::string& setting) -> int {
    return isovp_json(Words{"run", elf, "--set", setting} + quickly)["cycles"]["total"];
  };
  const int usual = cycles("host.load_latency=2");
  CHECK(cycles("host.load_latency=7") == usual + 5);
  CHECK(cycles("host.multiply_latency=9") == usual + 6);
  CHECK(cycles("host.jump_penalty=8") == usual + 7);
  CHECK(cycles("host.branch_penalty=10") == usual + 8);
  CHECK(cycles("host.flush_penalty=13") == usual + 9);
  CHECK(cycles("host.divide_penalty=68") == usual + 4 + 2 + 4);
}

TEST_CASE("the C driver loads words of more than 64 bits") {
  const Scratch scratch;
  const Words wide = {"--design", "falu-dual", "--prime", "p434", "--set", "ram.words=1024"};
  const std::string source = scratch.write("f.uc", "entry f(x: fp) -> (y: fp) { y = x * x + x }");
  isovp_json(Words{"asm", source, "--header", scratch.path("f.h")} + wide);
  const std::string elf = compile_text(
      scratch, R"c(
    #include "f.h"
    #include "firmware/host/riscv/memory_map.h"
    int main(void) {
      struct falu falu;
      uint8_t x[FALU_FP_BYTES] = {6}, y[FALU_FP_BYTES];
      if (falu_open(&falu, ISOVP_ACCELERATOR, &falu_program) != FALU_OK) return 1;
      if (falu_call(&falu, &falu_entry_f, (const void*[]){x}, (void*[]){y}) != FALU_OK) return 2;
      printf("%d", y[0]);
    })c",
      {"-O2", source_path("firmware/host/bus/falu.c"), source_path("firmware/host/bus/radix.c")});
  CHECK(isovp_json(Words{"run", elf, "--firmware", source} + wide)["console"] == "42");
}

TEST_CASE("a program that leaves the accelerator idle still replaces an older trace") {
  const Scratch scratch;
  const std::string log = scratch.write("run.log", "older");
  const std::string timeline = scratch.write("run.json", "older");
  isovp_json(Words{"run", compile_text(scratch, "int main(void) {}"), "--trace", log, "--trace",
                   timeline} +
             quickly);
  CHECK_THAT(read_file(log), Catch::StartsWith("# falu with p434"));
  CHECK(nlohmann::json::parse(read_file(timeline)).contains("traceEvents"));
}

TEST_CASE("a host that does not suit the design is refused") {
  check_failure(2, {"kem", "--set", "host.link=rocc"}, "needs host.cpu = rv64imc");
  check_failure(2, {"kem", "--design", "cgrha", "--set", "host.cpu=none"},
                "needs host.cpu = rv64imc");
  for (const std::string command : {"kem", "area", "designs", "check", "bench"}) {
    check_failure(
        2,
        {command, "--design", "qmm2", "--set", "host.cpu=rv64imc", "--set", "host.link=multiplier"},
        "needs mul.algorithm = ffm2");
  }
  check_failure(2, {"kem", "--set", "host.cpu=cortex-m4"}, "use --design cortex-m4");
  check_failure(2, {"kem", "--design", "cgrha", "--firmware", "mine.elf"}, "firmware is microcode");
}

TEST_CASE("a program that goes wrong ends with status 3 and its program counter") {
  const Scratch scratch;
  const auto check = [&](const std::string& body, const std::string& cause, const Words& more) {
    const std::string elf = compile_text(scratch, "int main(void) {" + body + "}", {"-O1"});
    const nlohmann::json json =
        check_failure(3, Words{"run", elf, "--prime", "p434"} + more, cause);
    CHECK_THAT(json.value("error", ""),
               Contains("at pc 0x") && Contains("(main+0x") && !Contains("stack"));
  };
  check(R"(__asm__(".word 0xffffffff");)", "illegal instruction 0xffffffff", {});
  check("*(volatile int*)0x12340 = 1;", "store to the bad address 0x12340", {});
  check("((void (*)(void))0x2000)();", "jump to the bad address 0x2000", {});
  check("return *(volatile char*)ISOVP_ACCELERATOR;", "no access of this width", {});
  check("for (;;) {}", "endless loop", {});
  check("isovp_wait_for_interrupt();", "an interrupt that cannot come", {});
  check("ISOVP_CSR_SET(mie, ISOVP_MIE_EXTERNAL); isovp_wait_for_interrupt();",
        "an interrupt that cannot come", {});
  check("for (volatile unsigned i = 0;; ++i) {}", "--max-cycles", {"--max-cycles", "100000"});
  check("abort();", "aborted", {});
}

TEST_CASE("a stack that overflows is named as the cause") {
  const Scratch scratch;
  // Small frames overwrite the code, and large ones leap over it and out of the memory.
  for (const std::string frame : {"8", "100000", "20000000"}) {
    const std::string elf = compile_text(scratch, R"c(
      int deeper(volatile char* above) {
        volatile char frame[FRAME];
        frame[0] = *above;
        return frame[0] ? deeper(frame) + frame[0] : 0;
      }
      int main(void) { volatile char one = 1; return deeper(&one); })c",
                                         {"-O1", "-DFRAME=" + frame});
    check_failure(3, Words{"run", elf} + quickly, "the stack has overflowed: sp is 0x");
  }
  const std::string into_data = compile_text(scratch, R"c(
    volatile char data[8 << 20];
    int main(void) { volatile char frame[6 << 20]; frame[0] = data[0]; if (!frame[0]) abort(); })c");
  check_failure(3, Words{"run", into_data} + quickly, "the stack seems to have overflowed");
}

TEST_CASE("a damaged or foreign ELF file ends with status 2") {
  const Scratch scratch;
  const std::string elf = compile_text(scratch, "int main(void) {}");
  const std::string whole = read_file(elf);
  check_failure(2, {"run", scratch.write("cut.elf", whole.substr(0, 4200))}, "is damaged");
  check_failure(2, {"run", scratch.write("text.elf", "hello")}, "no ELF file");
  check_failure(2, {"run", scratch.write("empty.elf", "")}, "no ELF file");
  check_failure(2, {"run", ISOVP_PROGRAM}, "the host is little-endian 64-bit RISC-V");
  check_failure(2, {"run", elf, "--in", "a=1"}, "for microcode");
  check_failure(2, {"run", elf, "--gdb", "70000"}, "0 to 65535");
  check_failure(2, {"kem", "--gdb", "0"}, "needs a RISC-V host");

  const auto built_with = [&](const Words& flags) {
    REQUIRE(run_program(Words{"riscv64-unknown-elf-gcc", "-nostdlib", "-o", elf,
                              scratch.write("bare.c", "void _start(void) {}")} +
                        flags)
                .status == 0);
    return Words{"run", elf};
  };
  check_failure(2, built_with({"-march=rv32imc", "-mabi=ilp32"}), "it is for 32-bit RISC-V");
  check_failure(2, built_with({"-march=rv64imc", "-mabi=lp64"}), "outside the memory");
  check_failure(2, built_with({"-march=rv64imc", "-mabi=lp64", "-c"}), "executable");
}

/// The example, built with the coins of the first known answer for p434, and that answer.
struct BusKem {
  BusKem() {
    isovp_json({"asm", "--prime", "p434", "-o", scratch.path("sike.img"), "--header",
                scratch.path("sike_image.h")});
    const std::string text = generated_answers(1);
    const KemCoins coins =
        draw_coins(sike_parameters_for(parse_prime("p434")), known_answer_seeds(1).front());
    answer = trim(text.substr(text.find("pk = ")));
    elf = compile_file(
        scratch, source_path("firmware/host/examples/bus_kem.c"),
        bus_driver + Words{"-I", scratch.path(),
                           fmt::format("-DCOINS={},{},{}", c_array(coins.rejection_secret),
                                       c_array(coins.key), c_array(coins.message))});
  }

  /// Returns the cycles.
  [[nodiscard]] nlohmann::json check_at(const std::string& level) const {
    const nlohmann::json json = isovp_json({"run", elf, "--prime", "p434", "--level", level});
    CHECK(json["console"] == answer + "\n");
    CHECK(json["ops"]["checked"] > 100'000);
    return json["cycles"];
  }

  Scratch scratch;
  std::string answer;
  std::string elf;
};

TEST_CASE("C drives the bus-mapped accelerator to a known answer, polled and by interrupt") {
  const BusKem kem;
  CHECK(kem.check_at("tlm") == kem.check_at("cycle"));
  const Words run = Words{"run", kem.elf} + quickly;
  check_failure(1, run + Words{"--inject", "1000"}, "differs from GMP");
  check_failure(2, run + Words{"--firmware", "tuned"}, "loads other microcode");
  CHECK_THAT(isovp({"run", kem.elf, "--prime", "p503"}).out, Contains("another design or prime"));
}

TEST_CASE("C drives the RTL in lockstep to a known answer", "[extended]") {
  const BusKem kem;
  CHECK(kem.check_at("cosim") == kem.check_at("tlm"));
}

TEST_CASE("the C driver converts to and from each form as GMP does") {
  const auto [design, prime] =
      GENERATE(table<std::string, std::string>({{"falu", "p434"},
                                                {"falu", "p503"},
                                                {"falu", "p610"},
                                                {"falu", "p751"},
                                                {"falu", "2^61-1"},
                                                {"mont", "2^31-1"},
                                                {"mont", "p256"},
                                                {"mont", "x25519"},
                                                {"mont", "csidh512"},
                                                {"mont", "2^64-59"},
                                                {"mont-small", "2^1024-105"},
                                                {"qmm2", "p503"}}));
  const mpz_class p = parse_prime(prime).value;
  const std::size_t length = (mpz_sizeinbase(p.get_mpz_t(), 2) + 7) / 8;
  gmp_randclass rng(gmp_randinit_default);
  rng.seed(seed());
  std::vector<mpz_class> numbers = {0, 1, p - 1, p, p + 1, (mpz_class(1) << 8 * length) - 1};
  for (int i = 0; i < 12; ++i) {
    const mpz_class power = mpz_class(1) << mpz_class(rng.get_z_range(8 * length)).get_ui();
    numbers.insert(numbers.end(), {rng.get_z_bits(8 * length), power - 1, abs(p - power)});
  }
  std::vector<std::string> arrays;
  std::string expected;
  for (const mpz_class& x : numbers) {
    arrays.push_back(c_array(to_little_endian(x, length)));
    expected += hex_text(to_little_endian((x * x + 5) % p, length)) + " 0\n";
  }

  const Scratch scratch;
  const std::string microcode = scratch.write("square.uc",
                                              "routine f(x: fp) -> (y: fp, zero: fp) {\n  y = x * "
                                              "x + 5\n  zero = y - (x * x + 2) - 3\n}\n");
  const Words machine = Words{"--design", design, "--prime", prime} +
                        (prime == "2^61-1" ? Words{"--set", "digits." + prime + "=3"} : Words{});
  isovp_json(Words{"asm", microcode, "--header", scratch.path("square.h")} + machine);
  const std::string elf = compile_text(scratch,
                                       R"c(#include "square.h"
    static const uint8_t numbers[][FALU_FP_BYTES] = {)c" +
                                           fmt::to_string(fmt::join(arrays, ",")) + R"c(};
    int main(void) {
      struct falu falu;
      if (falu_open(&falu, ISOVP_ACCELERATOR, &falu_program) != FALU_OK) return 1;
      for (size_t n = 0; n < sizeof numbers / sizeof *numbers; ++n) {
        uint8_t y[FALU_F_Y_BYTES], zero[FALU_F_ZERO_BYTES], any = 0;
        if (falu_call(&falu, &falu_entry_f, (const void*[]){numbers[n]}, (void*[]){y, zero})) return 2;
        for (size_t i = 0; i < sizeof y; ++i) printf("%02X", y[i]), any |= zero[i];
        printf(" %d\n", any);
      }
    })c",
                                       bus_driver);
  CAPTURE(seed(), design, prime);
  const Words run =
      Words{"run", elf, "--firmware", microcode, "--set", "host.clock_mhz=333"} + machine;
  const nlohmann::json json = isovp_json(run);
  CHECK(json["console"] == expected);
  CHECK(json["cycles"] == isovp_json(run + Words{"--level", "tlm"})["cycles"]);
}

}  // namespace
}  // namespace isovp::test
