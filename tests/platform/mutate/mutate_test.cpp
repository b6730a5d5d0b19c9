#include "tests/platform/cli/command_line.hpp"
#include "tests/support/rtl.hpp"

namespace isovp::test {
namespace {

const Words small_campaign = {"mutate",  "--design", "mont-small",
                              "--prime", "2^31-1",   "--count",
                              "24",      "--set",    "hash.algorithm=none"};

TEST_CASE("mutate tells each fault's fate and source line, in shards as in one piece") {
  const WorkingFolder folder;
  const nlohmann::json few = isovp_json(small_campaign + Words{"--tests", "1"});
  CHECK(few["caught"].get<int>() + few["equivalent"].get<int>() + few["survived"].get<int>() == 24);
  CHECK(few["caught"] > 0);
  REQUIRE(few["survived"] > 0);
  CHECK(few["survivors"].size() == few["survived"]);
  for (const nlohmann::json& fault : few["survivors"]) {
    if (fault["file"] == "isovp_pkg.sv") continue;
    const std::string text =
        read_file(source_path("models/rtl/" + fault["file"].get<std::string>()));
    CHECK(split(text, '\n').at(fault["line"].get<unsigned>() - 1) ==
          fault["source"].get<std::string>());
  }

  const Words in_shards = small_campaign + Words{"--tests", "1", "--out", "shards"};
  for (const char* shard : {"1/2", "2/2"})
    CHECK(isovp_json(in_shards + Words{"--shard", shard, "--jobs", "1"})["faults"].size() == 12);
  CHECK(isovp_json(in_shards + Words{"--merge", "2"})["faults"] == few["faults"]);

  CHECK(isovp_json(small_campaign + Words{"--tests", "28"})["caught"] > few["caught"]);
}

TEST_CASE("mutate refuses bad input") {
  check_failure(2, {"mutate", "--level", "rtl"}, "only at --level cosim");
  check_failure(2, {"mutate", "--inject", "1"}, "neither --inject nor --trace");
  check_failure(2, {"mutate", "--set", "mul.field=fp2"}, "has no RTL");
  const RtlCopy rtl;
  rtl.edit("isovp_choice.sv", "endmodule", "endmodul");
  const Finished broken = isovp({"mutate", "--rtl", rtl.path()});
  CHECK(broken.status == 2);
  CHECK_THAT(broken.err, Catch::Contains("Yosys rejects") && Catch::Contains("isovp_choice.sv"));
}

TEST_CASE("mutate gives no score to RTL that fails without a fault", "[extended]") {
  const RtlCopy rtl;
  rtl.edit("mont/isovp_mont_lane.sv", "flag_i ? a_i : b_i", "flag_i ? b_i : a_i");
  const Finished finished = isovp(small_campaign + Words{"--rtl", rtl.path()});
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, Catch::Contains("fails without any fault"));
}

TEST_CASE("a default regression catches 95% of 500 generated faults", "[extended]") {
  const std::string design = GENERATE("falu", "mont");
  const nlohmann::json report =
      isovp_json({"mutate", "--design", design, "--prime", "p434", "--count", "500"});
  CAPTURE(design, report["survivors"]);
  CHECK(report["score"] >= 0.95);
}

TEST_CASE("a default regression catches 90% of the faults in other papers' units", "[extended]") {
  const auto [design, prime] = GENERATE(
      table<std::string, std::string>({{"cgrha", "p751"}, {"qmm2", "p434"}, {"ffm2", "p434"}}));
  const nlohmann::json report = isovp_json({"mutate", "--design", design, "--prime", prime});
  CAPTURE(design, report["survivors"]);
  CHECK(report["score"] >= 0.9);
}

}  // namespace
}  // namespace isovp::test
