// Verilator's run-time library, made fit to live inside another program: it must neither end the
// process nor print on standard output. Compiled on first use, not by CMake.

#include <cstdio>
#include <stdexcept>
#include <string>

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF(...) std::fprintf(stderr, __VA_ARGS__)
#define VL_VPRINTF(format, arguments) std::vfprintf(stderr, format, arguments)

#include <verilated.cpp>
#include <verilated_cov.cpp>
#include <verilated_save.cpp>
#include <verilated_threads.cpp>
#include <verilated_vcd_c.cpp>

void vl_fatal(const char* file, int line, const char* /*scope*/, const char* message) {
  const bool has_place = file != nullptr && *file != '\0';
  throw std::runtime_error((has_place ? file + (":" + std::to_string(line)) + ": " : "") + message);
}

void vl_stop(const char* file, int line, const char* scope) {
  vl_fatal(file, line, scope, "an assertion failed, or $stop was called");
}

void vl_finish(const char* file, int line, const char* scope) {
  vl_fatal(file, line, scope, "$finish was called");
}
