#include "platform/workloads/workload.hpp"

#include "models/support/error.hpp"

namespace isovp {

void Workload::report(const Entry& step, const RunResult& run, Measurement& row) const {
  row.steps.emplace_back(step.name, run.cycles);
}

Measurement Workload::measure(const Setup& setup, const SimulationOptions& options) {
  auto [machine, image] = load(setup);
  Simulation simulation(std::move(machine), std::move(image), adjusted(options));
  return run(simulation);
}

Measurement Workload::run(Simulation& simulation) {
  const Machine& machine = simulation.machine();
  Measurement result{machine, footprint_of(simulation.image())};
  for (const std::string& name : steps()) {
    const Entry& step = simulation.image().entry(name);
    const RunResult done = simulation.run(step, inputs(machine, step));
    verify(machine, step, done.outputs);
    result.total += done;
    report(step, done, result);
  }
  simulation.finish();
  return result;
}

MachineChoice with_defaults(MachineChoice choice, std::string_view design, std::string_view prime) {
  if (choice.design.empty()) choice.design = design;
  if (!choice.prime) choice.prime = parse_prime(prime);
  return choice;
}

const Bytes& output_bytes(const PortData& outputs, const std::string& name) {
  const auto found = outputs.find(name);
  if (found != outputs.end() && found->second.words.empty()) return found->second.bytes;
  throw InputError("the firmware must give '" + name + "' as bytes");
}

}  // namespace isovp
