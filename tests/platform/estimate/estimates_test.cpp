#include <cmath>

#include "models/design/figures.hpp"
#include "models/design/multipliers.hpp"
#include "models/support/files.hpp"
#include "platform/estimate/area_model.hpp"
#include "platform/estimate/estimate.hpp"
#include "platform/estimate/least_squares.hpp"
#include "tests/platform/cli/command_line.hpp"

namespace isovp::test {
namespace {

Estimate estimate(const Words& overrides, const std::string& design = "falu") {
  const MachineChoice choice{design, "p751", overrides};
  return estimate_hardware(choice, load_machine(choice));
}

nlohmann::json row_of(const nlohmann::json& report, const std::string& figure) {
  for (const auto& row : report["rows"]) {
    if (row["figure"] == figure) return row;
  }
  FAIL("no row for " << figure);
  return {};
}

}  // namespace

TEST_CASE("least squares finds weights, and none below zero") {
  const auto weights =
      fit_weights({{{1, {1, 0, 0}}, 3}, {{0, {1, 1, 0}}, 7}, {{0, {2, 3, 0}}, 19}});
  CHECK_THAT(weights, Catch::Matchers::Approx(std::vector{2.0, 5.0, 0.0}).margin(1e-6));
  CHECK(fit_weights({{{0, {1, 0}}, 5}, {{0, {1, 1}}, 4}})[1] == 0);
}

TEST_CASE("the area of a run that the fit has not seen") {
  const std::vector<FitError> errors = left_out_errors();
  REQUIRE(runs_like(load_design({"mont", "", {}})).size() >= 12);
  for (const auto& [run, area, path] : errors) {
    CAPTURE(run->choice.design, run->choice.prime->name, run->choice.overrides);
    CHECK(area.sec != 0);
    CHECK(std::abs(area.sec) < 0.1);
    if (!is_mont(run->machine.design)) continue;
    for (const auto& [name, figure] : area_resources) CHECK(std::abs(area.*figure) < 0.1);
    CHECK(std::abs(path) < 0.15);
  }
}

TEST_CASE("the control unit's estimate follows control.branches as Yosys does") {
  unsigned with_branches = 0;
  for (const SynthesisRun& run : recorded_runs()) {
    if (!run.machine.design.branches) continue;
    ++with_branches;
    std::vector<SynthesisRun> others = runs_like(run.machine.design);
    std::erase_if(others, [](const SynthesisRun& each) { return each.machine.design.branches; });
    const Area error = relative_error(AreaModel(others).parts_of(run.machine).at("control"),
                                      run.parts.at("control"));
    CAPTURE(run.machine.prime.name);
    CHECK(std::abs(error.lut) < 0.1);
    CHECK(std::abs(error.ff) < 0.1);
  }
  CHECK(with_branches >= 3);
  CHECK(estimate({"control.branches=true"}).area->basis == "extrapolated");
  CHECK(estimate({"control.branches=true"}).area->total.lut > estimate({}).area->total.lut + 500);
}

TEST_CASE("a deeper mont pipeline has a faster clock, until the control unit sets it") {
  const auto clock_at = [](unsigned latency) {
    return estimate({"mul.latency=" + std::to_string(latency)}, "mont").clock;
  };
  const unsigned usual = load_machine({"mont", "p751", {}}).design.mul.latency;
  CHECK(clock_at(usual).mhz == 150);
  CHECK(clock_at(usual / 3).mhz < 0.75 * clock_at(2 * usual / 3).mhz);
  CHECK(clock_at(2 * usual / 3).mhz < 0.85 * clock_at(usual).mhz);
  CHECK(clock_at(2 * usual / 3).limit == "mul");
  CHECK(clock_at(2 * usual).mhz >= clock_at(usual).mhz);
  CHECK(clock_at(2 * usual).mhz == clock_at(4 * usual).mhz);
}

TEST_CASE("a shorter latency costs clock, unless the user has set it") {
  const ClockEstimate published = estimate({}).clock;
  CHECK(published.mhz == 155.8);
  CHECK(published.basis == "published");
  CHECK(estimate({"mul.latency=15", "add.latency=2"}).clock.mhz == published.mhz);
  CHECK(estimate({"mul.latency=32"}).clock.mhz == published.mhz);

  const ClockEstimate hurried = estimate({"mul.latency=7"}).clock;
  CHECK(hurried.mhz == Approx(published.mhz / 2));
  CHECK(hurried.basis == "extrapolated");
  CHECK(hurried.limit == "mul");
  CHECK(estimate({"mul.latency=7", "add.latency=1"}).clock.mhz == hurried.mhz);
  CHECK(estimate({"add.latency=1"}).clock.limit == "add");
  CHECK(estimate({"mul.latency=7", "clock_mhz = 155.8"}).clock.mhz == 155.8);
  CHECK(estimate({"mul.latency=10"}, "cgrha").clock.mhz == Approx(181.8 * 10 / 31));
}

TEST_CASE("an area says where it comes from") {
  const AreaEstimate falu = *estimate({}).area;
  CHECK(falu.basis == "synthesized");
  CHECK(estimate({"clock_mhz=100"}).area->total == falu.total);
  const AreaEstimate twice = *estimate({"mul.count=2"}).area;
  CHECK(twice.basis == "extrapolated");
  CHECK(twice.total.dsp == Approx(2 * falu.total.dsp).epsilon(0.05));
  // Both copies of the RAM double, and a word of the ROM grows by six bits.
  CHECK(estimate({"ram.words=1024"}).area->total.bram == falu.total.bram + 21 + 6);

  const AreaEstimate cgrha = *estimate({}, "cgrha").area;
  CHECK(cgrha.basis == "synthesized");
  const AreaEstimate faster = *estimate({"mul.interval=1"}, "cgrha").area;
  CHECK(faster.basis == "extrapolated");
  CHECK(faster.total.dsp > 2 * cgrha.total.dsp);

  const auto lone = isovp_json({"area", "--design", "ffm2-soc"})["parts"];
  CHECK(!lone.contains("ram"));
  CHECK(lone["mul"]["dsp"] > 0);

  const Scratch scratch;
  const std::string edited =
      scratch.write("mine.toml", isovp({"designs", "cgrha", "--set", "mul.interval=1"}).out);
  CHECK(estimate({}, edited).area->total == faster.total);
}

TEST_CASE("every design with RTL has recorded runs of its own units") {
  for (const char* design : {"falu", "falu-dual", "cgrha", "qmm2", "qmm3", "effm", "ffm1", "ffm2",
                             "ffm2-soc", "mont", "mont-small"}) {
    CAPTURE(design);
    CHECK(std::ranges::any_of(
        recorded_runs(), [&](const SynthesisRun& run) { return run.choice.design == design; }));
  }
}

TEST_CASE("the area model foretells a Yosys run outside its fit", "[extended]") {
  const std::string prime = "2^53*3^27-1";
  const auto report =
      isovp_json({"area", "--synthesize", "--prime", prime, "--set", "digits." + prime + "=3",
                  "--set", "mul.latency=20", "--set", "ram.words=100", "--set", "rom.words=8192"});
  CAPTURE(report["error_of_fit"]);
  CHECK(report["area"]["basis"] == "extrapolated");
  CHECK(std::abs(report["error_of_fit"]["sec"].get<double>()) < 0.1);
  for (const auto& error : report["error_of_fit"]) CHECK(std::abs(error.get<double>()) < 0.2);
}

TEST_CASE("the mont models foretell Yosys runs outside their fit", "[extended]") {
  const Words point =
      GENERATE(Words{"--design", "mont", "--prime", "2^192-2^64-1", "--set", "issue.lanes=3",
                     "--set", "mul.count=2", "--set", "mul.latency=6"},
               Words{"--design", "mont-small", "--prime", "2^224-2^96+1", "--set", "issue.lanes=2",
                     "--set", "rom.words=8192"},
               Words{"--design", "mont-small", "--prime", "2^130-5", "--set", "mul.interval=3",
                     "--set", "mul.latency=24"});
  const auto report = isovp_json(Words{"area", "--synthesize"} + point);
  CAPTURE(point, report["error_of_fit"]);
  CHECK(report["area"]["basis"] == "extrapolated");
  for (const auto& [figure, error] : report["error_of_fit"].items())
    CHECK(std::abs(error.get<double>()) < (figure == "path_ns" ? 0.15 : 0.1));
}

TEST_CASE("papers measures, and never copies a prediction") {
  const Scratch scratch;
  const std::string design = scratch.write(
      "mine.toml", isovp({"designs", "falu", "--set", "mul.latency=20"}).out +
                       "[published.p434]\nmul_latency = 16\nfp2_product = 1\nisoex3 = 2\n"
                       "encaps = 3\ncgl_step = 4\n");
  const Words machine = quickly + Words{"--design", design};
  const auto report = isovp_json(Words{"papers"} + machine);
  const auto kem = isovp_json(Words{"kem"} + machine);
  CHECK(report["rows"].size() == 5);
  CHECK(row_of(report, "mul_latency") == nlohmann::json{{"design", "falu"},
                                                        {"prime", "p434"},
                                                        {"figure", "mul_latency"},
                                                        {"published", 16},
                                                        {"model", 20},
                                                        {"kind", "input"}});
  CHECK(row_of(report, "fp2_product")["model"] == 31 + 4);
  CHECK(row_of(report, "isoex3")["model"] == kem["rounds"]["isoex3"]);
  CHECK(row_of(report, "encaps")["model"] == kem["cycles"]["encaps"]);
  CHECK(row_of(report, "encaps")["kind"] == "prediction");
  CHECK(row_of(report, "cgl_step")["model"] ==
        isovp_json(Words{"cgl", "--message", "00"} + machine)["cycles"]["step"]);
  check_failure(1, Words{"papers", "--inject", "2"} + machine, "falu with p434");
}

TEST_CASE("a routine is calibrated if its table gave the design's timing") {
  const auto report = isovp_json({"papers", "--design", "qmm2", "--prime", "p503"});
  CHECK(row_of(report, "mul_latency")["model"] == 48);
  CHECK(row_of(report, "mul_latency")["kind"] == "input");
  CHECK(row_of(report, "ladder_step")["kind"] == "calibrated");
  CHECK(row_of(report, "encaps")["kind"] == "prediction");
}

TEST_CASE("the steps of a key exchange are neither far above nor far below the paper's") {
  struct Band {
    std::string design;
    double least, most;
  };
  const Band band =
      GENERATE(Band{"cgrha", 0.98, 1.17}, Band{"qmm2", 0.83, 0.95}, Band{"qmm3", 0.88, 1.02});
  const auto report = isovp_json({"papers", "--design", band.design, "--prime", "p434"});
  for (const char* step : {"keygen", "encaps", "decaps"}) {
    const auto row = row_of(report, step);
    CAPTURE(row);
    CHECK(row["model"] >= band.least * row["published"].get<double>());
    CHECK(row["model"] <= band.most * row["published"].get<double>());
  }
}

TEST_CASE("papers sets Yosys's area beside the paper's") {
  const auto report = isovp_json({"papers", "--design", "ffm2"});
  const auto area = isovp_json({"area", "--design", "ffm2", "--prime", "2*2^386*3^242-1"});
  CHECK(area["area"]["basis"] == "synthesized");
  CHECK(row_of(report, "mul_lut")["published"] == 33'051);
  CHECK(row_of(report, "mul_lut")["model"] == area["parts"]["mul"]["lut"]);
}

TEST_CASE("the page on the papers names every figure") {
  const std::string page = read_file(source_path("docs/papers.md"));
  for (const Figure& figure : known_figures)
    CHECK_THAT(page, Catch::Contains("`" + std::string(figure.name) + "`"));
}

TEST_CASE("the accuracy tables and the picture in the docs are current", "[extended]") {
  const Finished papers = isovp({"papers", "--markdown"});
  REQUIRE(papers.status == 0);
  CHECK_THAT(read_file(source_path("docs/papers.md")), Catch::EndsWith(papers.out));
  CHECK_THAT(read_file(source_path("docs/area.md")), Catch::Contains(isovp({"area", "--fit"}).out));

  const Scratch scratch;
  isovp_json(
      {"sweep", "--prime", "p610", "--vary", "design=all", "--picture", scratch.path("all.svg")});
  CHECK(read_file(scratch.path("all.svg")) == read_file(source_path("docs/designs.svg")));
}

}  // namespace isovp::test
