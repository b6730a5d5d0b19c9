#include "platform/debug/breakpoints.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

template <typename Predicate>
std::vector<bool> words_where(const Image& image, Predicate holds) {
  std::vector<bool> words(image.words.size());
  for (RomAddress pc = 0; pc < words.size(); ++pc) words[pc] = holds(pc);
  return words;
}

bool any(const std::vector<bool>& words) { return std::ranges::count(words, true) != 0; }

unsigned find_file(std::string_view name, const Image& image) {
  std::vector<std::string> names;
  for (const Source& source : image.sources) {
    names.push_back(std::filesystem::path(source.name()).filename());
    if (source.name() == name || names.back() == name)
      return static_cast<unsigned>(names.size() - 1);
  }
  throw InputError(fmt::format("the program has no file '{}'{}", name, suggestion(name, names)));
}

Breakpoint break_at_line(unsigned file, const mpz_class& line, const Machine& machine,
                         const Image& image, const LineTable& lines) {
  Breakpoint found{.description = {}, .words = std::vector<bool>(image.words.size())};
  for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
    const SourceLine at = lines.line_of(pc);
    if (!lines.begins_line(pc) || at.file != file || at.line != line) continue;
    const LineStop stop = find_line_stop(pc, machine, image, lines);
    found.description = "at " + lines.place(at);
    found.words.at(stop.pc) = true;
    found.line_stops.emplace(stop.pc, stop);
  }
  if (!found.line_stops.empty()) return found;
  std::set<unsigned> later;
  for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
    const SourceLine at = lines.line_of(pc);
    if (at.file == file && at.line > line) later.insert(at.line);
  }
  throw InputError(
      fmt::format("line {} of {} has no code of its own{}", line.get_str(),
                  image.sources.empty() ? "the program" : image.sources[file].name(),
                  later.empty() ? "" : fmt::format("; the next that has is {}", *later.begin())));
}

/// A kernel stands in the ROM once for each set of integer arguments, such as `f_4_1`.
bool is_instance(std::string_view routine, std::string_view kernel) {
  if (!routine.starts_with(kernel)) return false;
  routine.remove_prefix(kernel.size());
  return routine.starts_with('_') && routine.find_first_not_of("_0123456789") == std::string::npos;
}

std::set<RomAddress> jumps_to_own_start(const Image& image) {
  std::set<RomAddress> jumps;
  for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
    const Routine* routine = image.words[pc].is_jump() ? image.routine_at(pc) : nullptr;
    if (routine != nullptr && routine->address == image.words[pc].operand) jumps.insert(pc);
  }
  return jumps;
}

Breakpoint break_in_routine(std::string_view name, const Image& image, const LineTable& lines) {
  std::vector<bool> words(image.words.size());
  std::set<std::string> names;
  for (const Routine& routine : image.routines) {
    names.insert(lines.rom_routine(routine.address));
    if (routine.name == name || lines.rom_routine(routine.address) == name)
      words.at(routine.address) = true;
  }
  if (!any(words)) {
    for (const Routine& routine : image.routines)
      words.at(routine.address) = is_instance(lines.rom_routine(routine.address), name);
  }
  std::set<RomAddress> unless_from;
  if (any(words)) {
    unless_from = jumps_to_own_start(image);
  } else {
    // An inlined routine begins with its first line in each block.
    std::set<unsigned> blocks;
    words = words_where(image, [&](RomAddress pc) {
      return lines.begins_line(pc) && lines.source_routine(pc) == name &&
             blocks.insert(lines.block_of(pc)).second;
    });
  }
  if (any(words))
    return {Breakpoint::Kind::before_word, fmt::format("in {}", name), words, unless_from};

  for (const SourceRoutine& routine : image.source_routines) names.insert(routine.name);
  if (names.contains(std::string(name))) {
    throw InputError(fmt::format(
        "{} has no code of its own: it is unused, or only passes its work on to others", name));
  }
  throw InputError(fmt::format("the program has no routine '{}'{}", name,
                               suggestion(name, {names.begin(), names.end()})));
}

/// Whether the word at `pc` can give a value to what the breakpoint watches.
bool may_write(RomAddress pc, const Breakpoint& watched, const Image& image,
               const Symbols& symbols) {
  const Word& word = image.words[pc];
  const auto has_name = [&](const std::vector<Symbols::Id>& ids) {
    return std::ranges::find_first_of(watched.names, ids) != watched.names.end();
  };
  const auto is_watched = [&](unsigned address) {
    return watched.ram_word == address ||
           has_name(symbols.given_in(static_cast<RamAddress>(address)));
  };
  if (sets_flag(word.opcode)) return has_name(symbols.given_by({pc, 0}));
  switch (word.opcode) {
    case Opcode::load: return watched.ram_word == word.named();
    case Opcode::write_at:
      return std::ranges::any_of(std::views::iota(unsigned{word.named()}, symbols.ram_words()),
                                 is_watched);
    case Opcode::put: {
      const bool is_indexed = pc > 0 && image.words[pc - 1].opcode == Opcode::offset;
      return has_name(symbols.given_by({pc, 0})) || has_name(symbols.given_at(word.operand)) ||
             (is_indexed && has_name(symbols.given_from(word.operand)));
    }
    default:
      return std::ranges::any_of(std::views::iota(0U, max_lanes), [&](unsigned lane) {
        return word.lanes[lane].writes() &&
               (is_watched(word.lanes[lane].write) || has_name(symbols.given_by({pc, lane})));
      });
  }
}

}  // namespace

bool Breakpoint::holds(const Moment& moment) const {
  if (kind == Kind::cycle) return moment.cycle() == cycle;
  if (kind == Kind::before_word) {
    return moment.running() && moment.phase() == 0 && moment.pc() < words.size() &&
           words[moment.pc()] && !(moment.finished && unless_from.contains(moment.finished->pc));
  }
  const auto is_fresh = [&](const Written& written) {
    return moment.finished && written.cycle + 1 == moment.cycle();
  };
  if (ram_word) return is_fresh(moment.ram(*ram_word));
  return std::ranges::any_of(names, [&](Symbols::Id id) { return is_fresh(moment.named[id]); });
}

Breakpoint break_at(std::string_view where, const Machine& machine, const Image& image,
                    const LineTable& lines) {
  const std::size_t colon = where.rfind(':');
  const bool names_file = colon != std::string_view::npos;
  const std::optional<mpz_class> line = parse_integer(names_file ? where.substr(colon + 1) : where);
  if (!line) return break_in_routine(where, image, lines);
  return break_at_line(names_file ? find_file(where.substr(0, colon), image) : 0, *line, machine,
                       image, lines);
}

Breakpoint break_in_cycle(Cycle cycle) {
  return {.kind = Breakpoint::Kind::cycle,
          .description = fmt::format("in cycle {}", cycle),
          .cycle = cycle};
}

Breakpoint watch(std::string_view name, const Image& image, const Symbols& symbols) {
  Breakpoint watched{.kind = Breakpoint::Kind::after_write,
                     .description = fmt::format("after a write to {}", name),
                     .ram_word = symbols.ram_word(name)};
  if (!watched.ram_word) watched.names = symbols.find(name);
  for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
    if (may_write(pc, watched, image, symbols)) return watched;
  }
  throw InputError(fmt::format("the program never writes {}", name));
}

}  // namespace isovp
