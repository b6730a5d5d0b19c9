#include "platform/mutate/equivalence.hpp"

#include <set>

#include "models/support/error.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

using enum Mutant::Mode;

constexpr const char* small_rtl = R"(module isovp_accelerator (
  input logic clk_i, input logic [1:0] a_i, b_i, output logic high_o, either_o, rare_o,
  input logic [31:0] key_i
);
  logic [1:0] sum_q;
  always_ff @(posedge clk_i) sum_q <= a_i + b_i;
  assign high_o = sum_q[1];
  assign either_o = a_i[0] & b_i[0] | a_i[0];
  assign rare_o = key_i == 32'h1234_5678;
endmodule
)";

struct SmallNetlist {
  Netlist read() {
    scratch.write("my rtl; #1.sv", small_rtl);
    return {yosys, load_machine({"falu", "p434", {}}), scratch.path()};
  }

  [[nodiscard]] Mutant mutant(std::string_view type, std::string_view port, unsigned bit,
                              Mutant::Mode mode) const {
    const auto cell = std::ranges::find(netlist.cells, type, &NetlistCell::type);
    REQUIRE(cell != netlist.cells.end());
    const auto pins = std::ranges::find(cell->ports, port, &NetlistPort::name);
    return {static_cast<std::size_t>(cell - netlist.cells.begin()),
            static_cast<std::size_t>(pins - cell->ports.begin()), bit, mode};
  }

  Scratch scratch;
  Yosys yosys;
  Netlist netlist = read();
};

TEST_CASE("a fault is proved equivalent if no output can show it, and only then") {
  const SmallNetlist small;
  const EquivalenceProver prover(small.yosys, small.netlist);
  CHECK(prover.proves(small.mutant("$and", "B", 0, inverted)));
  CHECK(prover.proves(small.mutant("$and", "Y", 0, stuck_at_0)));
  CHECK(!prover.proves(small.mutant("$and", "Y", 0, stuck_at_1)));
  CHECK(!prover.proves(small.mutant("$or", "Y", 0, stuck_at_0)));

  // The register's low bit is not read, but that of the operands carries.
  CHECK(prover.proves(small.mutant("$dff", "Q", 0, inverted)));
  CHECK(prover.proves(small.mutant("$dff", "D", 0, stuck_at_1)));
  CHECK(!prover.proves(small.mutant("$dff", "D", 1, stuck_at_1)));
  CHECK(!prover.proves(small.mutant("$dff", "Q", 1, stuck_at_0)));
  CHECK(!prover.proves(small.mutant("$add", "A", 0, stuck_at_0)));
  CHECK(!prover.proves(small.mutant("$add", "Y", 1, inverted_by_1)));

  // One input in 2^32 shows it, which no random test would find.
  CHECK(!prover.proves(small.mutant("$eq", "A", 31, stuck_at_0)));
}

TEST_CASE("faults differ, reach every line, and depend on the seed alone") {
  const SmallNetlist small;
  const std::vector<Mutant> mutants = draw_mutants(small.netlist, 60, seed());
  CHECK(std::set(mutants.begin(), mutants.end()).size() == 60);
  CHECK((draw_mutants(small.netlist, 20, seed()) ==
         std::vector(mutants.begin(), mutants.begin() + 20)));
  CHECK((draw_mutants(small.netlist, 60, seed() + 1) != mutants));
  std::set<unsigned> lines;
  for (const Mutant& mutant : mutants) lines.insert(small.netlist.cells[mutant.cell].line);
  CHECK(lines == std::set<unsigned>{6, 8, 9});
  CHECK_THROWS_WITH(draw_mutants(small.netlist, 10'000, seed()), Catch::Contains("room for only"));
}

}  // namespace
}  // namespace isovp::test
