#include "platform/debug/views.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "models/isa/bit_names.hpp"
#include "models/isa/buffer_uint.hpp"
#include "models/isa/opcodes.hpp"
#include "models/reference/integers.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// How many lines or words are shown on each side of the current one.
constexpr unsigned context = 4;
constexpr std::string_view run_is_over = "the run is over\n";

bool has_value(const ShownValue& value) {
  return std::ranges::any_of(value.parts, [](const std::string& part) { return !part.empty(); });
}

}  // namespace

std::string ShownValue::text() const {
  std::vector<std::string> shown = parts;
  std::ranges::replace(shown, "", "?");
  return fmt::format("{} = {}{}\n", name, fmt::join(shown, ", "),
                     remark.empty() ? "" : fmt::format("   ({})", remark));
}

Views::Views(const Machine& machine, const Image& image, const Entry& entry, const LineTable& lines,
             const Symbols& symbols)
    : machine_(machine), image_(image), entry_(entry), lines_(lines), symbols_(symbols) {
  for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      if (image.words[pc].lanes[lane].writes())
        write_backs_.emplace(image.notes[pc].writes[lane].intended_issue, WriteSite{pc, lane});
    }
  }
}

std::vector<ShownValue> Views::values(std::string_view name, const Moment& now) const {
  if (const auto word = symbols_.ram_word(name)) return {ram_word(*word, now)};
  if (name == "$flag")
    return {{"$flag", {now.bytes().flag() ? "1" : "0"}, "", ShownValue::Kind::flag}};
  if (name == "$cycle")
    return {{"$cycle", {std::to_string(now.cycle())}, "", ShownValue::Kind::number}};
  if (name == "$number") {
    if (!machine_.design.branches)
      throw InputError("only a design with control.branches has the register $number");
    return {{"$number", {std::to_string(now.number())}, "", ShownValue::Kind::number}};
  }
  for (const auto* ports : {&entry_.inputs, &entry_.outputs}) {
    const auto port = std::ranges::find(*ports, name, &Port::name);
    if (port == ports->end() || !port->words.empty()) continue;
    constexpr const char* remark = "as its place in the buffer is now";
    if (port->is_uint) {
      // Other words than `put` can fill an output, and they carry no names.
      if (now.running() || ports == &entry_.inputs) continue;
      return {{port->name,
               {std::to_string(uint_at(now.bytes().buffer(), port->ranges.front().offset))},
               remark,
               ShownValue::Kind::number}};
    }
    std::string hex;
    for (const auto& [offset, length] : port->ranges) hex += bytes(offset, length, now).parts[0];
    return {{port->name, {hex}, remark, ShownValue::Kind::bytes}};
  }
  const std::string scope = scope_of(name, now);
  std::vector<ShownValue> shown = named_values(symbols_.find(scope + std::string(name)), now);
  for (ShownValue& value : shown) value.name.erase(0, scope.size());
  return shown;
}

void Views::require_known(const std::string& name) const {
  const auto is_within = [&](const Port& port) {
    return port.name.substr(0, port.name.find_first_of(".[")) == name;
  };
  const auto is_argument = [&](const Routine& routine) {
    return symbols_.has(lines_.rom_routine(routine.address) + "." + name);
  };
  if (name == "$flag" || name == "$number" || name == "$cycle" || symbols_.ram_word(name) ||
      symbols_.has(name) || std::ranges::any_of(entry_.inputs, is_within) ||
      std::ranges::any_of(entry_.outputs, is_within) ||
      std::ranges::any_of(image_.routines, is_argument))
    return;
  std::ignore = symbols_.find(name);
}

std::string Views::scope_of(std::string_view name, const Moment& now) const {
  Cycle assigned = 0;
  if (symbols_.has(name)) {
    for (const Symbols::Id id : symbols_.find(name))
      assigned = std::max(assigned, now.named[id].cycle);
  }
  const std::vector<CallStack::Frame>& frames = now.stack.frames();
  for (auto frame = frames.rbegin(); frame != frames.rend() && assigned < frame->began; ++frame) {
    std::string scope = lines_.rom_routine(frame->routine) + ".";
    if (symbols_.has(scope + std::string(name))) return scope;
  }
  return "";
}

std::vector<ShownValue> Views::variables(const Moment& now) const {
  std::vector<Symbols::Id> ids(symbols_.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::vector<ShownValue> shown = named_values(ids, now);
  std::erase_if(shown, std::not_fn(has_value));
  return shown;
}

std::vector<ShownValue> Views::named_values(const std::vector<Symbols::Id>& ids,
                                            const Moment& now) const {
  struct Gathered {
    std::vector<std::string> parts;
    const NamedValue* latest = nullptr;
    bool is_number = false;
    Cycle due = 0;
  };
  const std::vector<InFlight> flights = in_flight(now);
  // The second part of the key keeps an fp and an fp2 of one name apart.
  std::map<std::pair<std::string, bool>, Gathered> gathered;
  for (const Symbols::Id id : ids) {
    const std::string& name = symbols_.name(id);
    const bool is_part = ids.size() > 1 && (name.ends_with(".re") || name.ends_with(".im"));
    const std::string_view whole =
        is_part ? std::string_view(name).substr(0, name.size() - 3) : without_bit_mark(name);
    Gathered& value = gathered[{std::string(whole), is_part}];
    value.parts.resize(is_part ? 2 : 1);
    for (const InFlight& flight : flights) {
      if (std::ranges::count(symbols_.written_by(flight.write_back, flight.target), id) != 0)
        value.due = std::max(value.due, flight.due);
    }
    const NamedValue& written = now.named[id];
    if (!written.exists()) continue;
    const bool is_latest = value.latest == nullptr || written.cycle > value.latest->cycle;
    if (is_latest || is_part)
      value.parts[is_part && name.ends_with(".im") ? 1 : 0] = value_text(name, written);
    if (!is_latest) continue;
    value.latest = &written;
    value.is_number = written.number || names_bit(name);
  }

  std::vector<ShownValue> shown;
  for (const auto& [key, value] : gathered) {
    std::string remark = value.latest != nullptr ? origin(*value.latest) : "not written yet";
    if (value.due != 0) remark += fmt::format("; a write is due in cycle {}", value.due);
    shown.push_back({key.first, value.parts, remark,
                     value.is_number ? ShownValue::Kind::number : ShownValue::Kind::element});
  }
  // Another routine's variable of the same name is of no interest before it has run.
  if (shown.size() == 2 && shown[0].name == shown[1].name && std::ranges::any_of(shown, has_value))
    std::erase_if(shown, std::not_fn(has_value));
  return shown;
}

ShownValue Views::ram_word(RamAddress address, const Moment& now) const {
  const Written& written = now.ram(address);
  const std::string name = fmt::format("r{}", address);
  if (written.word == idle_address) return {name, {""}, "not written yet"};
  std::vector<std::string> remarks;
  for (const Symbols::Id id : names_of(address, written)) remarks.push_back(symbols_.name(id));
  if (written.converted) remarks.emplace_back("converted");
  remarks.push_back(origin(written));
  return {name, {number(written)}, fmt::to_string(fmt::join(remarks, ", "))};
}

std::vector<ShownValue> Views::latest_writes(const Moment& now) const {
  std::vector<ShownValue> shown;
  const auto& [pc, word] = *now.finished;
  if (sets_flag(word.opcode)) return named_values(symbols_.given_by({pc, 0}), now);
  if (word.opcode == Opcode::put) {
    std::vector<Symbols::Id> ids = symbols_.given_by({pc, 0});
    std::ranges::copy(symbols_.given_at(word.operand), std::back_inserter(ids));
    return named_values(ids, now);
  }
  if (word.opcode == Opcode::load) shown.push_back(ram_word(word.named(), now));
  for (const Lane& lane : word.lanes) {
    if (!lane.writes()) continue;
    // The word that keeps a bit may hold any number, which says little to the user.
    std::vector<Symbols::Id> bits = names_of(lane.write, now.ram(lane.write));
    const auto other_names =
        std::erase_if(bits, [&](Symbols::Id id) { return !names_bit(symbols_.name(id)); });
    if (bits.empty() || other_names > 0) shown.push_back(ram_word(lane.write, now));
    std::ranges::move(named_values(bits, now), std::back_inserter(shown));
  }
  return shown;
}

ShownValue Views::bytes(std::uint64_t offset, std::uint64_t length, const Moment& now) const {
  const std::span<const std::uint8_t> buffer = now.bytes().buffer();
  if (offset > buffer.size() || length > buffer.size() - offset)
    throw InputError(fmt::format("the buffer has the bytes 0 to {}", buffer.size() - 1));
  return {fmt::format("bytes[{}..{}]", offset, offset + length),
          {hex_text(buffer.subspan(offset, length))},
          "",
          ShownValue::Kind::bytes};
}

std::vector<Symbols::Id> Views::names_of(RamAddress word, const Written& content) const {
  return content.cycle == 0 ? symbols_.given_in(word) : symbols_.written_by(content.site, word);
}

std::string Views::value_text(std::string_view name, const NamedValue& value) const {
  if (!names_bit(name)) return value.number ? std::to_string(*value.number) : number(value);
  const bool is_zero = value.number ? value.number == 0U : value.value == Value{};
  return is_zero == name.ends_with(bit_mark) ? "1" : "0";
}

std::string Views::number(const Written& written) const {
  const Representation& form = machine_.representation;
  return hex_text(written.converted ? from_converted(form, written.value)
                                    : element_of(form, written.value));
}

std::string Views::origin(const Written& written) const {
  if (written.is_set) return "from `set`";
  if (written.cycle == 0) return "from the host";
  const auto& [pc, lane] = written.site;
  const WordNote& note = image_.notes[pc];
  const bool is_write_back = image_.words[pc].opcode == Opcode::datapath;
  return fmt::format("cycle {}, {}", written.cycle,
                     lines_.place(is_write_back ? note.writes[lane].origin : note.origin));
}

std::string Views::label(RamAddress word, const std::vector<Symbols::Id>& names) const {
  return names.empty() ? fmt::format("r{}", word)
                       : fmt::format("r{} ({})", word, symbols_.name(names.front()));
}

std::string Views::label(RamAddress word, const Written& content) const {
  return label(word, names_of(word, content));
}

std::string Views::position(const Moment& now) const {
  if (!now.running())
    return fmt::format("the run is over after {}\n", counted(now.cycle() - 1, "cycle"));
  if (now.pc() >= image_.words.size())
    return fmt::format("cycle {}, past the program's end\n", now.cycle());
  const SourceLine line = lines_.line_of(now.pc());
  return fmt::format("cycle {} in {}, {}: {}\n", now.cycle(), lines_.source_routine(now.pc()),
                     lines_.place(line), lines_.text(line));
}

std::vector<Views::InFlight> Views::in_flight(const Moment& now) const {
  std::vector<InFlight> flights;
  for (Cycle age = std::min<Cycle>(machine_.longest_delay(), now.cycle() - 1); age > 0; --age) {
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      const Pipeline::Issue* issue = now.pipeline().issue_at(now.cycle() - age, lane);
      if (issue == nullptr) continue;
      for (auto [each, end] = write_backs_.equal_range(issue->pc); each != end; ++each) {
        const Result& result = machine_.results[lane_at(each->second).result];
        const Cycle due = issue->cycle + result.delay;
        if (result.read_lane == lane && due >= now.cycle())
          flights.push_back({issue, each->second, due, lane_at(each->second).write});
      }
    }
  }
  std::ranges::sort(flights, {},
                    [](const InFlight& each) { return std::pair(each.due, each.write_back); });
  // A `write_at` that has run redirects the next write-back of lane 0.
  const auto indexed =
      std::ranges::find_if(flights, [](const InFlight& each) { return each.write_back.lane == 0; });
  if (indexed != flights.end())
    indexed->target = now.resolved(image_.words[indexed->write_back.pc]).lanes[0].write;
  return flights;
}

std::string Views::run_time_effect(const Moment& now) const {
  const Word& in_rom = image_.words[now.pc()];
  const Word word = now.resolved(in_rom);
  if (is_conditional_jump(word.opcode))
    return word.jumps(now.bytes().flag()) ? "taken" : "not taken";
  if (word.opcode == Opcode::call_times) return counted(word.count, "run");
  if (word.operand != in_rom.operand) return fmt::format("at {}", word.operand);
  std::vector<std::string> accesses;
  const Lane& lane = word.lanes[0];
  if (lane.read_a != in_rom.lanes[0].read_a || lane.read_b != in_rom.lanes[0].read_b)
    accesses.push_back(fmt::format("reads r{}", lane.read_a));
  if (lane.write != in_rom.lanes[0].write)
    accesses.push_back(fmt::format("writes r{}", lane.write));
  return fmt::to_string(fmt::join(accesses, ", "));
}

std::string Views::pipeline(const Moment& now) const {
  if (!now.running()) return std::string(run_is_over);
  std::string text;
  if (now.pc() < image_.words.size()) {
    const unsigned cycles = duration(image_.words[now.pc()]);
    const std::string effect = run_time_effect(now);
    text =
        fmt::format("cycle {}: {}{}{}\n", now.cycle(), word_text(image_, now.pc(), machine_),
                    effect.empty() ? "" : fmt::format("   ({})", effect),
                    cycles > 1 ? fmt::format("   (cycle {} of {})", now.phase() + 1, cycles) : "");
  }
  const std::vector<InFlight> flights = in_flight(now);
  if (flights.empty()) return text + "nothing is in flight\n";
  constexpr std::string_view row = "{:>8} {:>8}  {:<7} {:<30} {:<18} {}\n";
  text += fmt::format(row, "issued", "due", "result", "of", "to", "for");
  for (const auto& [issue, write_back, due, target] : flights) {
    const Lane& write = lane_at(write_back);
    const VersionedRam<Written>& ram = now.pipeline().ram();
    std::string operands = label(issue->read_a, ram.content(issue->a));
    if (issue->read_b != idle_address)
      operands += ", " + label(issue->read_b, ram.content(issue->b));
    text += fmt::format(row, issue->cycle, due, machine_.results[write.result].name, operands,
                        label(target, symbols_.written_by(write_back, target)),
                        lines_.place(lines_.line_of(issue->pc)));
  }
  return text;
}

std::string Views::stack(const Moment& now) const {
  if (!now.running()) return std::string(run_is_over);
  std::string text;
  RomAddress pc = now.pc();
  const std::vector<CallStack::Frame>& frames = now.stack.frames();
  for (std::size_t level = 0; level < frames.size(); ++level) {
    const CallStack::Frame& frame = frames[frames.size() - 1 - level];
    const std::string name = lines_.rom_routine(frame.routine);
    const std::string inlined = lines_.source_routine(pc);
    text += fmt::format("#{} {}{}, since cycle {}, at {}{}\n", level, name,
                        frame.runs > 1 ? fmt::format(", run {} of {}", frame.run, frame.runs) : "",
                        frame.began, lines_.place(lines_.line_of(pc)),
                        inlined == name ? "" : " in " + inlined);
    pc = frame.caller;
  }
  return text;
}

std::string Views::source(const Moment& now) const {
  const SourceLine at = lines_.line_of(now.pc());
  if (at.line == 0) return "this word has no source line\n";
  const Source& file = image_.sources[at.file];
  // What follows the last line end is no line.
  const unsigned lines = file.line_count() - (file.line(file.line_count()).empty() ? 1 : 0);
  std::string text;
  for (unsigned line = std::max(at.line, context + 1) - context;
       line <= std::min(at.line + context, lines); ++line) {
    const std::string row =
        fmt::format("{}{:>5}  {}", line == at.line ? "=>" : "  ", line, file.line(line));
    text += row.substr(0, row.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string Views::assembly(const Moment& now) const {
  std::string text;
  for (RomAddress pc = std::max(now.pc(), context) - context;
       pc <= now.pc() + context && pc < image_.words.size(); ++pc) {
    text += fmt::format("{}{:>6}  {:<40}  {}\n", pc == now.pc() ? "=>" : "  ", pc,
                        word_text(image_, pc, machine_), lines_.place(lines_.line_of(pc)));
  }
  return text;
}

}  // namespace isovp
