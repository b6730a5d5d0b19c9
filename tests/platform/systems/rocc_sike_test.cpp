#include <list>

#include "firmware/toolchain/headers/rom_symbols.hpp"
#include "models/support/files.hpp"
#include "platform/systems/rocc_simulation.hpp"
#include "platform/workloads/sike/hosted_kem.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/exchanges.hpp"

namespace isovp::test {
namespace {

const std::vector<std::string> rocc_primes = {"p434", "p503", "p610", "p751"};

/// Engines for one process: SystemC must see all their modules before the first runs.
class Engines {
 public:
  KemEngine& add(const MachineChoice& choice, const std::string& firmware,
                 const SimulationOptions& options = {.level = Level::tlm}) {
    const StoredImage rom = load_firmware(firmware, choice);
    const std::string path = ISOVP_RISCV_OUTPUT "/cgrha_sike.elf";
    std::shared_ptr<HostedSimulation> simulation =
        make_rocc_simulation(rom, {path, read_file(path)}, options);
    return engines_.emplace_back(rom.machine, options, Footprint{}, [=] { return simulation; });
  }

 private:
  std::list<HostedKem> engines_;
};

void check_equal_counts(const RunResult& a, const RunResult& b) {
  CHECK(a.cycles == b.cycles);
  CHECK(a.operations == b.operations);
  CHECK(a.routine_cycles == b.routine_cycles);
  CHECK(a.host.value().instructions == b.host.value().instructions);
  CHECK(a.host.value().cycles == b.host.value().cycles);
}

void check_equal_counts(const Exchange& a, const Exchange& b) {
  for (const auto& [name, step] : a.steps) check_equal_counts(step, b.steps.at(name));
}

TEST_CASE("one ROM, with the same constants, serves the four primes") {
  const std::string firmware = GENERATE("paper", "tuned");
  const Image first = load_firmware(firmware, {"cgrha", "p434", {}}).image;
  REQUIRE(first.words.size() > 1000);
  for (const std::string& prime : rocc_primes) {
    CAPTURE(firmware, prime);
    const Image other = load_firmware(firmware, {"cgrha", prime, {}}).image;
    CHECK((other.words == first.words));
    CHECK((other.constants == first.constants));
    CHECK((other.entries == first.entries));
  }
}

TEST_CASE("each prime is right, in cycles that depend on neither level nor key") {
  Engines engines;
  std::map<std::string, std::pair<KemEngine*, KemEngine*>> levels;
  for (const std::string& prime : rocc_primes) {
    const MachineChoice choice{"cgrha", prime, {}};
    levels[prime] = {&engines.add(choice, "paper"),
                     &engines.add(choice, "paper", {.level = Level::cycle})};
  }
  for (const auto& [prime, both] : levels) {
    CAPTURE(prime);
    const Exchange first = checked_exchange(*both.first);
    check_equal_counts(first, checked_exchange(*both.second));
    check_equal_counts(first, checked_exchange(*both.first, known_answer_seeds(2).back()));
  }
}

TEST_CASE("the paper's ROM has routines from 40% below to 15% above their published cycles") {
  // Only p610 takes an isogeny of degree 2.
  const MachineChoice choice{"cgrha", "p610", {}};
  const auto [machine, image] = load_firmware("paper", choice);
  const PublishedFigures& published = machine.design.published.at("p751");
  const std::vector<RomSymbol> symbols = rom_symbols(machine, image);
  std::map<std::string, Cycle> measured;
  for (const auto& [name, step] :
       checked_exchange(*make_kem_engine(choice, "paper", {.level = Level::tlm})).steps) {
    measured.insert(step.routine_cycles.begin(), step.routine_cycles.end());
  }

  const std::map<std::string, std::string> entries = {{"ladder_step", "ladder_step"},
                                                      {"quadruple", "double_twice"},
                                                      {"triple", "triple_once"},
                                                      {"get2", "get2"},
                                                      {"get3", "get3"},
                                                      {"get4", "get4"},
                                                      {"eval2", "eval2_0"},
                                                      {"eval3", "eval3_0"},
                                                      {"eval4", "eval4_0"}};
  for (const auto& [figure, entry] : entries) {
    CAPTURE(figure);
    CHECK(100 * measured.at(entry) <= 115 * published.at(figure));
    CHECK(100 * measured.at(entry) >= 60 * published.at(figure));
    const auto symbol = std::ranges::find(symbols, entry, &RomSymbol::name);
    REQUIRE(symbol != symbols.end());
    CHECK(symbol->content.back() == measured.at(entry));
  }
}

TEST_CASE("the tuned ROM takes at most 0.9 of the board's cycles, and seldom waits for the host") {
  Engines engines;
  std::vector<KemEngine*> all;
  all.reserve(rocc_primes.size());
  for (const std::string& prime : rocc_primes)
    all.push_back(&engines.add({"cgrha", prime, {}}, "tuned"));
  for (KemEngine* engine : all) {
    CAPTURE(engine->machine().prime.name);
    const Exchange exchange = checked_exchange(*engine);
    const auto& board = engine->machine().design.published.at(engine->machine().prime.name);
    CHECK(10 * (exchange.steps.at("encaps").cycles + exchange.steps.at("decaps").cycles) <=
          9 * (board.at("encaps") + board.at("decaps")));
    for (const auto& [name, step] : exchange.steps) {
      CHECK(step.host.value().cycles > 0);
      CHECK(10 * step.host.value().cycles < step.cycles);
    }
  }
}

TEST_CASE("the host's SIKE rejects a damaged ciphertext in the same cycles") {
  Engines engines;
  std::map<std::string, KemEngine*> by_prime;
  for (const std::string& prime : rocc_primes)
    by_prime[prime] = &engines.add({"cgrha", prime, {}}, "tuned");
  std::map<std::string, RunResult> firsts;
  for (const DecapsCase& sample : decaps_cases()) {
    CAPTURE(sample.prime, sample.name);
    const RunResult step = sample.check_on(*by_prime.at(sample.prime));
    check_equal_counts(firsts.try_emplace(sample.prime, step).first->second, step);
  }
}

TEST_CASE("neither the quantum nor DMI changes a count of the coprocessor") {
  const MachineChoice choice{"cgrha", "p434", {}};
  Engines engines;
  KemEngine& usual = engines.add(choice, "tuned");
  KemEngine& stepping = engines.add(choice, "tuned", {.host = {.quantum = 1}});
  KemEngine& indirect =
      engines.add(choice, "tuned", {.level = Level::tlm, .host = {.quantum = 77, .dmi = false}});
  const Exchange expected = checked_exchange(usual);
  check_equal_counts(expected, checked_exchange(stepping));
  check_equal_counts(expected, checked_exchange(indirect));
}

TEST_CASE("the same program follows a changed design") {
  const std::string firmware = "tuned";
  Engines engines;
  KemEngine& published = engines.add({"cgrha", "p434", {}}, firmware);
  std::map<std::string, KemEngine*> slower;
  for (const char* change :
       {"mul.latency=40", "ram.words=136", "rom.words=12000", "host.clock_mhz=20",
        "host.decode_cycles=2", "host.memory_latency=3"}) {
    slower[change] = &engines.add({"cgrha", "p434", {change}}, firmware);
  }
  KemEngine& other_prime =
      engines.add({"cgrha", "2^51*3^32-1", {"digits.2^51*3^32-1=2"}}, firmware);

  const Cycle base = checked_exchange(published).steps.at("decaps").cycles;
  for (const auto& [change, engine] : slower) {
    CAPTURE(change);
    CHECK(checked_exchange(*engine).steps.at("decaps").cycles > base);
  }
  CHECK(checked_exchange(other_prime).steps.at("decaps").cycles < base);
}

}  // namespace
}  // namespace isovp::test
