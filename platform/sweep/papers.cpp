#include "platform/sweep/papers.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "embedded/sweep_files.hpp"
#include "firmware/toolchain/compiler.hpp"
#include "models/design/figures.hpp"
#include "models/design/prime.hpp"
#include "models/support/text.hpp"
#include "models/support/workers.hpp"
#include "platform/estimate/synthesis_runs.hpp"
#include "platform/simulation/random_inputs.hpp"
#include "platform/workloads/cgl/cgl.hpp"
#include "platform/workloads/loading.hpp"
#include "platform/workloads/sike/kem_engine.hpp"

namespace isovp::sweep {
namespace {

using Method = Figure::Method;

/// Figures that come from the same run.
struct Experiment {
  using Procedure = Json (*)(const Experiment&, const PapersRequest&);

  MachineChoice choice;
  Procedure procedure = nullptr;
  std::vector<const Figure*> figures{};
  std::vector<std::size_t> rows{};
};

/// An elaborated design has numbers where its file says "auto".
unsigned unit_figure(const Machine& machine, const Figure& figure) {
  if (figure.subject == name_of(OpKind::convert))
    return machine.conversion_delay() - machine.transfer_cycles();
  const UnitDesign& unit =
      figure.subject == name_of(OpKind::mul) ? machine.design.mul : machine.design.add;
  return figure.method == Method::interval ? unit.interval : unit.latency;
}

Json read_units(const Experiment& experiment, const PapersRequest& /*request*/) {
  const Machine machine = load_machine(experiment.choice);
  Json values = Json::array();
  for (const Figure* figure : experiment.figures) values.push_back(unit_figure(machine, *figure));
  return values;
}

Cycle cycles_of_call(const Exchange& exchange, const std::string& routine) {
  for (const auto& [name, step] : exchange.steps) {
    if (step.routine_cycles.contains(routine)) return step.routine_cycles.at(routine);
  }
  throw InputError("the firmware calls no routine " + routine);
}

std::uint64_t peak_of(const Exchange& exchange, const std::string& name) {
  const std::uint64_t most = exchange.total().peaks[name];
  if (most == 0) throw InputError("the design does not measure " + name);
  return most;
}

std::uint64_t figure_in(const Exchange& exchange, const Figure& figure) {
  const std::string subject(figure.subject);
  if (figure.method == Method::peak) return peak_of(exchange, subject);
  if (figure.method == Method::rounds) {
    Cycle cycles = 0;
    for (const std::string_view routine : split(subject, '+'))
      cycles += cycles_of_call(exchange, std::string(routine));
    return cycles;
  }
  const RunResult& step = exchange.steps.at(subject);
  return step.cycles - (figure.method == Method::step_alone && step.host ? step.host->cycles : 0);
}

Json exchange_keys(const Experiment& experiment, const PapersRequest& request) {
  const Exchange exchange = make_kem_engine(experiment.choice, request.firmware, request.simulation)
                                ->exchange(known_answer_seeds(1).front());
  Json values = Json::array();
  for (const Figure* figure : experiment.figures) values.push_back(figure_in(exchange, *figure));
  return values;
}

Json cycles_of_entries(const Machine& machine, const Image& image,
                       const std::vector<Entry>& entries, const PapersRequest& request) {
  Simulation simulation(machine, image, request.simulation);
  RandomInputs random(machine.representation, 1);
  Json values = Json::array();
  for (const Entry& entry : entries)
    values.push_back(simulation.run(entry, random.complete(entry, {})).cycles);
  return values;
}

/// A coprocessor's figures are those of the routines that its host calls. They work on `ram`
/// variables, which here are inputs.
std::optional<Json> run_rom_routines(const Experiment& experiment, const PapersRequest& request) {
  const Design design = load_design(experiment.choice);
  if (!design.system().host_calls_routines) return std::nullopt;
  const auto [machine, image] = load_firmware(
      request.firmware.empty() ? design.firmware : request.firmware, experiment.choice);
  std::vector<Entry> entries;
  for (const Figure* figure : experiment.figures) {
    const auto found = std::ranges::find_if(image.entries, [&](const Entry& entry) {
      return entry.name == figure->subject || entry.name == std::string(figure->subject) + "_0";
    });
    if (found == image.entries.end()) return std::nullopt;
    entries.push_back(*found);
    for (const Variable& variable : image.variables)
      entries.back().inputs.push_back({variable.name, {variable.word}, {}});
  }
  return cycles_of_entries(machine, image, entries, request);
}

Json run_routines(const Experiment& experiment, const PapersRequest& request) {
  if (std::optional<Json> values = run_rom_routines(experiment, request)) return *values;
  const Machine machine = load_machine(experiment.choice);
  CompileOptions options;
  for (const Figure* figure : experiment.figures) options.entries.emplace_back(figure->subject);
  const Image image =
      compile({"figures.uc", embedded_text(sweep_files(), "figures.uc")}, machine, options);
  std::vector<Entry> entries;
  entries.reserve(options.entries.size());
  for (const std::string& name : options.entries) entries.push_back(image.entry(name));
  return cycles_of_entries(machine, image, entries, request);
}

Json hash_a_byte(const Experiment& experiment, const PapersRequest& request) {
  return Json::array(
      {CglHasher(experiment.choice, request.simulation, 1).hash({0xa5}).step_cycles});
}

Experiment::Procedure procedure_for(Method method) {
  switch (method) {
    case Method::latency:
    case Method::interval: return read_units;
    case Method::routine: return run_routines;
    case Method::cgl_step: return hash_a_byte;
    default: return exchange_keys;
  }
}

/// As in Su and Bai's Table 7, where 118,036 slice equivalents are 2,266,000 gates.
constexpr double gates_per_slice = 19.2;

std::string_view kind_of(const Figure& figure, const Design& design) {
  if (figure.is_input()) return "input";
  return figure.method == Method::routine && design.calibrated_routines ? "calibrated"
                                                                        : "prediction";
}

class Comparison {
 public:
  void add_cycles(const MachineChoice& choice, const Design& design) {
    const PublishedFigures& published = design.published.at(choice.prime->name);
    std::map<Experiment::Procedure, std::size_t> begun;
    for (const Figure& figure : known_figures) {
      const auto found = published.find(std::string(figure.name));
      if (found == published.end()) continue;
      const Experiment::Procedure procedure = procedure_for(figure.method);
      if (begun.try_emplace(procedure, experiments_.size()).second)
        experiments_.push_back({choice, procedure});
      Experiment& experiment = experiments_[begun[procedure]];
      experiment.figures.push_back(&figure);
      experiment.rows.push_back(rows_.size());
      add_row(design, choice.prime->name, figure.name, found->second, nullptr,
              kind_of(figure, design));
    }
  }

  /// Yosys takes minutes, so its figures are those of a recorded run, if there is one.
  void add_resources(const MachineChoice& choice, const Design& design) {
    const SynthesisRun* run = recorded_run(load_system(choice));
    if (run == nullptr) return;
    for (const auto& [component, published] : design.resources.at(choice.prime->name)) {
      if (component != "total" && component != "mul") continue;
      const bool is_total = component == "total";
      const Area area = is_total ? sum_of(run->parts) : run->parts.at("mul");
      const double copies = is_total ? 1 : design.mul.count;
      const auto add = [&](const std::string& name, double amount) {
        if (!published.contains(name)) return;
        add_row(design, choice.prime->name, is_total ? name : "mul_" + name, published.at(name),
                amount, "prediction");
      };
      for (const auto& [name, amount] : area_resources) add(name, area.*amount / copies);
      add("gates", std::round(gates_per_slice * area.sec / copies / 1000) * 1000);
    }
  }

  Json measure(const PapersRequest& request,
               const std::function<void(std::size_t, std::size_t)>& progress) {
    // The last designs and primes are the slowest, and should not be left to run alone.
    std::ranges::reverse(experiments_);
    std::size_t done = 0;
    progress(done, experiments_.size());
    run_apart(
        experiments_.size(), request.jobs,
        [&](std::size_t task) {
          return json_text(experiments_[task].procedure(experiments_[task], request));
        },
        [&](std::size_t task, const std::function<std::string()>& answer) {
          const std::vector<std::size_t>& rows = experiments_[task].rows;
          try {
            const Json values = Json::parse(answer());
            for (std::size_t i = 0; i < rows.size(); ++i) rows_[rows[i]]["model"] = values[i];
          } catch (const std::exception& error) {
            for (const std::size_t row : rows) rows_[row].update(failure_json(error));
          }
          progress(++done, experiments_.size());
        });
    return rows_;
  }

 private:
  void add_row(const Design& design, const std::string& prime, std::string_view figure,
               const Json& published, const Json& model, std::string_view kind) {
    rows_.push_back({{"design", design.name},
                     {"prime", prime},
                     {"figure", figure},
                     {"published", published},
                     {"model", model},
                     {"kind", kind}});
  }

  Json rows_ = Json::array();
  std::vector<Experiment> experiments_;
};

}  // namespace

Json compare_with_papers(const PapersRequest& request,
                         const std::function<void(std::size_t, std::size_t)>& progress) {
  const MachineChoice& wanted = request.choice;
  Comparison comparison;
  for (const std::string& name :
       wanted.design.empty() ? design_names() : std::vector{wanted.design}) {
    const Design design = load_design({name, "", wanted.overrides});
    std::set<std::string> primes;
    for (const auto& [prime, figures] : design.published) primes.insert(prime);
    for (const auto& [prime, components] : design.resources) primes.insert(prime);
    for (const std::string& prime : primes) {
      if (wanted.prime && parse_prime(prime).value != wanted.prime->value) continue;
      const MachineChoice choice{name, prime, wanted.overrides};
      if (design.published.contains(prime)) comparison.add_cycles(choice, design);
      if (design.resources.contains(prime)) comparison.add_resources(choice, design);
    }
  }
  return comparison.measure(request, progress);
}

}  // namespace isovp::sweep
