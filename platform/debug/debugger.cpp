#include "platform/debug/debugger.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/debug/assignment.hpp"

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
  return {words.front().begin(), words.back().end()};
}

/// Whether it is a name with no more than fields and numbers after it, such as `f.loop.2.t[3]`.
bool is_plain_name(std::string_view word) {
  const std::size_t index = word.find('[');
  const bool has_plain_indices =
      index == std::string_view::npos ||
      std::ranges::all_of(split(word.substr(index + 1), '['), [](std::string_view rest) {
        return parse_integer(rest.substr(0, rest.find(']'))).has_value();
      });
  return has_plain_indices && word.find_first_of("+-*/%^&|<>=!(),\"") == std::string_view::npos &&
         std::isdigit(static_cast<unsigned char>(word[0])) == 0 && word != "and" && word != "or" &&
         word != "not" && word != "P";
}

/// Splits at the commas outside brackets.
std::vector<std::string_view> items_of(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t first = 0;
  int depth = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : ',';
    depth += (c == '(' || c == '[' ? 1 : 0) - (c == ')' || c == ']' ? 1 : 0);
    if (c != ',' || (depth != 0 && at < text.size())) continue;
    items.push_back(trim(text.substr(first, at - first)));
    first = at + 1;
  }
  return items;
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
       [](Debugger& d, Words) { d.list_breakpoints(); },
       "Lists breakpoints and watches"},
      {"delete", {"d"}, "[N]", 0, 1,
       [](Debugger& d, Words w) { d.delete_breakpoints(w); },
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
       [](Debugger& d, Words w) { d.print(w); },
       "Shows variables, RAM words, registers or expressions"},
      {"set", {}, "NAME = EXPRESSION", 1, many,
       [](Debugger& d, Words w) { d.set(w); },
       "Changes a value for the rest of the run"},
      {"variables", {"vars"}, "", 0, 0,
       [](Debugger& d, Words) { d.show(d.views_.variables(d.seen())); },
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
      entry_(entry),
      lines_(image),
      symbols_(image, entry, machine.design.ram_words),
      replay_(machine, image, entry, symbols_, recording),
      views_(machine, image, entry, lines_, symbols_),
      calculator_(machine.prime.value, views_) {}

const Debugger::Verb& Debugger::find_verb(std::string_view name) {
  std::vector<std::string> names;
  for (const Verb& verb : verbs()) {
    if (verb.name == name || std::ranges::count(verb.aliases, name) != 0) return verb;
    names.emplace_back(verb.name);
  }
  const std::string nearest = nearest_name(name, names);
  throw InputError(fmt::format("unknown command '{}'{}", name,
                               nearest.empty() ? "; `help` lists them" : nearest));
}

Reply Debugger::execute(std::string_view line) {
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
  Stop stop{make({operands.begin(), word_if})};
  if (word_if != operands.end()) stop.condition = parse_condition({word_if + 1, operands.end()});
  reply_.text = fmt::format("breakpoint {} {}\n", next_number_, stop.description());
  // `continue` moves on before it looks, and so would seem to miss this one.
  if (verdict(stop, replay_.now())) reply_.text += "the run is there now\n";
  breakpoints_.emplace(next_number_++, std::move(stop));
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

Debugger::Condition Debugger::parse_condition(Words words) const {
  if (words.empty()) throw InputError("a condition must follow `if`");
  std::vector<syntax::Expression> expressions = calculator_.parse(text_of(words));
  if (expressions.size() != 1) throw InputError("join conditions with `and` or `or`");
  return {std::string(text_of(words)), std::move(expressions[0])};
}

void Debugger::set_condition(Words operands) {
  Stop& stop = numbered(operands[0]);
  stop.condition =
      operands.size() == 1 ? std::nullopt : std::optional(parse_condition(operands.subspan(1)));
  reply_.text = fmt::format("breakpoint {} {}\n", operands[0], stop.description());
}

Debugger::Stop& Debugger::numbered(std::string_view word) {
  const auto found = breakpoints_.find(number(word));
  if (found == breakpoints_.end()) throw InputError(fmt::format("there is no breakpoint {}", word));
  return found->second;
}

void Debugger::delete_breakpoints(Words operands) {
  if (operands.empty()) return breakpoints_.clear();
  numbered(operands[0]);
  breakpoints_.erase(number(operands[0]));
}

void Debugger::list_breakpoints() {
  if (breakpoints_.empty()) reply_.text = "there are no breakpoints\n";
  for (const auto& [index, stop] : breakpoints_)
    reply_.text += fmt::format("breakpoint {} {}\n", index, stop.description());
}

std::optional<std::string> Debugger::verdict(const Stop& stop, const Moment& moment) const try {
  if (!stop.place.holds(moment)) return std::nullopt;
  if (!stop.condition) return "";
  const auto line = stop.place.line_stops.find(moment.pc());
  const bool holds = line == stop.place.line_stops.end()
                         ? calculator_.is_true(stop.condition->expression, moment)
                         : calculator_.is_true(stop.condition->expression,
                                               line->second.before_line(moment, image_));
  return holds ? std::optional<std::string>("") : std::nullopt;
} catch (const NoValueYet&) {
  return std::nullopt;
} catch (const InputError& error) {
  return fmt::format("its condition cannot be evaluated: {}\n", error.what());
}

bool Debugger::at_breakpoint(const Moment& moment) const {
  return std::ranges::any_of(
      breakpoints_, [&](const auto& each) { return verdict(each.second, moment).has_value(); });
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
  for (const auto& [index, stop] : breakpoints_) stop_in(stop.place.cycle);
  return direction == Direction::forward ? after : before;
}

void Debugger::travel(Direction direction, const Replay::Condition& arrives, std::uint64_t times) {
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
  for (const auto& [index, stop] : breakpoints_) {
    const std::optional<std::string> remark = verdict(stop, replay_.now());
    if (cycle() == start || !remark) continue;
    reply_.text +=
        fmt::format("stopped by breakpoint {} {}\n{}", index, stop.description(), *remark);
    if (stop.place.kind == Breakpoint::Kind::after_write) show(views_.latest_writes(replay_.now()));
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

const LineStop* Debugger::line_stop() const {
  for (const auto& [index, stop] : breakpoints_) {
    if (!stop.place.line_stops.empty() && stop.place.holds(replay_.now()))
      return &stop.place.line_stops.at(pc());
  }
  return nullptr;
}

Moment Debugger::seen() const {
  const LineStop* stop = line_stop();
  return stop == nullptr ? replay_.now() : stop->before_line(replay_.now(), image_);
}

void Debugger::print(Words operands) {
  const Moment now = seen();
  const bool are_names = std::ranges::all_of(operands, [&](std::string_view word) {
    return is_plain_name(word) &&
           (word.back() != ']' || !views_.names_bytes(word.substr(0, word.rfind('['))));
  });
  if (are_names) {
    for (const std::string_view name : operands) show(views_.values(name, now));
    return;
  }
  for (const std::string_view item : items_of(text_of(operands))) {
    const syntax::Expression expression = calculator_.parse(item).front();
    const std::string name = calculator_.path(expression, now);
    show(name.empty() ? std::vector{calculator_.evaluate(expression, now).shown(std::string(item))}
                      : views_.values(name, now));
  }
}

void Debugger::set(Words operands) {
  const std::string_view text = text_of(operands);
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw InputError("`set` takes NAME = EXPRESSION");
  if (!replay_.now().running()) throw InputError("the run is over; go back first");
  const Moment now = seen();
  const std::string_view target = trim(text.substr(0, equals));
  const std::vector<syntax::Expression> targets = calculator_.parse(target);
  const std::string name = targets.size() == 1 ? calculator_.path(targets[0], now) : "";
  if (name.empty())
    throw InputError("only a variable, an input or output, a RAM word or a register can be set");
  std::ignore = views_.values(name, now);

  // Two values make an fp2, as `print` shows one.
  std::vector<syntax::Expression> parts = calculator_.parse(text.substr(equals + 1));
  const Quantity value = calculator_.evaluate(
      parts.size() == 1 ? parts[0]
                        : syntax::Expression{syntax::Expression::Kind::call, {}, "fp2", parts},
      now);
  const LineStop* stop = line_stop();
  const Cycle from = cycle() - (stop == nullptr ? 0 : stop->since_line);
  replay_.change(Assignment(machine_, entry_, symbols_, now, from)
                     .changes(views_.scope_of(name, now) + name, value));
  show(views_.values(name,
                     stop == nullptr ? replay_.now() : stop->before_line(replay_.now(), image_)));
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
