#include "tests/platform/hosts/riscv/guest.hpp"

namespace isovp::test {
namespace {

/// The profile's functions by name. They must add up to the run.
std::map<std::string, nlohmann::json> profiled_functions(const Words& arguments) {
  const nlohmann::json profile = isovp_json(Words{"profile"} + arguments);
  const nlohmann::json run = isovp_json(Words{"run"} + arguments);
  std::map<std::string, nlohmann::json> functions;
  std::uint64_t cycles = 0;
  for (const nlohmann::json& function : profile["host"]["functions"]) {
    functions[function["name"]] = function;
    cycles += function["cycles"].get<std::uint64_t>();
  }
  CHECK(cycles == run["cycles"]["total"]);
  CHECK(profile["cycles"]["total"] == cycles);
  CHECK(profile["host"]["instructions"] == run["host"]["instructions"]);
  CHECK(profile["host"]["cycles"] == run["host"]["cycles"]);
  return functions;
}

TEST_CASE("profile shares out a host's time by function, on every kind of link") {
  const Scratch scratch;
  const std::string elf = compile_text(scratch, R"c(
    __attribute__((noinline)) void spin(void) { for (volatile int i = 0; i < 1000; ++i) {} }
    int main(void) { spin(); })c");
  for (const std::string design : {"falu", "cgrha", "ffm2-soc"}) {
    CAPTURE(design);
    auto functions = profiled_functions(Words{elf, "--design", design} + quickly);
    CHECK(functions["spin"]["instructions"] > 5000);
    CHECK(functions["main"]["instructions"] < 20);
    CHECK(functions["spin"]["stalled"] == 0);
  }
}

TEST_CASE("a call through the C driver costs its transfers and conversions, and little more") {
  const auto [design, prime, most_converting] = GENERATE(table<std::string, std::string, int>(
      {{"falu", "p751", 66'000}, {"mont", "csidh512", 36'000}}));
  CAPTURE(design);
  const Scratch scratch;
  const std::string microcode =
      scratch.write("f.uc", "entry f(z: fp2) -> (w: fp2) { w = z * z + z }");
  const Words machine = {"--design", design, "--prime", prime};
  isovp_json(Words{"asm", microcode, "--header", scratch.path("f.h")} + machine);
  const std::string elf = compile_text(
      scratch, R"c(
    #include "f.h"
    static struct falu falu;
    static uint8_t z[2][FALU_FP_BYTES] = {{1}, {1}}, w[2][FALU_FP_BYTES];
    static uint32_t words[2][FALU_FP_LIMBS];
    #define TIMED(work) { uint64_t from = isovp_cycles(); work; printf("%lu, ", isovp_cycles() - from); }
    static void convert(void) {
      for (int i = 0; i < 2; ++i) {
        radix_from_bytes(&falu_program.field, z[i], FALU_FP_BYTES, words[i]);
        radix_to_bytes(&falu_program.field, words[i], w[i], FALU_FP_BYTES);
      }
    }
    int main(void) {
      falu_open(&falu, ISOVP_ACCELERATOR, &falu_program);
      printf("[");
      for (int i = 0; i < 2; ++i) TIMED(falu_call(&falu, &falu_entry_f, (const void*[]){z}, (void*[]){w}))
      TIMED(convert())
      TIMED(falu_call_words(&falu, &falu_entry_f, (const void*[]){words}, (void*[]){words}))
      radix_to_bytes(&falu_program.field, words[1], w[1], FALU_FP_BYTES);
      printf("%d]", w[1][0]);
    })c",
      {"-O2", source_path("firmware/host/bus/falu.c"), source_path("firmware/host/bus/radix.c")});
  const Words arguments = Words{elf, "--firmware", microcode} + machine;
  const nlohmann::json cycles =
      nlohmann::json::parse(isovp_json(Words{"run"} + arguments)["console"].get<std::string>());
  const int second_call = cycles[1];
  const int converting = cycles[2];
  CHECK(second_call < converting * 11 / 10);
  CHECK(converting < most_converting);
  CHECK(cycles[3] < 2000);
  CHECK(cycles[4] == 3);  // (1 + i)^2 + 1 + i = 1 + 3i

  auto functions = profiled_functions(arguments);
  CHECK(functions["falu_open"]["stalled"] > 0);
  CHECK(functions["divide"]["cycles"] > converting);
  CHECK(isovp_json(Words{"profile"} + arguments)["routines"][0]["cycles"] > 0);
}

}  // namespace
}  // namespace isovp::test
