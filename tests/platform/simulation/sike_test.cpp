#include "models/reference/sike.hpp"

#include <list>
#include <set>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "models/isa/files.hpp"
#include "models/isa/text.hpp"
#include "platform/simulation/loading.hpp"
#include "platform/simulation/workloads/kem.hpp"
#include "tests/platform/simulation/both_levels.hpp"
#include "tests/support/falu.hpp"

namespace isovp::test {
namespace {

struct SikeLevels : BothLevels {
  explicit SikeLevels(const std::string& prime, const Overrides& overrides = {})
      : SikeLevels(load_firmware("paper", {"falu", prime, overrides})) {}
  explicit SikeLevels(const StoredImage& program) : BothLevels(program.machine, program.image) {}
};

/// Runs a whole exchange, and holds it against SIKE on plain integers.
Exchange checked_exchange(Simulation& simulation, const Seed& seed) {
  Kem kem(simulation);
  Exchange exchange = kem.exchange(seed);
  const KemCoins coins = draw_coins(kem.parameters(), seed);
  const sike::KeyPair keys = sike::keygen(kem.parameters(), coins);
  const sike::Encapsulation sent = sike::encaps(kem.parameters(), keys.public_key, coins.message);
  CAPTURE(name_of(simulation.options().level), hex_text(seed));
  CHECK(hex_text(exchange.pk) == hex_text(keys.public_key));
  CHECK(hex_text(exchange.sk) == hex_text(keys.secret_key));
  CHECK(hex_text(exchange.ct) == hex_text(sent.ciphertext));
  CHECK(hex_text(exchange.ss) == hex_text(sent.shared_secret));
  for (const auto& [name, run] : exchange.steps) {
    CHECK(run.operations.checked == run.operations.field_operations());
    CHECK(run.operations.checked > 0);
  }
  return exchange;
}

void check_same_costs(const RunResult& a, const RunResult& b) {
  CHECK(a.cycles == b.cycles);
  CHECK(a.routine_cycles == b.routine_cycles);
  CHECK(a.operations == b.operations);
  CHECK(a.transfer_cycles == b.transfer_cycles);
}

void check_same_costs(const Exchange& a, const Exchange& b) {
  for (const char* step : {"keygen", "encaps", "decaps"}) {
    CAPTURE(step);
    check_same_costs(a.steps.at(step), b.steps.at(step));
  }
}

/// Runs record 0 at both levels, and compares answers, costs and the final RAM.
Exchange agreed_exchange(BothLevels& levels) {
  const Seed seed = known_answer_seeds(1).front();
  Exchange exchange = checked_exchange(levels.tlm, seed);
  check_same_costs(exchange, checked_exchange(levels.cycle, seed));
  CHECK((levels.tlm.read_ram() == levels.cycle.read_ram()));
  return exchange;
}

void check_first_records(const std::string& prime) {
  SikeLevels levels(prime);
  const Exchange first = agreed_exchange(levels);
  const std::vector<Seed> seeds = known_answer_seeds(5);
  for (const Seed& seed : std::span(seeds).subspan(1)) {
    check_same_costs(first, checked_exchange(levels.cycle, seed));
  }
}

TEST_CASE("five p434 records are right and cost the same at either level") {
  check_first_records("p434");
}
TEST_CASE("five p503 records are right and cost the same at either level") {
  check_first_records("p503");
}
TEST_CASE("five p610 records are right and cost the same at either level") {
  check_first_records("p610");
}
TEST_CASE("five p751 records are right and cost the same at either level") {
  check_first_records("p751");
}

void check_qmm_records(const std::string& firmware, std::size_t records) {
  std::list<SikeLevels> all;
  for (const char* design : {"qmm2", "qmm3"}) {
    for (const char* prime : {"p434", "p503", "p610", "p751"})
      all.emplace_back(load_firmware(firmware, {design, prime, {}}));
  }
  const std::vector<Seed> seeds = known_answer_seeds(records);
  for (SikeLevels& levels : all) {
    CAPTURE(levels.tlm.machine().design.name, levels.tlm.machine().prime_name);
    const Exchange first = agreed_exchange(levels);
    for (const Seed& seed : std::span(seeds).subspan(1))
      check_same_costs(first, checked_exchange(levels.tlm, seed));
  }
}

TEST_CASE("the qmm designs give the first records, at the same cost at either level") {
  check_qmm_records("paper", 1);
}
TEST_CASE("the qmm designs give all records", "[extended]") { check_qmm_records("paper", 100); }
TEST_CASE("the qmm designs give five records with tuned", "[extended]") {
  check_qmm_records("tuned", 5);
}

TEST_CASE("a damaged ciphertext gives the rejection secret in the same cycles") {
  std::map<std::string, SikeLevels> levels;
  for (const SikeParameters& set : sike_parameter_sets()) levels.try_emplace(set.name, set.name);
  const auto cases =
      nlohmann::json::parse(read_file(ISOVP_SOURCE_DIR "/tests/data/decaps_cases.json"));
  REQUIRE(cases.size() == 24);

  std::map<std::string, RunResult> first_runs;
  for (const nlohmann::json& sample : cases) {
    const std::string prime = sample.at("prime");
    const std::string name = sample.at("case");
    const auto bytes = [&](const char* key) {
      return parse_hex_bytes(sample.at(key).get<std::string>(), key);
    };
    for (Simulation* simulation : levels.at(prime).each()) {
      CAPTURE(prime, name, name_of(simulation->options().level));
      Exchange exchange;
      exchange.sk = bytes("sk");
      exchange.ct = bytes("ct");
      Kem(*simulation).decaps(exchange);
      CHECK(hex_text(exchange.ss) == hex_text(bytes("ss")));
      const RunResult& run = exchange.steps.at("decaps");
      check_same_costs(first_runs.try_emplace(prime, run).first->second, run);
    }
  }
}

TEST_CASE("SIKE is scheduled for two unpipelined F_p2 multipliers behind slow RAM ports") {
  SikeLevels levels("p434", made_up_machine);
  std::set<unsigned> fp2_units;
  for (const Word& word : levels.tlm.image().words) {
    const Result& result = levels.tlm.machine().results[word.lanes[0].result];
    if (word.writes() && result.degree == 2) fp2_units.insert(result.unit);
  }
  CHECK(fp2_units.size() == 2);
  agreed_exchange(levels);
}

TEST_CASE("a changed design gives the right answer in other cycles") {
  const std::vector<std::string> slower = {"mul.latency=24", "mul.interval=3", "ram.words=128",
                                           "add.interval=2", "select.latency=5"};
  SikeLevels published("p434");
  SikeLevels faster("p434", {"add.latency=1"});
  std::map<std::string, SikeLevels> others;
  for (const std::string& change : slower) others.try_emplace(change, "p434", Overrides{change});

  const auto cycles = [](const Exchange& exchange) { return exchange.steps.at("decaps").cycles; };
  const Cycle base = cycles(checked_exchange(published.tlm, known_answer_seeds(1).front()));
  CHECK(cycles(agreed_exchange(faster)) < base);
  for (auto& change : others) {
    CAPTURE(change.first);
    CHECK(cycles(agreed_exchange(change.second)) > base);
  }
}

/// Both firmwares on each prime, against SIKE on plain integers.
void check_other_primes(const std::vector<MachineChoice>& choices, std::size_t records) {
  SimulationOptions options;
  options.level = Level::tlm;
  std::list<Simulation> simulations;
  for (const MachineChoice& choice : choices) {
    for (const char* firmware : {"paper", "tuned"}) {
      const auto [machine, image] = load_firmware(firmware, choice);
      simulations.emplace_back(machine, image, options);
    }
  }
  for (Simulation& simulation : simulations) {
    CAPTURE(simulation.machine().prime_name);
    for (const Seed& seed : known_answer_seeds(records)) checked_exchange(simulation, seed);
  }
}

TEST_CASE("SIKE runs on toy primes, with even and odd powers of two") {
  check_other_primes({{"falu", "2^22*3^15-1", {}},
                      {"falu", "2^51*3^32-1", {}},
                      {"falu", "2^2*3^7-1", {}},
                      {"falu", "2^3*3^10-1", {}},
                      {"ffm1", "2^3*3^2-1", {}},
                      {"ffm2", "2^2*3-1", {}},
                      {"ffm2", "2^7*3-1", {}},
                      {"ffm2", "2^4*3^3-1", {}}},
                     5);
}

TEST_CASE("SIKE runs on the 771-bit prime of the FFM multipliers") {
  check_other_primes({{"falu", "2*2^386*3^242-1", {}}}, 1);
}

TEST_CASE("SIKE runs in a radix that has no kernel of its own") {
  SikeLevels levels("p434", {"digits.p434=12"});
  CHECK(levels.tlm.machine().representation.digits == 12);
  checked_exchange(levels.tlm, known_answer_seeds(1).front());
}

}  // namespace
}  // namespace isovp::test
