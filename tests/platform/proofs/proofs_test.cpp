#include "tests/platform/cli/command_line.hpp"
#include "tests/support/rtl.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;

struct ProofFault {
  std::string proof;
  std::string rule;  // A part of the one that must fail.
  std::string file;
  std::string from;
  std::string to;
  std::string design = "falu";
};

void require_failure(const ProofFault& fault) {
  CAPTURE(fault.proof, fault.to);
  const WorkingFolder folder;
  const RtlCopy rtl;
  rtl.edit(fault.file, fault.from, fault.to);
  const Finished finished = isovp({"prove", fault.proof, "--design", fault.design, "--prime",
                                   "p434", "--rtl", rtl.path(), "--json"});
  INFO(finished.err);
  REQUIRE(finished.status == 1);
  const nlohmann::json proof = finished.json()["proofs"][0];
  CHECK_THAT(proof["rule"], Contains(fault.rule));
  CHECK_THAT(read_file(proof["file"]), Contains("$enddefinitions"));
}

TEST_CASE("the bus slave's rules are proved, and fail on a slave that loses a request") {
  CHECK(isovp_json({"prove", "axi", "--prime", "p434"})["passed"] == 1);
  require_failure(
      {"axi", "request", "isovp_axi_slave.sv", "arready_o = !ar_held_q", "arready_o = 1'b1"});
}

TEST_CASE("prove refuses bad input") {
  const Finished unknown = isovp({"prove", "axy"});
  CHECK(unknown.status == 2);
  CHECK_THAT(unknown.err, Contains("did you mean 'axi'?"));
  CHECK_THAT(isovp({"prove", "secrecy", "--design", "mont"}).err, Contains("control.branches"));
  CHECK_THAT(isovp({"prove", "--set", "mul.field=fp2"}).err, Contains("has no RTL"));

  const RtlCopy rtl;
  const std::string slave = rtl.path("isovp_axi_slave.sv");
  write_file(slave, replaced(read_file(slave), "wrote_last_q", "turn_q"));
  check_failure(2, {"prove", "axi", "--rtl", rtl.path()}, "wrote_last_q");
}

TEST_CASE("every proof that applies to a design holds", "[extended]") {
  using Case = std::pair<Words, int>;
  auto [words, proofs] =
      GENERATE(Case{{"--design", "falu"}, 3}, Case{{"--design", "falu-dual"}, 3},
               Case{{"--design", "mont"}, 2}, Case{{"--design", "qmm2"}, 3},
               Case{{"--design", "mont-small", "--set", "control.branches=false"}, 3},
               Case{{"--design", "mont-small", "--set", "rom.words=1500", "--set", "ram.words=19",
                     "--set", "control.call_depth=3"},
                    2});
  CAPTURE(words);
  const WorkingFolder folder;
  words.insert(words.begin(), {"prove", "--prime", "p434"});
  CHECK(isovp_json(words)["passed"] == proofs);
}

TEST_CASE("each proof fails on the faults made for it", "[extended]") {
  require_failure(GENERATE(values<ProofFault>({
      {"axi", "stays until taken", "isovp_axi_slave.sv", " || (rvalid_o && !rready_i)", ""},
      {"axi", "passed twice", "isovp_axi_slave.sv", " && !(ar_held_q && wrote_last_q)", ""},
      {"axi", "as it was accepted", "isovp_axi_slave.sv", "w_held_q ? wdata_q : wdata_i",
       "wdata_i"},
      {"control", "all 64 bits", "isovp_registers.sv", "cycles_q + 64'd1",
       "{24'd0, cycles_q[39:0] + 40'd1}"},
      {"control", "never overflows", "isovp_control_unit.sv", "DepthBits'(Depth);",
       "DepthBits'(Depth + 1);"},
      {"control", "a frame outlasts", "isovp_control_unit.sv", "repeats_q <= repeats_q - 1'b1",
       "repeats_q <= {1'b0, repeats_q[30:0]} - 1'b1", "mont-small"},
      {"secrecy", "depends on no data", "isovp_control_unit.sv", "returns_i && depth_q == '0",
       "returns_i && (depth_q == '0 || flag_i && pc_o == 77)"},
      // Data that reaches the end of a run only through a register, many cycles later.
      {"secrecy", "depends on no data", "isovp_registers.sv", "? allowed_q - 64'd1",
       "? allowed_q - 64'd1 - 64'(memory_data_i[7])"},
  })));
}

}  // namespace
}  // namespace isovp::test
