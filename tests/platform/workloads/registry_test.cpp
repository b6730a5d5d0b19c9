#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"
#include "tests/support/rtl.hpp"

namespace isovp::test {
namespace {

using Arguments = std::vector<std::string>;

/// Runs the isovp that also has the folder cube/.
Finished with_cube(Arguments words) {
  words.insert(words.begin(), ISOVP_WITH_CUBE);
  words.insert(words.end(), {"--prime", "p434", "--json"});
  return run_program(words);
}

nlohmann::json cube_json(const Arguments& words) {
  const Finished finished = with_cube(words);
  INFO(finished.err);
  REQUIRE(finished.status == 0);
  return finished.json();
}

TEST_CASE("a workload in a new folder is taken by sweep, profile, check, debug and export") {
  CHECK(isovp({"check", "cube"}).status == 2);

  // Two products, one after the other: each has a read, the latency, and a write.
  const auto cycles_at = [](int latency) { return 2 * (latency + 2); };
  const nlohmann::json points =
      cube_json({"sweep", "cube", "--vary", "mul.latency=16,20"})["points"];
  CHECK(points.at(0)["cycles"]["total"] == cycles_at(16));
  CHECK(points.at(1)["cycles"]["cube"] == cycles_at(20));
  CHECK(points.at(1)["ops"]["mul"] == 2);

  for (const Arguments& command :
       {Arguments{"profile", "cube"}, {"check", "cube"}, {"debug", "cube", "-x", "continue"}})
    CHECK(cube_json(command)["cycles"]["total"] == cycles_at(16));

  const Scratch folder;
  CHECK(cube_json({"export", folder.path("out"), "--workload", "cube"})["cycles"]["total"] ==
        cycles_at(16));
  CHECK(read_file(folder.path("out/rom.hex")).find_first_not_of("0\n") != std::string::npos);
}

TEST_CASE("a new workload's reference checks its outputs") {
  const Scratch folder;
  const Finished wrong = with_cube(
      {"export", folder.path("out"), "--workload", "cube", "--no-check", "--inject", "2"});
  CHECK(wrong.status == 1);
  CHECK_THAT(wrong.err, Catch::Contains("the cube of 5 is not 125"));
}

TEST_CASE("every command that takes a workload takes cgl, with its message") {
  const Arguments message = {"--prime", "p434", "--message", "01ff"};
  const auto cycles_of = [&](Arguments words) {
    words.insert(words.end(), message.begin(), message.end());
    return isovp_json(words)["cycles"]["total"];
  };
  const Scratch folder;
  const nlohmann::json expected = cycles_of({"cgl"});
  CHECK(cycles_of({"check", "cgl"}) == expected);
  CHECK(cycles_of({"profile", "cgl"}) == expected);
  CHECK(cycles_of({"debug", "cgl", "-x", "continue"}) == expected);
  CHECK(cycles_of({"export", folder.path("out"), "--workload", "cgl"}) == expected);
  CHECK_THAT(isovp({"check", "--message", "01"}).err,
             Catch::Contains("the workload kem takes no --message"));
  CHECK_THAT(isovp({"check", "cgl", "--firmware", "my.uc"}).err,
             Catch::Contains("needs the workload kem"));
}

TEST_CASE("profile and export show what a workload prints, but not cgl's j-invariants") {
  const Scratch folder;
  for (const Arguments& command :
       {Arguments{"profile", "cgl"}, {"export", folder.path("out"), "--workload", "cgl"}}) {
    const Finished finished = with_cube(command);
    CHECK(finished.status == 0);
    CHECK(finished.err.empty());
  }
  CHECK_THAT(with_cube({"profile", "talking"}).err, Catch::Contains("x = 0x0"));
}

TEST_CASE("profile asks a workload for each step's inputs once") {
  const std::string said = with_cube({"profile", "talking"}).err;
  CHECK(std::ranges::count(split(said, '\n'), "inputs of talk") == 1);
}

TEST_CASE("a file is still a file if a workload has its name") {
  const WorkingFolder folder;
  folder.write("cgl", "routine f(x: fp) -> (y: fp) { y = x * x }");
  CHECK(isovp_json({"check", "cgl"})["entries"][0]["name"] == "f");
  CHECK(isovp_json({"profile", "cgl"})["drawn"].contains("x"));
}

TEST_CASE("export takes a KEM of one's own that is not SIKE, if its two sides agree") {
  const WorkingFolder folder;
  const auto exported = [&](const std::string& recovered) {
    folder.write("own.uc", R"(
      entry keygen(s: bytes[16], key: bytes[28]) -> (pk: bytes[16], sk: bytes[16]) { pk, sk = s, s }
      entry encaps(m: bytes[16], pk: bytes[16]) -> (ct: bytes[16], ss: bytes[16]) { ct, ss = m, m }
      entry decaps(sk: bytes[16], ct: bytes[16]) -> (ss: bytes[16]) { ss = )" +
                               recovered + " }");
    return isovp({"export", "out", "--prime", "p434", "--firmware", "own.uc"});
  };
  CHECK(exported("ct").err.empty());
  CHECK_THAT(exported("sk").err, Catch::Contains("the two sides disagree"));
}

TEST_CASE("the page on extending isovp shows the tested workload") {
  const std::string cube = read_file(source_path("tests/platform/workloads/cube/cube.cpp"));
  const std::size_t begin = cube.find("constexpr");
  CHECK_THAT(read_file(source_path("docs/extending.md")),
             Catch::Contains(cube.substr(begin, cube.find("\n}  // namespace") - begin)));
}

}  // namespace
}  // namespace isovp::test
