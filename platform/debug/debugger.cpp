#include "platform/debug/debugger.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

constexpr std::size_t many = SIZE_MAX;

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words = split_words(line);
  const auto is_comment = [](std::string_view word) { return word.starts_with('#'); };
  words.erase(std::ranges::find_if(words, is_comment), words.end());
  return words;
}

std::uint64_t number(std::string_view word, unsigned least = 1) {
  const std::optional<mpz_class> value = parse_integer(word);
  if (value && *value >= least && value->fits_slong_p()) return value->get_ui();
  throw InputError(fmt::format("'{}' is not a number from {} to 2^63 - 1", word, least));
}

std::uint64_t count_in(std::span<const std::string_view> operands) {
  return operands.empty() ? 1 : number(operands[0]);
}

/// The words with all that stands between them.
std::string_view text_of(std::span<const std::string_view> words) {
  return words.empty() ? "" : std::string_view(words.front().begin(), words.back().end());
}

bool never(const Moment& /*moment*/) { return false; }

}  // namespace

const std::vector<Debugger::Verb>& Debugger::verbs() {
  using enum Direction;
  // clang-format off
  static const std::vector<Verb> table = {
      {"break", {"b"}, "PLACE [if CONDITION]", 1, many,
       [](Debugger& d, Words w) {
         d.add_breakpoint(w, [&](Words place) { return d.breakpoint_at(place); });
       },
       "Stops at a ROUTINE, a [FILE:]LINE or `cycle N`"},
      {"watch", {"w"}, "NAME | rN [if CONDITION]", 1, many,
       [](Debugger& d, Words w) {
         d.add_breakpoint(w, [&](Words name) { return watch(text_of(name), d.image_, d.symbols_); });
       },
       "Stops after a write to a variable or a RAM word"},
      {"condition", {}, "N [CONDITION]", 1, many,
       [](Debugger& d, Words w) { d.set_condition(w); },
       "Gives one of them a condition, or takes it away"},
      {"breakpoints", {"info"}, "", 0, 0,
       [](Debugger& d, Words) { d.reply_.text = d.breakpoints_.text(); },
       "Lists breakpoints and watches"},
      {"delete", {"d"}, "[N]", 0, 1,
       [](Debugger& d, Words w) {
         w.empty() ? d.breakpoints_.clear() : d.breakpoints_.remove(number(w[0]));
       },
       "Deletes one of them, or all"},
      {"continue", {"c", "run"}, "", 0, 0,
       [](Debugger& d, Words) { d.travel(forward, never); },
       "Runs to the next of them, or to the end"},
      {"step", {"s"}, "[N]", 0, 1,
       [](Debugger& d, Words w) { d.step(forward, w); },
       "Runs until another line begins"},
      {"next", {"n"}, "[N]", 0, 1,
       [](Debugger& d, Words w) { d.step_over_calls(w); },
       "The same, but passes over kernels and loops"},
      {"finish", {}, "", 0, 0,
       [](Debugger& d, Words) { d.finish(); },
       "Runs to the end of this kernel or loop"},
      {"tick", {"t", "stepi", "si"}, "[N]", 0, 1,
       [](Debugger& d, Words w) { d.tick(forward, w); },
       "Runs one cycle"},
      {"back", {"reverse-step", "rs"}, "[N]", 0, 1,
       [](Debugger& d, Words w) { d.step(backward, w); },
       "Goes back to where a line began"},
      {"back-tick", {"reverse-stepi", "rsi"}, "[N]", 0, 1,
       [](Debugger& d, Words w) { d.tick(backward, w); },
       "Goes back one cycle"},
      {"back-continue", {"reverse-continue", "rc"}, "", 0, 0,
       [](Debugger& d, Words) { d.travel(backward, never); },
       "Goes back to a breakpoint or watch, or to the start"},
      {"goto", {}, "CYCLE", 1, 1,
       [](Debugger& d, Words w) { d.go_to(number(w[0])); },
       "Goes to any cycle"},
      {"print", {"p"}, "NAME ... | EXPRESSION, ...", 1, many,
       [](Debugger& d, Words w) { d.show(d.inspector().print(text_of(w))); },
       "Shows variables, RAM words, registers or expressions"},
      {"set", {}, "NAME = EXPRESSION", 1, many,
       [](Debugger& d, Words w) { d.show(d.inspector().set(text_of(w))); },
       "Changes a value for the rest of the run"},
      {"variables", {"vars"}, "", 0, 0,
       [](Debugger& d, Words) { d.show(d.inspector().variables()); },
       "Shows every variable that has a value"},
      {"bytes", {}, "OFFSET LENGTH", 2, 2,
       [](Debugger& d, Words w) {
         d.show({d.views_.bytes(number(w[0], 0), number(w[1]), d.replay_.now())});
       },
       "Shows bytes of the buffer"},
      {"pipeline", {}, "", 0, 0,
       [](Debugger& d, Words) { d.reply_.text = d.views_.pipeline(d.replay_.now()); },
       "Shows the current word and what is in flight"},
      {"stack", {"bt", "backtrace", "where"}, "", 0, 0,
       [](Debugger& d, Words) { d.reply_.text = d.views_.stack(d.replay_.now()); },
       "Shows the call stack"},
      {"list", {"l"}, "", 0, 0,
       [](Debugger& d, Words) { d.reply_.text = d.views_.source(d.replay_.now()); },
       "Shows the source around the current line"},
      {"disasm", {}, "", 0, 0,
       [](Debugger& d, Words) { d.reply_.text = d.views_.assembly(d.replay_.now()); },
       "Shows the ROM around the current word"},
      {"help", {"h"}, "[COMMAND]", 0, 1,
       [](Debugger& d, Words w) { d.help(w); },
       "Describes the commands"},
      {"quit", {"q", "exit"}, "", 0, 0,
       [](Debugger& d, Words) { d.has_quit_ = true; },
       "Leaves the debugger"},
  };
  // clang-format on
  return table;
}

Debugger::Debugger(const Machine& machine, const Image& image, const Entry& entry,
                   const Recording& recording)
    : machine_(machine),
      image_(image),
      lines_(image),
      symbols_(image, entry, machine.design.ram_words),
      replay_(machine, image, entry, symbols_, recording),
      views_(machine, image, entry, lines_, symbols_),
      calculator_(machine.prime.value, views_),
      breakpoints_(image, calculator_) {}

const Debugger::Verb& Debugger::find_verb(std::string_view name) {
  std::vector<std::string> names;
  for (const Verb& verb : verbs()) {
    if (verb.name == name || std::ranges::count(verb.aliases, name) != 0) return verb;
    names.emplace_back(verb.name);
  }
  // Such as a no-break space, which the message would not show.
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c > '~'; }))
    throw InputError(fmt::format("unknown command {:?}; write plain ASCII", name));
  const std::string nearest = did_you_mean(name, names);
  throw InputError(fmt::format("unknown command '{}'{}", name,
                               nearest.empty() ? "; `help` lists them" : nearest));
}

Reply Debugger::execute(std::string_view line) {
  constexpr std::size_t longest = 10'000;
  if (line.size() > longest)
    throw InputError(fmt::format("a command may have {} characters at most", longest));
  const std::vector<std::string_view> words = words_of(line);
  if (words.empty()) return {};
  const Verb& verb = find_verb(words[0]);
  const Words operands = Words(words).subspan(1);
  if (operands.size() < verb.least || operands.size() > verb.most) {
    throw InputError(
        fmt::format("`{}` takes {}", verb.name, verb.most == 0 ? "no operand" : verb.operands));
  }
  reply_ = {};
  verb.act(*this, operands);
  return reply_;
}

void Debugger::add_breakpoint(Words operands, const std::function<Breakpoint(Words)>& make) {
  const auto word_if = std::find(operands.begin() + 1, operands.end(), "if");
  Breakpoint place = make({operands.begin(), word_if});
  if (word_if == operands.end() - 1) throw InputError("a condition must follow `if`");
  const BreakpointList::Number added = breakpoints_.add(
      std::move(place), word_if == operands.end() ? "" : text_of({word_if + 1, operands.end()}));
  reply_.text = breakpoints_.text(added);
  // `continue` moves on before it looks, and so would seem to miss this one.
  const std::vector<BreakpointList::Hit> hits = breakpoints_.hits(replay_.now());
  if (std::ranges::count(hits, added, &BreakpointList::Hit::number) != 0)
    reply_.text += "the run is there now\n";
}

Breakpoint Debugger::breakpoint_at(Words operands) const {
  // A file's name may have spaces.
  if (operands.size() != 2 || operands[0] != "cycle")
    return break_at(text_of(operands), machine_, image_, lines_);
  const Cycle cycle = number(operands[1]);
  if (cycle > replay_.last())
    throw InputError(fmt::format("the run does not come to cycle {}", cycle));
  return break_in_cycle(cycle);
}

void Debugger::set_condition(Words operands) {
  breakpoints_.set_condition(number(operands[0]), text_of(operands.subspan(1)));
  reply_.text = breakpoints_.text(number(operands[0]));
}

/// A breakpoint's cycle may lie within a word, where no condition is asked.
Cycle Debugger::limit(Direction direction) const {
  Cycle before = 1;
  Cycle after = replay_.last();
  const auto stop_in = [&](Cycle stop) {
    if (stop < cycle()) before = std::max(before, stop);
    if (stop > cycle()) after = std::min(after, stop);
  };
  stop_in(replay_.failure_cycle());
  std::ranges::for_each(breakpoints_.cycles(), stop_in);
  return direction == Direction::forward ? after : before;
}

void Debugger::travel(Direction direction, const Replay::Condition& arrives, std::uint64_t times) {
  const auto at_breakpoint = [&](const Moment& moment) {
    return !breakpoints_.hits(moment).empty();
  };
  const auto stops = [&](const Moment& moment) { return arrives(moment) || at_breakpoint(moment); };
  const Cycle start = cycle();
  for (Cycle end = limit(direction); times > 0 && cycle() != end; end = limit(direction)) {
    if (direction == Direction::forward) {
      replay_.forward(stops, end);
    } else {
      replay_.backward(stops, end);
    }
    if (at_breakpoint(replay_.now()) || cycle() == replay_.failure_cycle()) break;
    // Else it is the cycle of a breakpoint whose condition is false.
    if (replay_.now().phase() == 0 && arrives(replay_.now())) --times;
  }
  for (const auto& [hit, place, remark] : breakpoints_.hits(replay_.now())) {
    if (cycle() == start) break;
    reply_.text += "stopped by " + breakpoints_.text(hit) + remark;
    if (place->kind == Breakpoint::Kind::after_write) show(views_.latest_writes(replay_.now()));
  }
  report_position();
}

void Debugger::step(Direction direction, Words operands) {
  travel(
      direction, [&](const Moment& moment) { return lines_.begins_line(moment.pc()); },
      count_in(operands));
}

void Debugger::step_over_calls(Words operands) {
  const std::size_t depth = replay_.now().stack.frames().size();
  travel(
      Direction::forward,
      [&](const Moment& moment) {
        return lines_.begins_line(moment.pc()) && moment.stack.frames().size() <= depth;
      },
      count_in(operands));
}

void Debugger::finish() {
  const std::size_t depth = replay_.now().stack.frames().size();
  travel(Direction::forward,
         [&](const Moment& moment) { return moment.stack.frames().size() < depth; });
}

void Debugger::tick(Direction direction, Words operands) {
  const Cycle cycles = count_in(operands);
  go_to(direction == Direction::forward ? cycle() + cycles : cycle() - std::min(cycles, cycle()));
}

void Debugger::go_to(Cycle cycle) {
  replay_.go_to(cycle);
  report_position();
}

void Debugger::report_position() {
  if (cycle() == replay_.failure_cycle())
    reply_.text += fmt::format("the run fails here: {}\n", replay_.failure());
  reply_.text += position();
}

Inspector Debugger::inspector() {
  return {replay_, views_, calculator_, breakpoints_.line_stop(replay_.now())};
}

void Debugger::show(const std::vector<ShownValue>& values) {
  for (const ShownValue& value : values) {
    reply_.text += value.text();
    reply_.values.push_back(value);
  }
}

void Debugger::help(Words operands) {
  for (const Verb& verb : operands.empty() ? verbs() : std::vector{find_verb(operands[0])}) {
    reply_.text +=
        fmt::format("{:<39}{}\n", fmt::format("{} {}", verb.name, verb.operands), verb.summary);
    if (!operands.empty() && !verb.aliases.empty())
      reply_.text += fmt::format("also: {}\n", fmt::join(verb.aliases, ", "));
  }
}

}  // namespace isovp
