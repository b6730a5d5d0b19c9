#include "platform/regress/regression.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "models/isa/elaborate.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/workers.hpp"
#include "platform/cosim/rtl_library.hpp"
#include "platform/regress/generator/generator.hpp"
#include "platform/regress/shrinker.hpp"

namespace isovp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestOutcome, name, signature, message, file, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegressionReport, tests, bins, lines)

namespace {

namespace fs = std::filesystem;

/// Such as "falu-p434-".
std::string file_prefix(const Machine& machine) {
  std::string prefix = fmt::format("{}-{}-", machine.design.name, machine.prime.name);
  std::ranges::replace_if(
      prefix, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  return prefix;
}

/// A test may shrink into another fault than the one that it found, so it is also kept whole.
std::string whole_test_path(const fs::path& shrunk) {
  return shrunk.parent_path() / "whole" / shrunk.filename();
}

struct SavedTest {
  SavedTest(const Source& source, const Machine& machine)
      : path(source.name()), script(parse_script(source)) {
    const std::optional<Prime> prime = prime_of_assembly(source);
    for (const Machine& other : configurations_of(machine)) {
      if (has_rocc_rtl(machine.design) && prime && prime->value == other.prime.value &&
          prime->value != machine.prime.value)
        script.prime = other.prime.name;
    }
    image = assemble(source, machine_under(script, machine));
  }

  std::string path;
  Image image;
  HostScript script;
};

/// Runs tests in whichever process first asks it to. Each gives a report of its own.
class Tester {
 public:
  Tester(const Machine& machine, const SimulationOptions& simulation,
         const RegressionOptions& options)
      : machine_(machine), simulation_(simulation), options_(options) {}

  RegressionReport replay(const SavedTest& test) {
    const CaseResult result = runner().run(test.image, test.script, simulation_.max_cycles);
    if (const std::string whole = whole_test_path(test.path);
        !result.failure && fs::exists(whole)) {
      RegressionReport report = replay({Source::read(whole), machine_});
      report.tests.front().name = test.path;
      return report;
    }
    return {{outcome_of(test.path, test, result)}, result.bins, runner().line_coverage()};
  }

  RegressionReport try_random(std::uint64_t index) {
    const Plan plan = random_plan(machine_, options_.seed, index);
    const CaseResult result = runner().run(schedule(plan, machine_).image, plan.host);
    const std::string name = fmt::format("seed {}, test {}", options_.seed, index + 1);
    RegressionReport report{{{name, "", "", "", 0}}, result.bins, runner().line_coverage()};
    if (!result.failure) return report;

    const std::string path =
        fs::path(options_.directory) /
        fmt::format("{}{}-{}.s", file_prefix(machine_), options_.seed, index + 1);
    const auto heading = [&](std::string_view form) {
      return fmt::format("Test {} of seed {}, {}. It failed on: {}", index + 1, options_.seed, form,
                         result.failure->signature);
    };
    save(plan, whole_test_path(path), heading("whole"));
    // Running what was saved puts its source lines into the message.
    const SavedTest saved(save(shrink(plan, runner()), path, heading("shrunk")), machine_);
    CaseResult again = runner().run(saved.image, saved.script);
    if (!again.failure) again = result;
    runner().save_history(fs::path(saved.path).replace_extension(".vcd"));
    report.tests = {outcome_of(name, saved, again)};
    return report;
  }

  void close_traces() {
    if (runner_) runner_->close_traces();
  }

 private:
  CaseRunner& runner() {
    if (!runner_) runner_ = make_case_runner(machine_, simulation_);
    return *runner_;
  }

  static TestOutcome outcome_of(const std::string& name, const SavedTest& test,
                                const CaseResult& result) {
    if (!result.failure) return {name, "", "", "", 0};
    return {name, result.failure->signature, result.failure->message, test.path,
            test.image.words.size()};
  }

  Source save(const Plan& plan, const std::string& path, const std::string& heading) {
    const Machine machine = machine_under(plan.host, machine_);
    const std::string text = fmt::format(
        "# {}\n"
        "# `isovp regress FILE` follows the host's steps; `isovp run FILE` only loads and starts "
        "it.\n"
        "{}\n{}",
        heading, script_text(plan.host), disassemble(schedule(plan, machine).image, machine));
    make_folder(fs::path(path).parent_path());
    write_file(path, text);
    return {path, text};
  }

  const Machine& machine_;
  const SimulationOptions& simulation_;
  const RegressionOptions& options_;
  std::unique_ptr<CaseRunner> runner_;
};

void merge(RegressionReport& whole, const RegressionReport& part) {
  whole.tests.insert(whole.tests.end(), part.tests.begin(), part.tests.end());
  for (const auto& [name, reached] : part.bins) whole.bins[name] |= reached;
  for (const auto& [name, reached] : part.lines) whole.lines[name] |= reached;
}

}  // namespace

std::string report_text(const RegressionReport& report) {
  return nlohmann::json(report).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

RegressionReport merge_shards(const std::vector<std::string>& reports, std::size_t replayed) {
  RegressionReport whole;
  std::multimap<std::size_t, TestOutcome> by_turn;
  for (const std::string& text : reports) {
    const RegressionReport part = nlohmann::json::parse(text);
    const std::size_t first_random = &text == &reports.front() ? replayed : 0;
    for (std::size_t i = 0; i < part.tests.size(); ++i)
      by_turn.emplace(i < first_random ? 0 : i - first_random + 1, part.tests[i]);
    merge(whole, {{}, part.bins, part.lines});
  }
  for (const auto& [turn, test] : by_turn) whole.tests.push_back(test);
  return whole;
}

std::vector<std::string> saved_tests(const Machine& machine, const std::string& directory) {
  std::error_code error;
  if (!fs::exists(directory, error)) return {};
  std::vector<std::string> paths;
  for (const fs::path& path : fs::directory_iterator(directory, error)) {
    if (path.extension() == ".s" && path.filename().string().starts_with(file_prefix(machine))) {
      paths.push_back(path);
    }
  }
  if (error) throw InputError(fmt::format("cannot read {}: {}", directory, error.message()));
  std::ranges::sort(paths);
  return paths;
}

RegressionReport run_regression(const Machine& machine, const SimulationOptions& simulation,
                                const RegressionOptions& options,
                                const std::function<void(std::size_t, std::size_t)>& progress) {
  if (options.count > 0) require_room_for_plans(machine);
  std::vector<SavedTest> saved;
  saved.reserve(options.files.size());
  for (const std::string& path : options.files) saved.emplace_back(Source::read(path), machine);

  SimulationOptions counting = simulation;
  counting.rtl.coverage = true;
  // Built here, the library is ready for every worker, and fails but once.
  const RtlLibrary ready(machine, {counting.rtl.directory, counting.trace.wants_waveform(), true});

  const Shard& shard = options.shard;
  const std::size_t total =
      saved.size() + (options.count + shard.count - shard.index) / shard.count;
  Tester tester(machine, counting, options);
  RegressionReport whole;
  run_tasks(
      total, simulation.trace.files.empty() ? options.jobs : 1,
      [&](std::size_t task) {
        return report_text(
            task < saved.size()
                ? tester.replay(saved[task])
                : tester.try_random((task - saved.size()) * shard.count + shard.index - 1));
      },
      [&](std::size_t task, const std::string& answer) {
        merge(whole, nlohmann::json::parse(answer));
        progress(task + 1, total);
      });
  tester.close_traces();
  return whole;
}

}  // namespace isovp
