#include "platform/regress/generator/generator.hpp"
#include "tests/platform/cli/command_line.hpp"
#include "tests/support/mont_primes.hpp"
#include "tests/support/rtl.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

struct MontPoint {
  std::string design;
  std::string prime;
  Words settings{};
};

nlohmann::json regress_at(const MontPoint& point, unsigned count) {
  CAPTURE(seed(), point.design, point.prime, point.settings);
  const WorkingFolder folder;
  Words words = {"regress",
                 "--design",
                 point.design,
                 "--prime",
                 point.prime,
                 "--count",
                 std::to_string(count),
                 "--seed",
                 std::to_string(seed())};
  for (const std::string& setting : point.settings) words.insert(words.end(), {"--set", setting});
  const nlohmann::json report = isovp_json(words);
  CHECK(report["passed"] == count);
  return report;
}

TEST_CASE("mont passes regress, and reaches every bin and line") {
  const nlohmann::json coverage =
      regress_at({"mont", "2^61-1", {"mul.count=2"}}, default_tests)["coverage"];
  CAPTURE(coverage);
  CHECK(coverage["functional"]["missed"].empty());
  CHECK(coverage["line"]["missed"].empty());
  CHECK(coverage["functional"]["out_of_reach"] ==
        nlohmann::json{"a carry through a whole segment of an adder"});
}

TEST_CASE("a folded multiplier for a prime of no special form passes regress") {
  regress_at({"mont-small", "2^128-159", {"mul.interval=3", "mul.count=2", "hash.algorithm=none"}},
             40);
}

TEST_CASE("regress passes across intervals, units, lanes, bypass and primes", "[extended]") {
  regress_at(
      GENERATE(values<MontPoint>({
          {"mont", "csidh512"},
          {"mont", "sqisign5", {"mul.count=2"}},
          {"mont", "sqisign3", {"issue.lanes=3", "issue.bypass=false", "ram.words=300"}},
          {"mont", "bls12-381", {"issue.lanes=2", "mul.interval=2", "mul.count=3", "add.count=1"}},
          {"mont", "p256", {"mul.count=4", "add.count=2", "mul.latency=3", "add.latency=1"}},
          {"mont",
           "x25519",
           {"issue.lanes=1", "mul.interval=5", "mul.count=2", "add.count=2", "add.interval=2"}},
          {"mont", "2^31-1", {"mul.count=8", "add.count=8", "mul.latency=1", "ram.words=4096"}},
          {"mont",
           "2^64-59",
           {"issue.units=first-lane", "mul.count=2", "mul.latency=40", "add.latency=3"}},
          {"mont",
           "2^64+13",
           {"issue.lanes=3", "add.count=1", "mul.interval=40", "select.latency=3"}},
          {"mont",
           "2^521-1",
           {"issue.lanes=2", "issue.bypass=false", "mul.interval=7", "add.latency=5"}},
          {"mont", "2^1024-105", {"issue.lanes=1", "mul.interval=11", "buffer.bytes=64"}},
          {"mont", "2^61-1", {"control.branches=false"}},
          {"mont-small", "sqisign1"},
          {"mont-small", "p434", {"issue.lanes=2", "hash.algorithm=none", "rom.words=1500"}},
          {"mont-small", "2^127-1", {"mul.latency=25", "mul.interval=2"}},
          {"falu-dual", "2^51*3^32-1", {"issue.lanes=4"}},
      })),
      60);
}

TEST_CASE("the RTL agrees with GMP on random primes at and beside whole limbs", "[extended]") {
  const unsigned bits =
      GENERATE(32, 33, 63, 64, 65, 127, 128, 129, 191, 192, 193, 256, 257, 512, 513, 1023);
  std::mt19937_64 rng(seed() + bits);
  const unsigned ones = rng() % 2 == 0 ? 1 : 1 + static_cast<unsigned>(rng() % (bits - 20));
  regress_at({rng() % 2 == 0 ? "mont" : "mont-small",
              random_prime(bits, rng, ones),
              {"issue.lanes=1", "hash.algorithm=none",
               "mul.interval=" + std::to_string(1 + rng() % (2 + bits / 64))}},
             40);
}

}  // namespace
}  // namespace isovp::test
