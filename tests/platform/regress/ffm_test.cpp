#include "tests/platform/regress/coverage_runs.hpp"

namespace isovp::test {
namespace {

TEST_CASE("ffm2 passes regress, and reaches every bin and line") {
  require_every_bin("ffm2", "2^33*3^19-1");
}

TEST_CASE("the lone multiplier passes regress, and reaches every bin and line") {
  require_every_bin("ffm2-soc", "p434");
}

TEST_CASE("effm and ffm1 pass regress") {
  for (const char* design : {"effm", "ffm1"})
    CHECK(seeded_regress(design, "2^51*3^32-1", {"--count", "20"})["passed"] == 20);
}

TEST_CASE("the FFM designs reach every bin and line with large primes", "[extended]") {
  require_every_bin("effm", "p610");
  require_every_bin("ffm1", "2*2^386*3^242-1");
  require_every_bin("ffm2", "p751");
}

TEST_CASE("the FFM units keep the shortest latencies, and other parameters", "[extended]") {
  require_short_regress(GENERATE(values<Variant>({
      {"ffm2", "2*3^30+1", {"mul.latency=13", "add.latency=1", "convert.overhead=4"}},
      {"ffm2", "2^127-1", {"mul.latency=50", "issue.lanes=2", "issue.bypass=true"}},
      {"ffm2", "sqisign1", {"mul.interval=31", "control.branches=true"}},
      {"ffm1", "2^127-1", {"mul.latency=30", "add.latency=1", "convert.overhead=3"}},
      {"ffm1", "2^3*3^2-1", {"add.latency=2", "issue.lanes=3"}},
      {"effm", "2^51*3^32-1", {"mul.latency=42", "add.latency=5", "control.branches=true"}},
  })));
}

TEST_CASE("a latency that no schedule of the FFM units meets is refused") {
  check_failure(2, {"regress", "--design", "ffm2", "--set", "mul.latency=12"}, "at least 13");
  check_failure(2, {"regress", "--design", "ffm1", "--set", "mul.latency=29"}, "at least 30");
  check_failure(2, {"regress", "--design", "ffm1", "--set", "mul.interval=2"}, "at least 64");
}

}  // namespace
}  // namespace isovp::test
