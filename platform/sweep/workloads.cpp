#include "platform/sweep/workloads.hpp"

#include "models/isa/files.hpp"
#include "models/isa/text.hpp"
#include "models/types/error.hpp"
#include "platform/simulation/loading.hpp"
#include "platform/simulation/random_inputs.hpp"
#include "platform/simulation/sike_primes.hpp"
#include "platform/simulation/workloads/cgl.hpp"
#include "platform/simulation/workloads/known_answers.hpp"
#include "platform/soc/port_text.hpp"

namespace isovp::sweep {
namespace {

class KemWorkload final : public Workload {
  [[nodiscard]] std::string name() const override { return "kem"; }
  [[nodiscard]] bool uses_firmware() const override { return true; }
  void describe(Fingerprint& fingerprint) const override { fingerprint.add(name()); }

  void prepare(const std::string& prime) override {
    try {
      expected(sike_parameters_for(prime));
    } catch (const InputError&) {
      return;  // Each point of this prime will say why SIKE cannot use it.
    }
  }

  Measurement measure(const Point& point, const SimulationOptions& options) override {
    const std::unique_ptr<KemEngine> engine =
        make_kem_engine(point.choice, point.firmware, options);
    const Exchange exchange = engine->exchange(seed_);
    engine->finish();
    require_as_reference(expected(engine->parameters()), exchange);

    const KemStep total = exchange.total();
    Measurement result{.machine = engine->machine(),
                       .cycles = total.cycles,
                       .operations = total.operations,
                       .footprint = engine->footprint(),
                       .host = total.host};
    result.firmware = point.firmware.empty() ? result.machine.design.firmware : point.firmware;
    for (const char* name : {"keygen", "encaps", "decaps"})
      result.steps.emplace_back(name, exchange.steps.at(name).cycles);
    for (const char* name : {"isogen2", "isogen3", "isoex2", "isoex3"}) {
      if (total.routine_cycles.contains(name))
        result.rounds.emplace_back(name, total.routine_cycles.at(name));
    }
    return result;
  }

  const Exchange& expected(const SikeParameters& parameters) {
    const auto [place, is_new] = expected_.try_emplace(parameters.name);
    if (is_new) place->second = reference_exchange(parameters, seed_);
    return place->second;
  }

  Seed seed_ = known_answer_seeds(1).front();
  std::map<std::string, Exchange> expected_;
};

Measurement measurement_of(const Simulation& simulation, const RunResult& run) {
  simulation.require_injection_done();
  return {.machine = simulation.machine(),
          .cycles = run.cycles,
          .operations = run.operations,
          .footprint = footprint_of(simulation.image())};
}

class CglWorkload final : public Workload {
 public:
  explicit CglWorkload(Bytes message) : message_(std::move(message)) {}

 private:
  [[nodiscard]] std::string name() const override { return "cgl"; }

  void describe(Fingerprint& fingerprint) const override {
    fingerprint.add(name()).add(hex_text(message_));
  }

  Measurement measure(const Point& point, const SimulationOptions& options) override {
    CglHasher hasher(point.choice, options, message_.size());
    const CglResult hashed = hasher.hash(message_);
    Measurement result = measurement_of(hasher.simulation(), hashed.run);
    result.steps = {{"step", hashed.step_cycles}};
    return result;
  }

  Bytes message_;
};

class ProgramWorkload final : public Workload {
 public:
  explicit ProgramWorkload(ProgramChoice choice) : choice_(std::move(choice)) {
    read_file(choice_.file);
  }

 private:
  [[nodiscard]] std::string name() const override { return choice_.file; }

  void describe(Fingerprint& fingerprint) const override {
    fingerprint.add_program(choice_.file).add(choice_.entry).add(choice_.inputs_text);
  }

  Measurement measure(const Point& point, const SimulationOptions& options) override {
    const auto [machine, image] = load_program(choice_.file, point.choice, {choice_.entry});
    const Representation& form = machine.representation;
    const Entry& entry = image.entry(choice_.entry);
    const PortData inputs = RandomInputs(form, 1).complete(entry, choice_.inputs(entry, form));
    Simulation simulation(machine, image, options);
    const RunResult run = simulation.run(entry, inputs);
    Measurement result = measurement_of(simulation, run);
    for (const Port& port : entry.outputs)
      result.outputs[port.name] = datum_text(port, run.outputs.at(port.name), form);
    return result;
  }

  ProgramChoice choice_;
};

}  // namespace

std::unique_ptr<Workload> kem_workload() { return std::make_unique<KemWorkload>(); }

std::unique_ptr<Workload> cgl_workload(Bytes message) {
  return std::make_unique<CglWorkload>(std::move(message));
}

std::unique_ptr<Workload> program_workload(ProgramChoice choice) {
  return std::make_unique<ProgramWorkload>(std::move(choice));
}

}  // namespace isovp::sweep
