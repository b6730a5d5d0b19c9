// Short programs, built with the cross-compiler and given to `isovp run`.

#include <array>
#include <map>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/reference/integers.hpp"
#include "models/reference/sike_parameters.hpp"
#include "tests/platform/cli/command_line.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

const std::string m4_firmware = source_path("firmware/host/cortex_m4/");

class ArmPrograms {
 public:
  /// Returns the command that runs the program.
  Words build(const Words& sources, const std::string& prime = "p434") const {
    const std::string elf = scratch_.path("program.elf");
    const Finished gcc =
        run_program(Words{ISOVP_ARM_GCC, "-mcpu=cortex-m4", "-mthumb", "-O1", "-ffreestanding",
                          "-nostdlib", "-I", source_path(""), "-I", generated(prime), "-T",
                          m4_firmware + "link.ld", "-o", elf} +
                    sources);
    INFO(gcc.err);
    REQUIRE(gcc.status == 0);
    return {"run", elf, "--design", "cortex-m4", "--prime", prime};
  }

  /// The instructions begin at a word boundary, with the Z flag set and r5 = 0. Each of r1 to r3
  /// points to a word that holds its own address.
  Words assemble(const std::string& instructions) const {
    return build({scratch_.write(
        "program.s",
        ".syntax unified; .thumb; .fpu fpv4-sp-d16; .global reset; .type reset, %function\n"
        "reset: sub sp, #128; mov r1, sp; mov r2, sp; mov r3, sp; str r1, [r1]; movs r5, #0\n"
        "nop.w\n" +
            instructions + "\nnop; movs r0, #0; bkpt; .size reset, . - reset\n")});
  }

  Words compile(const std::string& c, const Words& more = {},
                const std::string& prime = "p434") const {
    return build(Words{m4_firmware + "startup.c", scratch_.write("main.c", c)} + more, prime);
  }

  static std::string generated(const std::string& prime) {
    return ISOVP_BINARY_DIR "/platform/cortex_m4/" + prime;
  }

 private:
  Scratch scratch_;
};

TEST_CASE_METHOD(ArmPrograms,
                 "short sequences take the cycles of Arm's manual and of published measurements") {
  const auto cycles_of = [&](const std::string& instructions) {
    return isovp_json(assemble(instructions))["cycles"]["total"].get<int>();
  };
  const int empty = cycles_of("");
  const std::vector<std::pair<std::string, int>> sequences = {
      // The manual's own examples of overlapping accesses.
      {"ldr r0, [r1]; ldr r1, [r2]", 3},
      {"ldr r0, [r1, r5]; str r0, [r3, #20]", 3},
      {"ldr r0, [r1, r5]; str r1, [r3, r5]", 3},
      {"ldr r0, [r1, r5]; ldr r1, [r2]; ldr r2, [r3, #4]", 4},
      // Its table of instructions.
      {"adc.w r0, r1, r2, lsl #3; movw r0, #1; movt r0, #2; adds r0, r1; uxtb r0, r0", 5},
      {"umull r4, r6, r1, r2; umlal r4, r6, r1, r2; umaal r4, r6, r1, r2; muls r0, r1", 4},
      {"mvn r0, #0; movs r4, #1; udiv r0, r0, r4", 2 + 12},
      {"ldr r0, [r1]", 2},
      {"ldrb.w r8, [r1, #1]; ldrsh r0, [r1, r5]; ldr r4, [sp]", 4},
      {"str r0, [r1]; str.w r8, [r1, #4]; strb r0, [r1]; str r0, [sp]", 4},
      {"str r0, [r1, r5]; str.w r0, [r1, r5, lsl #2]", 4},
      {"ldrd r6, r7, [r1]; strd r6, r7, [r1]", 6},
      {"ldr r0, [r1]; ldm r2!, {r4-r7}; ldr r0, [r1]", 2 + 5 + 2},
      {"stm.w r1, {r4-r11}; push {r4, lr}; pop.w {r4, lr}", 9 + 3 + 3},
      // An address must wait for its register.
      {"ldr r0, [r1]; ldr r4, [r0]", 4},
      {"ldr.w r8, [r1]; str.w r4, [r8]", 4},
      {"adds r1, #4; ldr r0, [r1]", 4},
      {"mov r9, r5; ldr.w r0, [r1, r9]", 4},
      {"add.w r1, r2, #4; stm r1!, {r4, r5}", 5},
      {"cmp r1, #4; ldr r0, [r1]", 3},
      {"ldr r0, [pc, #0]", 3},
      // Measured: a load waits for a store's data, and an access for a base that is written back.
      {"str r0, [r1]; ldr r0, [r1]", 4},
      {"str r0, [r1]; nop; ldr r0, [r1]", 4},
      {"ldr r0, [r1], #4; ldr r4, [r1], #4", 4},
      {"ldr r0, [r1], #4; ldr r4, [r2], #4", 3},
      {"str r0, [r1, #4]!; str r0, [r1, #4]!", 3},
      {"str r0, [r1, #4]!; str r0, [r2, #4]!", 2},
      // Measured: 32-bit instructions that straddle words.
      {"ldr r0, [r1]; ldr.w r4, [r2]", 4},
      {"nop; nop.w; nop.w", 3},
      {"nop; nop.w; nop.w; nop.w", 4 + 1},
      {"nop; .rept 5; nop.w; .endr; nop; nop; .rept 3; nop.w; .endr", 11 + 2},
      {"nop; bne.w 1f; bne.w 1f; bne.w 1f; bne.w 1f; 1:", 5 + 1},
      // Branches, with their refill.
      {"bne 1f; nop; 1:", 2},
      {"beq 1f; nop; 1:", 2},
      {"cbz r5, 1f; nop; nop; 1:", 2},
      {"beq.w 1f; nop; 1: nop.w", 3 + 1},
      {"b 1f; 1:", 2},
      {"bl 1f; b 2f; 1: bx lr; 2:", 2 + 3 + 2},
      {"bl 1f; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:", 2 + 3 + 6 + 2},
      {"bl 1f; b 2f; 1: push {lr}; ldr pc, [sp], #4; 2:", 2 + 2 + 5 + 2},
      {"tbb [pc, r5]; .byte 1, 0", 6},
      {"movs r0, #10; 1: subs r0, #1; bne 1b", 1 + 10 * 2 + 9},
      // IT folds onto a 16-bit instruction, and a skipped instruction takes its cycle.
      {"cmp r5, #0; ite ne; movne r0, #1; moveq r0, #2", 3},
      {"cmp.w r5, #0; it eq; moveq r0, #1", 3},
      {"cmp r5, #0; it ne; bxne lr", 2},
      // Unicorn cuts this into several blocks.
      {".rept 1000; ldr.w r0, [r1]; .endr", 1001},
      {"nop; .rept 1000; nop.w; .endr", 1001 + 1},
  };
  for (const auto& [instructions, cycles] : sequences) {
    CAPTURE(instructions);
    CHECK(cycles_of(instructions) - empty == cycles);
  }
}

TEST_CASE_METHOD(ArmPrograms, "a fault names its cause and its function") {
  const auto [instructions, cause] = GENERATE(table<std::string, std::string>({
      {"ldr r0, [r5]", "(reset+0x0): cannot read 0x00000000"},
      {"mov r0, #0x08000000; str r0, [r0]", "cannot write to 0x08000000"},
      {"adds r1, #1; bx r1", "cannot execute 0x2000"},
      {"mov r0, #0x40000000; str r0, [r0, #4]", "cannot write to 0x40000004"},
      {"mov r0, #0x40000000; ldrb r0, [r0]", "cannot read 0x40000000"},
      {"1: push {r0-r7}; b 1b", "a stack overflow"},
      {"udf #0", "undefined"},
      {"svc #0", "exception"},
      {"wfi", "waits for an interrupt"},
      {"vmov s0, r0", "floating-point"},
      {"b .", "an endless loop"},
      {"1: nop; b 1b", "more than 100000 cycles"},
  }));
  check_failure(3, assemble(instructions) + Words{"--max-cycles", "100000"}, cause);
}

TEST_CASE_METHOD(ArmPrograms, "a program starts with its data, and gives its output and sizes") {
  const Words command = compile(R"(
    int data = 0x42, zero[10];
    int main(void) {
      volatile char frame[1000];
      frame[0] = 0;
      *(volatile char*)0x40000000 = data;
      *(volatile char*)0x40000000 = zero[9];
      return 7;
    })");
  const nlohmann::json json = check_failure(1, command, "exits with 7");
  CHECK(json["output"] == "4200");
  const int stack = json["peak_stack_bytes"];
  CHECK((stack >= 1000 && stack <= 1032));
  CHECK(json["ram_bytes"] == stack + 44);

  const int cycles = json["cycles"]["total"];
  check_failure(1, command + Words{"--max-cycles", std::to_string(cycles)}, "exits with 7");
  check_failure(3, command + Words{"--max-cycles", std::to_string(cycles - 1)}, "--max-cycles");
}

TEST_CASE_METHOD(ArmPrograms, "options that a Cortex-M4 would ignore are refused") {
  const Words command = assemble("");
  check_failure(2, command + Words{"--rtl", source_path("models/rtl")}, "has no RTL");
  check_failure(2, command + Words{"--firmware", "tuned"}, "no ROM for --firmware");
}

/// Values below 2p: those at its ends, and others whose words are mostly at theirs.
std::vector<mpz_class> edge_operands(const mpz_class& p, std::size_t count) {
  std::vector<mpz_class> operands = {0, 1, p - 1, p, p + 1, 2 * p - 2, 2 * p - 1};
  std::mt19937_64 random(seed());
  const std::size_t bits = mpz_sizeinbase(p.get_mpz_t(), 2);
  operands.emplace_back((mpz_class{1} << bits) - 1);
  while (operands.size() < count) {
    mpz_class value = 0;
    for (std::size_t i = 0; i < bits; i += 32) {
      const std::array<std::uint32_t, 6> words = {
          0, 1, 0x8000'0000, 0xffff'ffff, 0xffff'ffff, static_cast<std::uint32_t>(random())};
      value = value << 32 | words[random() % words.size()];
    }
    value %= mpz_class{1} << bits;
    operands.push_back(random() % 2 == 0 ? value : 2 * p - 1 - value);
  }
  return operands;
}

TEST_CASE_METHOD(ArmPrograms, "the assembly agrees with GMP on edge operands") {
  constexpr std::size_t count = 60;
  const SikeParameters& parameters = sike_parameter_sets()[GENERATE(0, 1, 2, 3)];
  CAPTURE(seed(), parameters.name);
  std::string operands;
  for (const mpz_class& operand : edge_operands(parameters.p, count)) {
    operands += fmt::format("{{{{{}}}}},\n",
                            fmt::join(to_little_endian(operand, parameters.fp_bytes), ","));
  }
  const nlohmann::json json = isovp_json(
      compile(R"(
    #include "firmware/host/sike/field.h"
    static const union { uint8_t bytes[sizeof(Fp)]; Fp fp; } x[] = {)" +
                  operands + R"(};
    int main(void) {
      Fp r;
      for (unsigned i = 0; i < sizeof x / sizeof x[0]; ++i) {
        for (unsigned j = 0; j < sizeof x / sizeof x[0]; ++j) {
          fp_add(&r, &x[i].fp, &x[j].fp);
          fp_sqr(&r, &r);
          fp_sub(&r, &x[i].fp, &x[j].fp);
          fp_mul(&r, &r, &r);
          fp_mul(&r, &x[i].fp, &x[j].fp);
        }
      }
      fp_to_integer(&r, &x[3].fp);  // p stands for zero too.
      return r.words[0];
    })",
              {generated(parameters.name) + "/thumb_field.s", m4_firmware + "montgomery.c"},
              parameters.name));
  CHECK(json["ops"]["checked"] == 5 * count * count + 1);
  CHECK(
      json["field_cycles"]["mul"].get<double>() <=
      1.1 *
          std::map<std::string, int>{{"p434", 1011}, {"p503", 1221}, {"p610", 1869}, {"p751", 2577}}
              .at(parameters.name));
  CHECK(json["field_cycles"]["sqr"] < json["field_cycles"]["mul"]);
}

TEST_CASE_METHOD(ArmPrograms, "the check catches an addition that is wrong or not reduced") {
  const auto adding = [&](const std::string& a, const std::string& b) {
    return compile(R"(
      #include "firmware/host/sike/field.h"
      __attribute__((noipa)) void fp_add(Fp* sum, const Fp* a, const Fp* b) {
        uint64_t carry = 0;
        for (unsigned i = 0; i < FP_WORDS; ++i) {
          carry += (uint64_t)a->words[i] + b->words[i];
          sum->words[i] = carry;
          carry = i == 0 ? carry >> 33 : carry >> 32;  // Drops the first carry.
        }
      }
      const Fp zero, ones = {{~0u}}, large = {{[FP_WORDS - 1] = 0x30000}};
      int main(void) { Fp r; fp_add(&r, &)" +
                   a + ", &" + b + "); return 0; }");
  };
  CHECK(isovp_json(adding("ones", "zero"))["ops"]["checked"] == 1);
  check_failure(1, adding("large", "large"), "fp_add is not below 2p");
  const Words wrong = adding("ones", "ones");
  check_failure(1, wrong, "expected = 0x1fffffffe");
  CHECK(isovp_json(wrong + Words{"--no-check"})["ops"]["checked"] == 0);
  check_failure(2, wrong + Words{"--no-check", "--inject", "2"}, "past the end");
}

TEST_CASE_METHOD(ArmPrograms, "profile shares out a Cortex-M4's cycles by function") {
  Words command = compile(R"c(
    __attribute__((noinline)) void spin(void) { for (volatile int i = 0; i < 1000; ++i) {} }
    int main(void) { spin(); return 0; })c");
  const nlohmann::json run = isovp_json(command);
  command[0] = "profile";
  const nlohmann::json profile = isovp_json(command);
  CHECK(profile["cycles"]["total"] == run["cycles"]["total"]);
  CHECK(profile["host"]["instructions"] == run["host"]["instructions"]);
  CHECK(profile["host"]["functions"][0]["name"] == "spin");
  CHECK(profile["host"]["functions"][0]["cycles"] > 0.95 * run["cycles"]["total"].get<double>());
}

}  // namespace
}  // namespace isovp::test
