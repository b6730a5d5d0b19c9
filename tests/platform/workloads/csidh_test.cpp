#include "platform/workloads/csidh/csidh.hpp"

#include <cmath>
#include <filesystem>
#include <list>
#include <random>

#include <sched.h>

#include "models/reference/integers.hpp"
#include "models/support/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/csidh.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

/// The ROM's entries on one machine with the toy prime, without the checks of the host.
class CsidhBench {
 public:
  explicit CsidhBench(const std::string& design = "mont", std::vector<std::string> settings = {},
                      Level level = Level::tlm)
      : CsidhBench(load_machine({design, toy_csidh_prime, std::move(settings)}), level) {}

  const Csidh scheme{parse_prime(toy_csidh_prime)};

  Bytes key_of(int exponent) const {
    return scheme.encode_key(Csidh::Exponents(scheme.degrees().size(), exponent));
  }

  Bytes random_key(int least = -5, int most = 5) {
    Csidh::Exponents exponents(scheme.degrees().size());
    for (int& exponent : exponents)
      exponent = least + static_cast<int>(random_() % (most - least + 1));
    return scheme.encode_key(exponents);
  }

  RunResult keygen(const Bytes& key) { return run("keygen", seeded({{"sk", {{}, key}}})); }

  RunResult derive(const Bytes& key, const Bytes& peer) {
    return run("derive", seeded({{"sk", {{}, key}}, {"pk", {{}, peer}}}));
  }

  bool validate(const Bytes& peer) {
    return csidh_accepted(run("validate", {{"pk", {{}, peer}}}).outputs);
  }

  /// Both entries against the reference. Returns the cycles.
  Cycle check_exchange(const Bytes& key) {
    CAPTURE(seed(), key);
    const RunResult generated = keygen(key);
    REQUIRE(output_bytes(generated.outputs, "pk") == scheme.public_key(key));
    const Bytes peer = scheme.public_key(random_key());
    const RunResult derived = derive(key, peer);
    REQUIRE(csidh_accepted(derived.outputs));
    REQUIRE(output_bytes(derived.outputs, "ss") == scheme.shared_secret(key, peer).value());
    return generated.cycles + derived.cycles;
  }

 private:
  CsidhBench(const Machine& machine, Level level)
      : simulation_(machine, load_built_in(library_source("csidh").value(), machine).image,
                    {.level = level, .max_cycles = 10'000'000}) {}

  /// Each run gets a new seed.
  PortData seeded(PortData inputs) {
    inputs["seed"].bytes = to_little_endian(random_(), 256);
    inputs["seed_length"].bytes = to_little_endian(8, 4);
    return inputs;
  }

  RunResult run(const std::string& entry, const PortData& inputs) {
    return simulation_.run(simulation_.image().entry(entry), inputs);
  }

  std::mt19937_64 random_{seed()};
  Simulation simulation_;
};

TEST_CASE("CSIDH's microcode agrees with the reference on extreme and random keys") {
  CsidhBench bench;
  for (const int exponent : {0, 1, -1, 5, -5}) bench.check_exchange(bench.key_of(exponent));
  for (int trial = 0; trial < 20; ++trial) bench.check_exchange(bench.random_key());
}

TEST_CASE("CSIDH takes the same cycles at the levels tlm and cycle") {
  CsidhBench tlm;
  CsidhBench cycle("mont", {}, Level::cycle);
  CHECK(tlm.check_exchange(tlm.random_key()) == cycle.check_exchange(cycle.random_key()));
}

TEST_CASE("CSIDH is right on other designs, and with other constants") {
  std::list<CsidhBench> benches;
  benches.emplace_back("mont-small");
  for (const char* setting :
       {"mul.latency=40", "const.CHAINS=1", "const.CHAINS=8", "const.WAITING_PAIRS=1"})
    benches.emplace_back("mont", std::vector<std::string>{setting});
  for (CsidhBench& bench : benches) bench.check_exchange(bench.random_key());
}

TEST_CASE("an exponent beyond the bound counts as the bound, which may be raised") {
  CsidhBench usual;
  CsidhBench raised("mont", {"const.EXPONENT_BOUND=8"});
  for (const int exponent : {6, 7, -6, -8}) {
    CHECK(output_bytes(usual.keygen(usual.key_of(exponent)).outputs, "pk") ==
          usual.scheme.public_key(usual.key_of(exponent > 0 ? 5 : -5)));
    raised.check_exchange(raised.key_of(exponent));
  }
  raised.check_exchange(raised.random_key(-8, 7));
}

TEST_CASE("CSIDH's validation takes supersingular curves in their one encoding, and no others") {
  CsidhBench bench;
  const Csidh& scheme = bench.scheme;
  const mpz_class p = parse_prime(toy_csidh_prime).value;
  const auto stored = [&](const mpz_class& number) {
    return to_little_endian(number, scheme.curve_bytes());
  };
  std::vector<Bytes> refused = {scheme.encode_curve(2), scheme.encode_curve(-2), stored(p),
                                Bytes(scheme.curve_bytes(), 0xff)};
  CHECK(bench.validate(stored(0)));
  for (int trial = 0; trial < 20; ++trial) {
    const Bytes valid = scheme.public_key(bench.random_key());
    CHECK(bench.validate(valid));
    refused.push_back(stored(from_little_endian(valid) + p));
    refused.push_back(stored(from_little_endian(valid) + 1));
  }
  // The first point that is tried, x = 2, has order 2 for A = -5/2. For A = -31/16, four times it
  // is (0, 0), on which ladders fail.
  const mpz_class quarter = (p + 1) / 4;
  refused.push_back(scheme.encode_curve(-10 * quarter));
  refused.push_back(scheme.encode_curve(-31 * quarter * quarter));

  for (const Bytes& peer : refused) {
    CAPTURE(seed(), peer);
    REQUIRE(!scheme.shared_secret(bench.key_of(0), peer));
    CHECK(!bench.validate(peer));
    const RunResult run = bench.derive(bench.random_key(), peer);
    CHECK(!csidh_accepted(run.outputs));
    CHECK(output_bytes(run.outputs, "ss") == stored(0));
    CHECK(csidh_action_cycles(run) == 0);
  }
}

TEST_CASE("the cycles of an action vary with the seed, and their mean does not with the key") {
  constexpr int runs = 60;
  CsidhBench bench;
  const Bytes peer = bench.scheme.public_key(bench.random_key());
  struct Estimate {
    double mean;
    double variance;  ///< Of the mean.
  };
  const auto estimate = [&](const Bytes& key) {
    double sum = 0;
    double squares = 0;
    for (int run = 0; run < runs; ++run) {
      const auto cycles = static_cast<double>(csidh_action_cycles(bench.derive(key, peer)));
      sum += cycles;
      squares += cycles * cycles;
    }
    return Estimate{sum / runs, (squares - sum * sum / runs) / (runs - 1) / runs};
  };

  const Estimate dummies = estimate(bench.key_of(0));
  CHECK(dummies.variance > 0);
  for (const Bytes& key : {bench.key_of(5), bench.key_of(-5), bench.random_key()}) {
    CAPTURE(seed(), key);
    const Estimate other = estimate(key);
    CHECK(std::abs(other.mean - dummies.mean) < 5 * std::sqrt(other.variance + dummies.variance));
  }
}

TEST_CASE("csidh starts no thread for its reference on a single core") {
  cpu_set_t one_core;
  CPU_ZERO(&one_core);
  CPU_SET(sched_getcpu(), &one_core);
  REQUIRE(sched_setaffinity(0, sizeof one_core, &one_core) == 0);
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  CsidhWorkload workload({{"--sk", csidh512_key}, {"--pk", ""}, {"--seed", ""}});
  const auto [machine, image] = workload.load({});
  const auto before = threads();
  workload.begin_reference(image.entry("keygen"));
  CHECK(threads() == before);
  CHECK_NOTHROW(workload.verify(machine, image.entry("keygen"),
                                {{"pk", {{}, parse_hex_bytes(csidh512_public_key, "pk")}}}));
}

}  // namespace
}  // namespace isovp::test
