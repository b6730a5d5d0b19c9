#include "platform/analysis/profiler.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "models/isa/opcodes.hpp"

namespace isovp {
namespace {

/// The costliest come first, and equals keep their order.
template <typename Row>
void rank(std::vector<Row>& rows) {
  std::erase_if(rows, [](const Row& row) { return row.own.cycles == 0; });
  std::ranges::stable_sort(rows, std::greater{}, [](const Row& row) { return row.own.cycles; });
}

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  cycles += other.cycles;
  idle += other.idle;
  products += other.products;
  sums += other.sums;
  return *this;
}

Profiler::Profiler(const Machine& machine, const Image& image)
    : machine_(machine),
      image_(image),
      lines_(image),
      idle_(machine),
      executions_(image.words.size()),
      jumps_taken_(image.words.size()) {
  std::map<std::string, std::size_t> indices;
  for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
    const auto [found, is_new] = indices.emplace(lines_.rom_routine(pc), indices.size());
    if (is_new) rom_routines_.push_back({found->first, {}});
    rom_routine_of_.push_back(found->second);
  }
}

void Profiler::on_start(RomAddress entry) {
  stack_.start(entry);
  idle_.start();
}

Verdict Profiler::on_step(const Step& step) {
  ++executions_.at(step.pc);
  if (step.word.jumps(step.flag)) ++jumps_taken_[step.pc];
  idle_.follow(step);
  if (const auto ended = stack_.follow(step.cycle, step.pc, step.word)) end_run(*ended, step.cycle);
  return Verdict::go_on;
}

void Profiler::on_finish(Cycle /*cycles*/, Fault /*fault*/) { idle_.finish(); }

void Profiler::end_run(const CallStack::Frame& frame, Cycle cycle) {
  const std::size_t index = rom_routine_of_[frame.routine];
  ++rom_routines_[index].runs;
  // A loop within a loop of the same name is already in the outer one's time.
  const bool is_nested = std::ranges::any_of(stack_.frames(), [&](const CallStack::Frame& outer) {
    return outer.began < frame.began && rom_routine_of_[outer.routine] == index;
  });
  if (!is_nested) rom_routines_[index].with_callees += cycle + 1 - frame.began;
}

std::vector<Cost> Profiler::word_costs() const {
  std::vector<Cost> costs(image_.words.size());
  for (RomAddress pc = 0; pc < costs.size(); ++pc) {
    const Word& word = image_.words[pc];
    const std::uint64_t times = executions_[pc];
    costs[pc].cycles = times * duration(word);
    costs[pc].idle = word.issues() ? 0 : costs[pc].cycles;
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      const Result& result = machine_.results[word.lanes[lane].result];
      if (times == 0 || !word.lanes[lane].writes() || result.part != 0) continue;
      // Only the write-back tells what an issue was for.
      Cost& issue = costs[image_.notes[pc].writes[lane].intended_issue];
      if (result.kind == OpKind::mul) issue.products += times;
      if (result.kind == OpKind::add || result.kind == OpKind::sub) issue.sums += times;
    }
  }
  return costs;
}

void Profiler::add_uses(Profile& profile) const {
  for (const Unit& unit : machine_.units) profile.units.push_back({unit.name});
  for (unsigned lane = 0; lane < machine_.read_lanes(); ++lane)
    profile.ports.insert(profile.ports.end(),
                         {{"read" + lane_suffix(lane)}, {"write" + lane_suffix(lane)}});
  for (RomAddress pc = 0; pc < image_.words.size(); ++pc) {
    const Word& word = image_.words[pc];
    for (unsigned index = 0; index < machine_.read_lanes(); ++index) {
      const Lane& lane = word.lanes[index];
      if (word.issues() && lane.reads()) profile.ports[2 * index].operations += executions_[pc];
      if (!lane.writes()) continue;
      profile.ports[2 * index + 1].operations += executions_[pc];
      const Result& result = machine_.results[lane.result];
      if (result.part != 0) continue;
      profile.units[result.unit].operations += executions_[pc];
      profile.units[result.unit].busy += executions_[pc] * machine_.units[result.unit].interval;
    }
  }
  std::ranges::sort(profile.units, {}, &Use::name);
  for (Use& port : profile.ports) port.busy = port.operations * machine_.transfer_cycles();
}

std::string Profiler::file_of(SourceLine line) const {
  return line.line == 0 ? "" : image_.sources[line.file].name();
}

std::vector<JumpCount> Profiler::jump_counts() const {
  std::vector<JumpCount> jumps;
  for (RomAddress pc = 0; pc < image_.words.size(); ++pc) {
    if (executions_[pc] == 0 || !is_conditional_jump(image_.words[pc].opcode)) continue;
    const SourceLine at = lines_.line_of(pc);
    jumps.push_back({pc, file_of(at), at.line, std::string(lines_.text(at)), executions_[pc],
                     jumps_taken_[pc]});
  }
  std::ranges::stable_sort(jumps, std::greater{}, &JumpCount::runs);
  return jumps;
}

Profile Profiler::profile() const {
  Profile profile;
  profile.rom_routines = rom_routines_;
  profile.idle = idle_.cycles();
  profile.jumps = jump_counts();
  std::map<std::string, Cost> routines;
  std::map<SourceLine, LineCost> lines;
  const std::vector<Cost> costs = word_costs();
  for (RomAddress pc = 0; pc < costs.size(); ++pc) {
    if (costs[pc].cycles == 0) continue;
    const SourceLine at = lines_.line_of(pc);
    const std::string routine = lines_.source_routine(pc);
    LineCost& line = lines[at];
    if (line.own.cycles == 0)
      line = {file_of(at), at.line, std::string(lines_.text(at)), routine, {}};
    line.own += costs[pc];
    routines[routine] += costs[pc];
    profile.rom_routines[rom_routine_of_[pc]].own += costs[pc];
    profile.total += costs[pc];
  }
  for (const auto& [name, cost] : routines) profile.routines.push_back({name, cost});
  for (const auto& [at, line] : lines) profile.lines.push_back(line);
  rank(profile.routines);
  rank(profile.rom_routines);
  rank(profile.lines);
  add_uses(profile);
  return profile;
}

}  // namespace isovp
