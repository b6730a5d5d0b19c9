#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "models/execution/call_stack.hpp"
#include "models/isa/opcodes.hpp"
#include "models/support/json.hpp"
#include "traces/run_trace.hpp"

namespace isovp {
namespace {

enum Track : unsigned { routine_track = 1, byte_track, first_unit_track };

/// The format counts in microseconds. One stands for a cycle, so that slices meet exactly.
class Timeline final : public RunTrace {
 public:
  Timeline(const std::string& path, TraceWindow window, const Machine& machine, const Image& image)
      : RunTrace(path, window, machine, image) {
    std::string head = "{\"traceEvents\":[\n";
    head += fmt::format(R"({{"ph":"M","pid":1,"name":"process_name","args":{{"name":{}}}}})",
                        json_text(fmt::format("{} with {}; 1 us is 1 cycle", machine.design.name,
                                              machine.prime.name)));
    head += track_name(routine_track, "routines") + track_name(byte_track, "bytes and hashing");
    for (unsigned unit = 0; unit < machine.units.size(); ++unit)
      head += track_name(first_unit_track + unit, machine.units[unit].name);
    if (machine.design.branches) head += track_name(branch_track(), "branches");
    set_frame(head, "\n]}\n");
  }

  [[nodiscard]] bool has_tracks() const override { return true; }

  void mark(HostTrack which, std::string_view name, Cycle first, Cycle cycles) override {
    const auto index = static_cast<unsigned>(which);
    const auto track = static_cast<unsigned>(first_unit_track + machine().units.size() + index);
    open();
    if (!std::exchange(has_host_track_[index], true))
      write(track_name(track, which == HostTrack::core ? "host" : "host's requests"));
    slice_at(track, first, cycles, [&] { return "\"name\":" + json_text(std::string(name)); });
  }

 private:
  static std::string track_name(unsigned track, const std::string& name) {
    return ",\n" +
           fmt::format(R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":{}}}}})",
                       track, json_text(name));
  }

  /// The last track, after the units' and the host's.
  [[nodiscard]] unsigned branch_track() const {
    return static_cast<unsigned>(first_unit_track + machine().units.size() +
                                 has_host_track_.size());
  }

  void begin_run(RomAddress entry) override {
    stack_.start(entry);
    labels_.clear();
  }

  void trace(const Step& step) override {
    const Word& word = step.word;
    if (const auto ended = stack_.follow(step.cycle, step.pc, word)) routine(*ended, step.cycle);
    if (step.pc >= image().words.size()) return;
    if (is_sequencer(word.opcode) && word.opcode != Opcode::call && word.opcode != Opcode::wait) {
      slice(is_branch_word(word.opcode) ? branch_track() : byte_track, step.cycle, duration(word),
            [&] { return label(step, 0) + run_time_members(step) + "}"; });
    }
    // Only the write-back tells what an issue was for. The slice lasts until the unit is free.
    for (const RetiredOperation& operation : step.retired) {
      if (operation.issued == 0 || operation.result->part != 0) continue;
      const unsigned unit = operation.result->unit;
      slice(first_unit_track + unit, operation.issued, machine().units[unit].interval,
            [&] { return label(step, operation.lane) + run_time_members(step, operation) + "}"; });
    }
  }

  void end_run(Cycle cycles, Fault /*fault*/) override {
    for (const CallStack::Frame& frame : stack_.frames()) routine(frame, cycles);
  }

  void routine(const CallStack::Frame& frame, Cycle last) {
    slice(routine_track, frame.began, last + 1 - frame.began,
          [&] { return "\"name\":" + json_text(name_at(frame.routine)); });
  }

  void slice(unsigned track, Cycle first, Cycle cycles, const auto& members) {
    slice_at(track, elapsed(first), cycles, members);
  }

  /// Writes the part that lies within the window, and counts `first` as that does.
  void slice_at(unsigned track, Cycle first, Cycle cycles, const auto& members) {
    const Cycle from = std::max(first, window().from);
    const Cycle to = std::min(first + cycles - 1, window().to);
    if (from > to) return;
    write(",\n");
    write(fmt::format(R"({{"ph":"X","pid":1,"tid":{},"ts":{},"dur":{},{}}})", track, from,
                      to + 1 - from, members()));
  }

  /// What a sequencer word did, where the ROM alone does not tell.
  [[nodiscard]] std::string run_time_members(const Step& step) const {
    const Word& word = step.word;
    if (word.is_jump())
      return fmt::format(R"(,"target":{},"taken":{})", word.operand, word.jumps(step.flag));
    if (word.opcode == Opcode::call_times) return fmt::format(R"(,"runs":{})", word.count);
    const bool is_offset = step.pc > 0 && image().words[step.pc - 1].opcode == Opcode::offset;
    return is_offset ? fmt::format(R"(,"address":{})", word.operand) : "";
  }

  /// The RAM words of an operation, since a `read_at` or `write_at` may have chosen them.
  [[nodiscard]] std::string run_time_members(const Step& step,
                                             const RetiredOperation& operation) const {
    if (!machine().design.branches) return "";
    std::string reads = fmt::format("r{}", operation.read_a);
    if (operation.read_b != idle_address) reads += fmt::format(", r{}", operation.read_b);
    return fmt::format(R"(,"reads":"{}","writes":"r{}")", reads,
                       step.word.lanes[operation.lane].write);
  }

  /// The members that are the same in each run of the word. It leaves "args" open.
  const std::string& label(const Step& step, unsigned lane) {
    std::string& text = labels_[step.pc][lane];
    if (!text.empty()) return text;
    const WordNote& note = image().notes[step.pc];
    const bool writes = step.word.writes();
    const SourceLine origin = writes ? note.writes[lane].origin : note.origin;
    const std::string& variable = note.writes[lane].variable;
    const std::string_view name =
        writes ? name_of(machine().results[step.word.lanes[lane].result].kind)
               : info_of(step.word.opcode).mnemonic;
    text = fmt::format(R"("name":"{}","args":{{"rom":{})", name, step.pc);
    if (origin.line != 0) {
      const std::string file =
          std::filesystem::path(image().sources[origin.file].name()).filename();
      text += R"(,"line":)" + json_text(fmt::format("{}:{}", file, origin.line));
    }
    if (!variable.empty()) text += R"(,"value":)" + json_text(variable);
    return text;
  }

  CallStack stack_;
  /// Made at first use.
  std::unordered_map<RomAddress, std::array<std::string, max_lanes>> labels_;
  std::array<bool, 2> has_host_track_{};
};

}  // namespace

std::unique_ptr<RunTrace> make_timeline(const std::string& path, TraceWindow window,
                                        const Machine& machine, const Image& image) {
  return std::make_unique<Timeline>(path, window, machine, image);
}

}  // namespace isovp
