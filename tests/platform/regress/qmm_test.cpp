#include "tests/platform/regress/coverage_runs.hpp"

namespace isovp::test {
namespace {

TEST_CASE("qmm2 passes regress, and reaches every bin and line") {
  require_every_bin("qmm2", "p434");
}

TEST_CASE("the qmm designs reach every bin and line with longer transfers", "[extended]") {
  require_every_bin("qmm3", "p610");
  require_every_bin("qmm2", "p751");
}

TEST_CASE("the qmm units keep other parameters", "[extended]") {
  require_short_regress(GENERATE(values<Variant>({
      {"qmm2", "267*2^130-1", {"mul.count=1", "add.count=3"}},
      {"qmm2", "5*2^248-1", {"mul.batch_bits=64", "add.count=1", "invert.algorithm=none"}},
      {"qmm3", "p434", {"mul.latency=60", "mul.interval=70", "add.latency=5", "ram.row_bits=128"}},
  })));
}

}  // namespace
}  // namespace isovp::test
