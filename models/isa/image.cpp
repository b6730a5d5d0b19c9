#include "models/isa/image.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/isa/opcodes.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {

unsigned Port::byte_count() const {
  unsigned count = 0;
  for (const ByteRange& range : ranges) count += range.length;
  return count;
}

std::string Port::type_name() const {
  if (is_uint) return "uint";
  if (scalar_bits != 0) return fmt::format("scalar[{}]", scalar_bits);
  if (words.empty()) return fmt::format("bytes[{}]", byte_count());
  return words.size() == 1 ? "fp" : "fp2";
}

const Port* Entry::bytes_port(std::string_view port_name) const {
  for (const auto* ports : {&inputs, &outputs}) {
    const auto port = std::ranges::find(*ports, port_name, &Port::name);
    if (port != ports->end() && port->words.empty() && !port->is_uint) return &*port;
  }
  return nullptr;
}

std::string WordNote::variables() const {
  std::string text;
  for (const WriteNote& write : writes)
    text += (text.empty() || write.variable.empty() ? "" : "; ") + write.variable;
  return text;
}

const Entry& Image::entry(const std::string& name) const {
  if (name.empty() && !entries.empty()) return entries.back();
  std::vector<std::string> names;
  for (const Entry& candidate : entries) {
    if (candidate.name == name) return candidate;
    names.push_back(candidate.name);
  }
  throw InputError(fmt::format("the program has no entry '{}'{}", name, suggestion(name, names)));
}

unsigned Image::ram_words() const {
  RamAddress highest = 0;
  for (const Word& word : words) {
    for (const Lane& lane : word.lanes)
      highest = std::max({highest, lane.read_a, lane.read_b, lane.write});
  }
  for (const Constant& constant : constants) highest = std::max(highest, constant.word);
  for (const RamAddress word : public_memory.words) highest = std::max(highest, word);
  for (const Entry& each : entries) {
    for (const auto* ports : {&each.inputs, &each.outputs}) {
      for (const Port& port : *ports) {
        for (const RamAddress word : port.words) highest = std::max(highest, word);
      }
    }
    for (const DecodedInput& input : each.decoded) highest = std::max(highest, input.word);
  }
  return highest + 1U;
}

std::set<unsigned> Image::results() const {
  std::set<unsigned> written;
  for (const Word& word : words) {
    for (const Lane& lane : word.lanes) {
      if (lane.writes()) written.insert(lane.result);
    }
  }
  return written;
}

bool Image::uses_branches() const {
  return std::ranges::any_of(words, needs_branches, &Word::opcode);
}

std::set<RomAddress> Image::jump_targets() const {
  std::set<RomAddress> targets;
  for (const Word& word : words) {
    if (word.is_jump()) targets.insert(word.operand);
  }
  return targets;
}

const Routine* Image::routine_at(RomAddress pc) const {
  const auto next = std::ranges::upper_bound(routines, pc, {}, &Routine::address);
  return next == routines.begin() || pc >= words.size() ? nullptr : &*std::prev(next);
}

const Routine* Image::routine_from(RomAddress pc) const {
  const Routine* routine = routine_at(pc);
  return routine != nullptr && routine->address == pc ? routine : nullptr;
}

const SourceRoutine* Image::source_routine_at(SourceLine line) const {
  for (const SourceRoutine& routine : source_routines) {
    if (routine.file == line.file && routine.first_line <= line.line &&
        line.line <= routine.last_line)
      return &routine;
  }
  return nullptr;
}

std::vector<Diagnostic> Image::diagnostics(RomAddress pc, std::string_view message) const {
  if (pc >= notes.size() || notes[pc].origin.line == 0) return {};
  return {sources[notes[pc].origin.file].diagnostic(notes[pc].origin.line, message)};
}

std::string Image::describe(RomAddress pc) const {
  std::string text = fmt::format("ROM address {}", pc);
  if (const Routine* routine = routine_at(pc)) text += " in " + routine->name;
  if (pc >= notes.size() || notes[pc].origin.line == 0) return text;
  const auto [file, line] = notes[pc].origin;
  return fmt::format("{}, {}:{}: {}", text, sources[file].name(), line,
                     trim(sources[file].line(line)));
}

}  // namespace isovp
