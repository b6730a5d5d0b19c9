#include "platform/sweep/sweep.hpp"

#include <cmath>
#include <filesystem>
#include <limits>
#include <set>

#include "models/design/design_file.hpp"
#include "models/design/prime.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "models/support/workers.hpp"
#include "platform/estimate/area_model.hpp"
#include "platform/estimate/estimate.hpp"
#include "platform/sweep/findings.hpp"
#include "platform/sweep/fingerprint.hpp"
#include "platform/sweep/shards.hpp"
#include "platform/workloads/firmware_cache.hpp"

namespace isovp::sweep {
namespace {

/// The share of all cycles in which the units that do `kind` cannot take another operation.
double busy_share(const Measurement& run, OpKind kind, std::uint64_t operations) {
  std::set<unsigned> units;
  for (const Result& result : run.machine.results) {
    if (result.kind == kind && run.machine.units[result.unit].borrows == 0)
      units.insert(result.unit);
  }
  if (units.empty() || run.total.cycles == 0) return 0;
  return static_cast<double>(operations * run.machine.units[*units.begin()].interval) /
         static_cast<double>(units.size() * run.total.cycles);
}

Json use_json(const Measurement& run) {
  using enum OpKind;
  const Design& design = run.machine.design;
  const auto share = [](std::size_t used, unsigned words) {
    return static_cast<double>(used) / std::max(words, 1U);
  };
  return {{"mul", busy_share(run, mul, run.total.operations[mul])},
          {"add", busy_share(run, add, run.total.operations[add] + run.total.operations[sub])},
          {"ram", share(run.footprint.ram_words, design.ram_words)},
          {"rom", share(run.footprint.rom_words, design.rom_words)}};
}

Json measured_json(const Point& point, const Measurement& run, bool has_firmware) {
  const Design& design = run.machine.design;
  Json json = {{"design", design.name}, {"prime", run.machine.prime.name}};
  if (has_firmware) json["firmware"] = point.firmware_name();
  for (const auto& [name, cycles] : run.steps) json["cycles"][name] = cycles;
  json["cycles"]["total"] = run.total.cycles;
  for (const auto& [name, cycles] : run.rounds) json["rounds"][name] = cycles;
  for (const OpKind kind : {OpKind::mul, OpKind::add, OpKind::sub})
    json["ops"][std::string(name_of(kind))] = run.total.operations[kind];
  json["ops"]["checked"] = run.total.operations.checked;
  if (run.total.host)
    json["host"] = {{"instructions", run.total.host->instructions},
                    {"cycles", run.total.host->cycles}};
  json["rom_words"] = run.footprint.rom_words;
  json["ram_words"] = run.footprint.ram_words;
  if (!run.outputs.empty()) json["out"] = run.outputs;

  const Estimate estimate = estimate_hardware(point.choice, run.machine);
  json.update(estimate_json(estimate));
  // A host with a clock of its own does not slow down with the accelerator.
  const Cycle fixed = run.total.host && design.host_clock_mhz != 0 ? run.total.host->cycles : 0;
  json["time_ms"] = (static_cast<double>(run.total.cycles - fixed) / estimate.clock.mhz +
                     static_cast<double>(fixed) / design.clock_mhz) /
                    1000;
  if (run.machine.units.empty()) return json;
  json["use"] = use_json(run);
  json["idle"] = idle_json(idle_units(run.machine, run.footprint.results));
  if (!design.constants.empty()) json["const"] = design.constants;
  return json;
}

/// The report's script and spreadsheets read a number as a double, and would round such a one.
bool is_too_long_for_json(const std::string& value) {
  const std::optional<mpz_class> whole = parse_integer(value);
  return whole && bits_of(*whole) > std::numeric_limits<double>::digits;
}

/// A design that refuses the overrides stays as it is. Each of its points will give the reason.
Design design_as_far_as_set(const std::string& name,
                            const std::vector<std::string>& overrides) try {
  return load_design({name, "", overrides});
} catch (const InputError&) {
  return load_design({name, "", {}});
}

/// The machine that a program runs on must not change its outputs. Its constants may.
void require_same_outputs(Json& points) {
  std::map<std::string, std::size_t> first_of_program;
  for (std::size_t index = 0; index < points.size(); ++index) {
    Json& point = points[index];
    if (!point.contains("out")) continue;
    const std::string program = json_text({point["prime"], point.value("const", Json())});
    const std::size_t first = first_of_program.try_emplace(program, index).first->second;
    if (point["out"] == points[first]["out"]) continue;
    point = {{"set", point["set"]}, {"out", point["out"]}};
    point.update(failure_json(
        CheckError("its outputs differ from those at " + label_of(points[first]["set"]))));
  }
}

}  // namespace

Sweep::Sweep(const Point& start, std::vector<Axis> axes, ChosenWorkload workload,
             SimulationOptions options)
    : start_(start),
      axes_(std::move(axes)),
      points_(combine(start, axes_)),
      workload_(std::move(workload)),
      options_(std::move(options)) {
  if (!workload_.work->takes_firmware() && std::ranges::count(axes_, "firmware", &Axis::key) != 0)
    throw InputError("--vary firmware needs the workload kem");
  options_.printer = [](const std::string&) {};

  Fingerprint common(options_);
  common.add_program(workload_.name).add(workload_.settings);
  Fingerprint whole = common;
  std::map<std::pair<std::string, std::string>, std::pair<Fingerprint, Prime>> by_choice;
  for (const Point& point : points_) {
    const std::pair choice{point.choice.design, point.firmware};
    if (!by_choice.contains(choice)) {
      const Design design = design_as_far_as_set(choice.first, start.choice.overrides);
      Fingerprint print = common;
      print.add(choice.first).add(design_text(load_design({choice.first, "", {}})));
      print.add_program(choice.second.empty() ? design.firmware : choice.second);
      by_choice.emplace(choice, std::pair{print, parse_prime(design.prime)});
    }
    auto [print, usual_prime] = by_choice.at(choice);
    primes_.push_back(point.choice.prime.value_or(usual_prime));
    print.add(primes_.back().name);
    for (const std::string& assignment : point.choice.overrides) print.add(assignment);
    point_prints_.push_back(print.hex());
    whole.add(print.hex()).add(json_text(set_of(point)));
  }
  fingerprint_ = whole.hex();
}

Json Sweep::set_of(const Point& point) const {
  Json set = Json::object();
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const Json typed = Json::parse(point.values[i], nullptr, false);
    const bool is_typed = !axes_[i].is_choice() && (typed.is_number() || typed.is_boolean()) &&
                          !is_too_long_for_json(point.values[i]);
    set[axes_[i].key] = is_typed ? typed : Json(point.values[i]);
  }
  return set;
}

Sweep::Outcome Sweep::run(Shard shard, unsigned jobs, const std::string& directory,
                          const std::function<void(std::size_t, std::size_t)>& progress) {
  const auto folder = std::filesystem::path(directory) / "points";
  const auto file_of = [&](std::size_t index) { return folder / (point_prints_[index] + ".json"); };
  if (!directory.empty()) make_folder(folder);

  std::map<std::size_t, Json> results;
  std::vector<std::size_t> waiting;
  std::set<std::string> waiting_designs;
  for (std::size_t index = shard.index - 1; index < points_.size(); index += shard.count) {
    std::optional<Json> saved;
    if (!directory.empty()) saved = load_result(file_of(index), point_prints_[index]);
    if (saved) {
      results[index] = *saved;
    } else {
      waiting.push_back(index);
      waiting_designs.insert(points_[index].choice.design);
      workload_.work->prepare(primes_[index]);
    }
  }
  Outcome outcome{.resumed = results.size()};

  for (const std::string& name : waiting_designs)
    prepare_estimates(design_as_far_as_set(name, start_.choice.overrides));
  expect_images(waiting.size());
  progress(0, waiting.size());
  run_apart(
      waiting.size(), jobs,
      [&](std::size_t task) {
        const Point& point = points_[waiting[task]];
        Workload& work = *workload_.work;
        return json_text(
            measured_json(point, work.measure(point, options_), work.takes_firmware()));
      },
      [&](std::size_t task, const std::function<std::string()>& answer) {
        const std::size_t index = waiting[task];
        Json& result = results[index];
        try {
          result = Json::parse(answer());
        } catch (const std::exception& error) {
          result = failure_json(error);
        }
        // A failure is not saved: its cause, such as a missing tool, may be gone by the next run.
        if (!directory.empty() && !result.contains("error"))
          save_result(file_of(index), point_prints_[index], result);
        progress(results.size() - outcome.resumed, waiting.size());
      });

  for (const auto& [index, result] : results) {
    Json point = {{"set", set_of(points_[index])}};
    point.update(result);
    outcome.points.push_back(std::move(point));
  }
  return outcome;
}

Json Sweep::study(Json points) const {
  require_same_outputs(points);
  Json axes = Json::object();
  for (const Point& point : points_) {
    const Json set = set_of(point);
    for (const auto& [key, value] : set.items()) {
      Json& values = axes[key];
      if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
    }
  }
  Json study = {{"workload", workload_.name},
                {"level", name_of(options_.level)},
                {"checked", options_.check},
                {"fixed", start_.choice.overrides},
                {"area_error", std::abs(worst_of(left_out_errors()).area.sec)},
                {"axes", axes},
                {"points", std::move(points)}};
  add_findings(study);
  return study;
}

}  // namespace isovp::sweep
