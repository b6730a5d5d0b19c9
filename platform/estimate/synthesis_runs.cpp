#include "platform/estimate/synthesis_runs.hpp"

#include <cmath>

#include "embedded/synthesis_record.hpp"
#include "models/design/multipliers.hpp"
#include "models/isa/elaborate.hpp"
#include "models/rtl/parameters.hpp"
#include "models/rtl/support.hpp"

namespace isovp {
namespace {

SynthesisRun parse_run(const Json& json) {
  const MachineChoice choice{json["design"], json["prime"].get<std::string>(), json["set"]};
  SynthesisRun run{choice, load_hardware(choice), {}, json["path_ns"], json["slowest"]};
  for (const auto& [part, amounts] : json["parts"].items())
    run.parts[part] = with_sec({amounts[0], amounts[1], amounts[2], amounts[3]});
  return run;
}

std::string slowest_unit(const std::vector<PathLeg>& path) {
  const auto passes = [&](std::string_view instance) {
    return std::ranges::any_of(
        path, [&](const PathLeg& leg) { return leg.instance.find(instance) != std::string::npos; });
  };
  if (passes("u_mul") || passes("u_mont_mul") || passes("u_ffm_mul") || passes("u_qmm"))
    return "mul";
  const std::array adders = {"u_add",     "u_sub",     "u_mont_add",   "u_mont_sub",
                             "u_ffm_add", "u_ffm_sub", "u_correction", "u_qma"};
  return std::ranges::any_of(adders, passes) ? "add" : "control";
}

}  // namespace

const std::vector<SynthesisRun>& recorded_runs() {
  static const std::vector<SynthesisRun> runs = [] {
    const Json file = Json::parse(synthesis_record().front().text);
    std::vector<SynthesisRun> parsed;
    for (const Json& run : file["runs"]) parsed.push_back(parse_run(run));
    return parsed;
  }();
  return runs;
}

std::vector<SynthesisRun> runs_like(const Design& design, std::vector<SynthesisRun> runs) {
  std::erase_if(runs, [&](const SynthesisRun& run) {
    return family_of(run.machine.design) != family_of(design);
  });
  return runs;
}

const SynthesisRun* recorded_run(const Machine& machine) {
  const Design& design = machine.design;
  const bool is_reconfigurable = family_of(design) == UnitFamily::reconfigurable;
  for (const SynthesisRun& run : recorded_runs()) {
    // The reconfigurable units are the same whichever prime a reset chooses.
    if (family_of(run.machine.design) != family_of(design) ||
        run.machine.design.system().runs_microcode != design.system().runs_microcode ||
        (is_reconfigurable ? run.machine.design.digits != design.digits
                           : run.machine.prime.value != machine.prime.value))
      continue;
    const Machine built =
        elaborate_hardware(design, is_reconfigurable ? run.machine.prime : machine.prime);
    if (has_rtl(built) && rtl_package_text(built) == rtl_package_text(run.machine)) return &run;
  }
  return nullptr;
}

SynthesisRun summarize(const MachineChoice& choice, const Synthesis& synthesis) {
  SynthesisRun run{
      choice, load_hardware(choice), {}, synthesis.path_ns(), slowest_unit(synthesis.longest_path)};
  for (const auto& [name, title, used] : synthesis.components()) {
    if (name == "falu" || name == "other") continue;
    const Area area = with_sec({1.0 * used.lut, 1.0 * used.ff, 1.0 * used.dsp, used.bram});
    const bool is_adder = name == "sub" || name == "second_lane";
    for (const auto& [resource, figure] : area_figures) {
      if (name != "total") run.parts[is_adder ? "add" : name].*figure += area.*figure;
      run.parts["rest"].*figure += name == "total" ? area.*figure : -(area.*figure);
    }
  }
  return run;
}

Json run_json(const SynthesisRun& run) {
  Json parts;
  for (const auto& [part, area] : run.parts) {
    parts[part] = {std::lround(area.lut), std::lround(area.ff), std::lround(area.dsp), area.bram};
  }
  return {{"design", run.choice.design.empty() ? run.machine.design.name : run.choice.design},
          {"prime", run.machine.prime.name},
          {"set", run.choice.overrides},
          {"path_ns", run.path_ns},
          {"slowest", run.slowest},
          {"parts", parts}};
}

}  // namespace isovp
