#define CATCH_CONFIG_RUNNER
#include <cstdlib>
#include <systemc>

#include <catch2/catch.hpp>

int sc_main(int argc, char** argv) { return Catch::Session().run(argc, argv); }

int main(int argc, char** argv) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  // Tests share their Verilated RTL, and leave the user's cache alone.
  setenv("ISOVP_CACHE", ISOVP_TEST_CACHE, 0);
  return sc_core::sc_elab_and_sim(argc, argv);
}
