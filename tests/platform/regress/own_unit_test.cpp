#include "tests/platform/cli/command_line.hpp"
#include "tests/support/rtl.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;

/// The steps of docs/own-units.md.
struct OwnMultiplier {
  OwnMultiplier() {
    write_file(rtl.path("falu/isovp_field_mul.sv"),
               read_file(source_path("docs/examples/isovp_field_mul.sv")));
  }

  [[nodiscard]] Finished run(Words words) const {
    words.insert(words.end(), {"--prime", "p434", "--rtl", rtl.path(), "--set", "mul.latency=8"});
    return isovp(words);
  }

  WorkingFolder folder;
  RtlCopy rtl;
};

TEST_CASE("a fully reducing multiplier of latency 8 passes by residues, and not by digits") {
  const OwnMultiplier own;
  const Finished by_residues = own.run({"regress", "--count", "40", "--compare", "residues"});
  INFO(by_residues.out << by_residues.err);
  CHECK(by_residues.status == 0);

  // Test 6 is the first that is solved for the multiplier's corrections.
  const Finished by_digits = own.run({"regress", "--shard", "6/400"});
  CHECK(by_digits.status == 1);
  CHECK_THAT(by_digits.out, Contains("equal modulo p, which --compare residues accepts"));

  CHECK(own.run({"regress", "--shard", "6/400", "--compare", "residues", "--inject", "9"}).status ==
        1);
  CHECK_THAT(isovp({"regress", "--set", "mul.latency=8"}).err,
             Contains("--rtl takes units of your own"));
}

TEST_CASE("a user's multiplier runs a key exchange, and is caught when it is wrong", "[extended]") {
  const OwnMultiplier own;
  CHECK(own.run({"kem", "--level", "cosim", "--compare", "residues"}).status == 0);
  CHECK(own.run({"regress", "--compare", "residues", "--set", "control.branches=true"}).status ==
        0);

  own.rtl.edit("falu/isovp_field_mul.sv", "thrice_q <= carried(twice_q)", "thrice_q <= once_q");
  const Finished wrong = own.run({"regress", "--count", "2", "--compare", "residues"});
  CHECK(wrong.status == 1);
  CHECK_THAT(wrong.out, Contains("on the result of `mul`"));
}

TEST_CASE("by residues, a result may break the invariant of its form", "[extended]") {
  const WorkingFolder folder;
  const RtlCopy rtl;
  // 0 + 0 comes back as p.
  rtl.edit("mont/isovp_mont_lane.sv", "results[Code]   = sum;",
           "results[Code] = sum + isovp_pkg::Prime;");
  const std::string program = folder.write(
      "sum.s",
      ".const r1 0\n.entry main\n.out r r3\ns: read r1, r1\nwait 2\nwrite r3, add s | return\n");
  for (const std::string level : {"rtl", "cosim"}) {
    Words words = {"run",    program, "--design", "mont-small", "--prime",
                   "2^61-1", "--rtl", rtl.path(), "--level",    level};
    CHECK(isovp(words).status == 1);
    words.insert(words.end(), {"--compare", "residues"});
    const Finished finished = isovp(words);
    INFO(finished.err);
    CHECK(finished.status == 0);
  }
}

}  // namespace
}  // namespace isovp::test
