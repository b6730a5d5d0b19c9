#include "models/isa/line_table.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "models/isa/opcodes.hpp"
#include "models/support/text.hpp"

namespace isovp {

LineTable::LineTable(const Image& image) : image_(image), begins_(image.words.size()) {
  for (const WordNote& note : image.notes) lines_.push_back(note.origin);
  // Assembly has no source routines, and each of its words is a line of its own.
  if (!image.source_routines.empty()) {
    for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
      for (unsigned lane = max_lanes; lane-- > 0;) {
        const WriteNote& note = image.notes[pc].writes[lane];
        if (image.words[pc].lanes[lane].writes() && note.intended_issue < lines_.size())
          lines_[note.intended_issue] = note.origin;
      }
    }
  }
  find_blocks();
  find_beginnings();
}

void LineTable::find_blocks() {
  const std::set<RomAddress> targets = image_.jump_targets();
  unsigned block = 0;
  for (RomAddress pc = 0; pc < image_.words.size(); ++pc) {
    const Word& word = image_.words[pc];
    if (image_.routine_from(pc) != nullptr || targets.contains(pc)) ++block;
    blocks_.push_back(block);
    const bool may_call = is_call(word.opcode);
    if (may_call || word.is_jump() || word.returns) ++block;
  }
}

void LineTable::find_beginnings() {
  std::set<std::pair<unsigned, SourceLine>> begun;
  // A line does not begin where it waits for its operands, unless waiting is all that it does.
  for (const bool must_work : {true, false}) {
    for (RomAddress pc = 0; pc < image_.words.size(); ++pc) {
      const Word& word = image_.words[pc];
      const bool works =
          word.issues() || (word.opcode != Opcode::datapath && word.opcode != Opcode::wait);
      if ((works || !must_work) && begun.emplace(blocks_[pc], lines_[pc]).second)
        begins_[pc] = true;
    }
  }
}

std::string LineTable::rom_routine(RomAddress pc) const {
  const Routine* routine = image_.routine_at(pc);
  if (routine == nullptr) return "main";
  const std::string& name = routine->name;
  const std::size_t dot = name.find_last_not_of("0123456789");
  const bool is_numbered = dot != std::string::npos && name[dot] == '.';
  return is_numbered ? name.substr(0, dot) : name;
}

std::string LineTable::source_routine(RomAddress pc) const {
  const SourceRoutine* routine = image_.source_routine_at(line_of(pc));
  return routine != nullptr ? routine->name : rom_routine(pc);
}

std::string LineTable::place(SourceLine line) const {
  if (line.line == 0) return "(no line)";
  return fmt::format("{}:{}", image_.sources[line.file].name(), line.line);
}

std::string_view LineTable::text(SourceLine line) const {
  return line.line == 0 ? "" : trim(image_.sources[line.file].line(line.line));
}

}  // namespace isovp
