#include "platform/debug/line_stops.hpp"

#include <algorithm>
#include <map>

#include "models/isa/opcodes.hpp"

namespace isovp {
namespace {

/// Where the content of a RAM word comes from, as one line sees it.
struct Provenance {
  RomAddress written_at = 0;
  bool is_own = false;  ///< The line has computed it.
  /// It is the line's result or follows from it, so a later copy reads it.
  bool is_result = false;
};

/// The word after the last write, in the block from `first`, that the line's first copy reads.
RomAddress inputs_written(SourceLine line, RomAddress first, const Machine& machine,
                          const Image& image, const LineTable& lines) {
  std::map<RamAddress, Provenance> ram;
  std::map<std::pair<RomAddress, unsigned>, std::vector<Provenance>> operands;
  RomAddress ready = first;
  for (RomAddress pc = first;
       pc < image.words.size() && lines.block_of(pc) == lines.block_of(first); ++pc) {
    const Word& word = image.words[pc];
    const auto read = [&] {
      for (unsigned lane = 0; lane < max_lanes; ++lane) {
        for (const RamAddress address : {word.lanes[lane].read_a, word.lanes[lane].read_b}) {
          if (ram.contains(address)) operands[{pc, lane}].push_back(ram[address]);
        }
      }
    };
    if (!machine.design.bypass) read();
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      if (!word.lanes[lane].writes()) continue;
      const WriteNote& note = image.notes[pc].writes[lane];
      const std::vector<Provenance>& sources =
          operands[{note.intended_issue, machine.results[word.lanes[lane].result].read_lane}];
      const bool is_own = note.origin == line;
      const bool follows = std::ranges::any_of(sources, [&](const Provenance& source) {
        return source.is_result || (source.is_own && !is_own);
      });
      for (const Provenance& source : sources) {
        if (is_own && !follows && !source.is_own) ready = std::max(ready, source.written_at + 1);
      }
      ram[word.lanes[lane].write] = {pc, is_own, follows || (is_own && !note.variable.empty())};
    }
    if (machine.design.bypass) read();
  }
  return ready;
}

}  // namespace

LineStop find_line_stop(RomAddress begin, const Machine& machine, const Image& image,
                        const LineTable& lines) {
  LineStop stop{.pc = begin, .line = lines.line_of(begin)};
  // In assembly each word is a line, and reads what has been written.
  if (image.source_routines.empty()) return stop;
  RomAddress first = begin;
  while (first > 0 && lines.block_of(first - 1) == lines.block_of(begin)) --first;
  stop.pc = std::max(begin, inputs_written(stop.line, first, machine, image, lines));
  for (RomAddress pc = first; pc < stop.pc; ++pc) {
    stop.since_block += duration(image.words[pc]);
    if (pc >= begin) stop.since_line += duration(image.words[pc]);
  }
  return stop;
}

Moment LineStop::before_line(Moment now, const Image& image) const {
  const SourceRoutine* routine = image.source_routine_at(line);
  if (routine == nullptr) return now;
  for (std::size_t id = 0; id < now.named.size(); ++id) {
    const NamedValue& value = now.named[id];
    if (value.cycle < now.cycle() - since_block || value.number) continue;
    const SourceLine at = image.notes[value.site.pc].writes[value.site.lane].origin;
    if (at.file == line.file && at.line >= line.line && at.line <= routine->last_line)
      now.named[id] = now.named_earlier[id];
  }
  return now;
}

}  // namespace isovp
