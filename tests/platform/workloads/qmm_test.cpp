#include <list>

#include <fmt/format.h>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "firmware/toolchain/compiler.hpp"
#include "models/isa/encoding.hpp"
#include "platform/simulation/random_inputs.hpp"
#include "platform/simulation/simulation.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/falu.hpp"

namespace isovp::test {
namespace {

constexpr std::array sike_primes = {"p434", "p503", "p610", "p751"};

TEST_CASE("a qmm design has the paper's multiplier and RAM for each prime") {
  struct Figures {
    unsigned latency, transfer, words;
  };
  constexpr std::array<Figures, 4> figures = {
      {{43, 2, 512}, {48, 3, 341}, {69, 3, 341}, {94, 4, 256}}};
  for (std::size_t i = 0; i < sike_primes.size(); ++i) {
    const Design design = load_machine({"qmm2", sike_primes[i], {}}).design;
    CHECK(design.mul.latency == figures[i].latency);
    CHECK(design.mul.interval == figures[i].latency);
    CHECK(design.ram_transfer_cycles == figures[i].transfer);
    CHECK(design.ram_words == figures[i].words);
  }
}

TEST_CASE("a Montgomery multiplier's timing comes from the design's keys") {
  const auto product_cycles = [](const std::vector<std::string>& overrides) {
    const Machine machine = load_machine({"qmm2", "p751", overrides});
    return std::ranges::find(machine.results, "mul", &Result::name)->delay +
           machine.transfer_cycles();
  };
  CHECK(product_cycles({}) == 7 * 13 + 3 + 4);
  CHECK(product_cycles({"mul.batch_bits=256"}) == 4 * 13 + 3 + 4);
  CHECK(product_cycles({"mul.final_cycles=5", "mul.transfer_cycles=9"}) == 7 * 13 + 5 + 9);
}

TEST_CASE("a qmm word has the paper's 32 bits, and the unit and the flow above them") {
  const Machine machine = load_machine({"qmm3", "p751", {}});
  const Encoding encoding(machine);
  const auto raw = [&](const std::string& line) {
    return encoding.encode(assemble({"word.s", line}, machine).words.front())[0];
  };
  const auto ports = [](std::uint64_t a, std::uint64_t b) { return 4 * a << 12 | 4 * b << 22; };
  CHECK(encoding.layout().bits == 36);
  CHECK(raw("nop") == 1 << 11);
  CHECK(raw("read r1, r255") == (2 | ports(1, 255)));
  CHECK(raw("read r1, r2 | start sub.fp2") == (1 | 2 << 3 | ports(1, 2)));
  CHECK(raw("read r1, r2 | start sqr_2.fp2") == (1 | 2 << 6 | 1 << 9 | ports(1, 2) | 2ULL << 32));
  CHECK(raw("read r1 | start invert") == (1 | 1 << 8 | 1 << 9 | ports(1, 0)));
  CHECK(raw("i: write r3, mul.re i | write r4, mul.im i | return") ==
        (4 | 1 << 6 | 1 << 9 | ports(3, 4) | 1ULL << 34));
  // A row in the middle of a word, and a fourth multiplier.
  CHECK(encoding.decode({2 | 5 << 12}).opcode == Opcode::illegal);
  CHECK(encoding.decode({1 | 1 << 6 | 1 << 9 | ports(1, 2) | 3ULL << 32}).opcode ==
        Opcode::illegal);
}

TEST_CASE("firmware survives its image and its assembly on shared ports and on two lanes") {
  const MachineChoice choice =
      GENERATE(MachineChoice{"qmm3", "p503", {}},
               MachineChoice{"qmm2", "p434", {"mul.count=8", "add.count=8"}},
               MachineChoice{"falu", "p434", {"issue.lanes=2", "issue.bypass=true"}});
  const auto [machine, image] = load_firmware("paper", choice);
  const Image stored = parse_image({"x.img", image_text(machine, image)}).image;
  const Image assembled = assemble({"x.s", disassemble(image, machine)}, machine);
  const auto issues = [](const WordNote& note) {
    return std::pair(note.writes[0].intended_issue, note.writes[1].intended_issue);
  };
  for (const Image* copy : {&stored, &assembled}) {
    CHECK((copy->words == image.words));
    CHECK(std::ranges::equal(copy->notes, image.notes, {}, issues, issues));
  }
}

constexpr std::string_view point_routines = R"(
import steps
ram twice: Point
ram sum: Point
kernel get(degree: int) { phi, curve = isogeny_from(degree, point) }
kernel eval(degree: int) { point = evaluate(degree, phi, point) }
kernel ladder_step() { twice, sum = double_and_add(twice, sum, point, Curve(curve.a24, 1)) }
entry all(p: Point[3], e: Curve) -> (r: Point[3]) {
  point, twice, sum, curve = p[0], p[1], p[2], e
  for degree in 2..5 {
    get(degree)
    eval(degree)
  }
  double_point()
  triple_point()
  ladder_step()
  r = [point, twice, sum]
}
)";

TEST_CASE("the point routines on a qmm design are from 30% below to 15% above Table 5") {
  // By prime, for 1, 2 and 3 multipliers.
  const std::map<std::string, std::array<Cycle, 12>> table = {
      {"get_2", {101, 54, 54, 113, 61, 61, 155, 82, 82, 207, 109, 109}},
      {"eval_2", {230, 115, 115, 262, 131, 131, 346, 173, 173, 458, 229, 229}},
      {"get_3", {326, 190, 143, 377, 219, 167, 482, 282, 209, 633, 371, 273}},
      {"eval_3", {310, 155, 155, 348, 174, 174, 474, 237, 237, 632, 316, 316}},
      {"get_4", {223, 101, 101, 253, 113, 113, 337, 155, 155, 447, 207, 207}},
      {"eval_4", {418, 249, 162, 470, 278, 183, 638, 383, 246, 850, 512, 327}},
      {"double_point", {310, 162, 162, 348, 183, 183, 474, 246, 246, 632, 327, 327}},
      {"triple_point", {634, 343, 256, 714, 382, 287, 966, 529, 392, 1286, 708, 523}},
      {"ladder_step", {573, 296, 209, 644, 330, 235, 875, 456, 319, 1166, 610, 425}}};
  // The one routine that two ports cannot feed as fast as the table counts: see docs/qmm.md.
  constexpr std::array<Cycle, 4> port_bound_eval4 = {190, 223, 286, 383};
  std::list<Simulation> simulations;
  for (const char* prime : sike_primes) {
    for (const char* count : {"mul.count=1", "mul.count=2", "mul.count=3"}) {
      const Machine machine = load_machine({"qmm2", prime, {count}});
      simulations.emplace_back(machine, compile({"table5.uc", point_routines}, machine),
                               SimulationOptions{.level = Level::tlm});
    }
  }
  std::size_t column = 0;
  for (Simulation& simulation : simulations) {
    const Entry& entry = simulation.image().entry("all");
    const RunResult run = simulation.run(
        entry, RandomInputs(simulation.machine().representation, 1).complete(entry, {}));
    for (const auto& [name, published] : table) {
      CAPTURE(name, column);
      const Cycle cycles = run.routine_cycles.at(name);
      CHECK(100 * cycles >= 70 * published[column]);
      if (name == "eval_4" && column % 3 == 2) {
        CHECK(cycles <= port_bound_eval4[column / 3]);
      } else {
        CHECK(100 * cycles <= 115 * published[column]);
      }
    }
    ++column;
  }
}

}  // namespace
}  // namespace isovp::test
