#include "tests/platform/regress/coverage_runs.hpp"

namespace isovp::test {
namespace {

TEST_CASE("cgrha passes regress, and reaches every bin and line") {
  require_every_bin("cgrha", "p751");
}

TEST_CASE("the reconfigurable units keep other parameters", "[extended]") {
  require_short_regress(GENERATE(values<Variant>({
      {"cgrha", "p503", {"mul.latency=40", "mul.interval=4", "add.latency=2"}},
      {"falu", "p610", {"control.reconfigurable=true", "mul.latency=31", "mul.interval=3"}},
  })));
}

}  // namespace
}  // namespace isovp::test
