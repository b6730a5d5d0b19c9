#include <filesystem>

#include "tests/platform/hosts/riscv/guest.hpp"

namespace isovp::test {
namespace {

const std::string needs_library = R"c(
  #include <assert.h>
  #include <errno.h>
  #include <inttypes.h>
  #include <math.h>
  #include <stdlib.h>
  #include <string.h>
  static _Thread_local long counted = 7;
  static void leave(void) { puts("bye"); }
  int main(void) {
    atexit(leave);
    char* text = malloc(64);
    assert(text != NULL && malloc(12 << 20) == NULL && errno == ENOMEM && getchar() == EOF);
    snprintf(text, 64, "%" PRIu64 " %.2f %ld", UINT64_C(5), sqrt(0.25), counted);
    fprintf(stderr, "%s\n", text);
    assert(isovp_cycles() > LEAST);
    return strcmp(text, "5 0.50 7") + 4;
  })c";

TEST_CASE("with picolibc a program has the console, a heap and exit", "[extended]") {
  const Scratch scratch;
  const auto run = [&](const std::string& least) {
    return Words{"run", compile_text(scratch, needs_library, {"-O2", "-DLEAST=" + least, "-lm"})} +
           quickly;
  };
  const nlohmann::json report = isovp(run("0") + Words{"--json"}).json();
  CHECK(report["console"] == "5 0.50 7\nbye\n");
  CHECK(report["exit_code"] == 4);
  const Finished failed = isovp(run("1UL << 60"));
  CHECK(failed.status == 3);
  CHECK_THAT(failed.out, Catch::Contains("isovp_cycles() > LEAST"));
}

TEST_CASE("without picolibc a program that needs it is told the package") {
  const Scratch scratch;
  const std::string gcc = scratch.write("gcc", R"(#!/bin/sh
    [ "$1" != --print-file-name=picolibc.specs ] || exec echo picolibc.specs
    exec riscv64-unknown-elf-gcc "$@")");
  std::filesystem::permissions(gcc, std::filesystem::perms::owner_all);
  const auto messages = [&](const std::string& text) {
    const Finished compiled =
        run_program({"env", "ISOVP_RISCV_GCC=" + gcc, source_path("firmware/host/riscv/cc"),
                     scratch.write("a.c", text), "-o", scratch.path("a.elf")});
    CHECK(compiled.status == 1);
    return compiled.err;
  };
  const auto names_package = Catch::Contains("install the package picolibc-riscv64-unknown-elf");
  CHECK_THAT(messages(needs_library), names_package);
  CHECK_THAT(messages("#include <stdlib.h>\nint main(void) { return !malloc(1); }"), names_package);
  CHECK_THAT(messages("int main(void) { return }"), !names_package);
}

TEST_CASE("a program for the small runtime builds whether or not picolibc is there") {
  const Scratch scratch;
  const auto console = [&](const std::string& text) {
    return isovp_json(Words{"run", compile_text(scratch, text)} + quickly)["console"];
  };
  CHECK(console(R"c(
    typedef int FILE;
    static FILE div(FILE a) { return a / 2; }
    int main(void) { printf("%d", div(isovp_cycles() > 0 ? 8 : 0)); })c") == "4");
  CHECK(console(R"c(
    int (putchar)(int c) { return *(volatile char*)ISOVP_CONSOLE = (char)(c + 1); }
    int main(void) { printf("a%d", 1); })c") == "b2");
}

}  // namespace
}  // namespace isovp::test
