#include "platform/debug/breakpoint_list.hpp"

#include <utility>

#include <fmt/format.h>

#include "models/support/error.hpp"

namespace isovp {

BreakpointList::Number BreakpointList::add(Breakpoint place, std::string_view condition) {
  // Each is tried at every word.
  constexpr std::size_t most = 10'000;
  if (items_.size() == most)
    throw InputError(fmt::format("there may be {} breakpoints at most", most));
  items_.emplace(next_number_, Item{std::move(place), parse_condition(condition)});
  return next_number_++;
}

void BreakpointList::set_condition(Number number, std::string_view condition) {
  require_known(number);
  items_.at(number).condition = parse_condition(condition);
}

void BreakpointList::remove(Number number) {
  require_known(number);
  items_.erase(number);
}

void BreakpointList::require_known(Number number) const {
  if (!items_.contains(number)) throw InputError(fmt::format("there is no breakpoint {}", number));
}

std::optional<BreakpointList::Condition> BreakpointList::parse_condition(
    std::string_view text) const {
  if (text.empty()) return std::nullopt;
  std::vector<syntax::Expression> expressions = calculator_.parse(text);
  if (expressions.size() != 1) throw InputError("join conditions with `and` or `or`");
  return Condition{std::string(text), std::move(expressions[0])};
}

std::string BreakpointList::text(Number number) const {
  const auto& [place, condition] = items_.at(number);
  return fmt::format("breakpoint {} {}{}\n", number, place.description,
                     condition ? " if " + condition->text : "");
}

std::string BreakpointList::text() const {
  std::string lines;
  for (const auto& [number, item] : items_) lines += text(number);
  return lines.empty() ? "there are no breakpoints\n" : lines;
}

bool BreakpointList::condition_holds(const Item& item, const Moment& moment) const {
  if (!item.condition) return true;
  const auto line = item.place.line_stops.find(moment.pc());
  if (line == item.place.line_stops.end())
    return calculator_.is_true(item.condition->expression, moment);
  return calculator_.is_true(item.condition->expression, line->second.before_line(moment, image_));
}

std::vector<BreakpointList::Hit> BreakpointList::hits(const Moment& moment) const {
  std::vector<Hit> found;
  for (const auto& [number, item] : items_) {
    if (!item.place.holds(moment)) continue;
    try {
      if (condition_holds(item, moment)) found.push_back({number, &item.place, ""});
    } catch (const NoValueYet&) {
      continue;
    } catch (const InputError& error) {
      found.push_back({number, &item.place,
                       fmt::format("its condition cannot be evaluated: {}\n", error.what())});
    }
  }
  return found;
}

std::vector<Cycle> BreakpointList::cycles() const {
  std::vector<Cycle> named;
  for (const auto& [number, item] : items_) {
    if (item.place.kind == Breakpoint::Kind::cycle) named.push_back(item.place.cycle);
  }
  return named;
}

const LineStop* BreakpointList::line_stop(const Moment& moment) const {
  for (const Hit& hit : hits(moment)) {
    if (!hit.place->line_stops.empty()) return &hit.place->line_stops.at(moment.pc());
  }
  for (const auto& [number, item] : items_) {
    if (!item.place.line_stops.empty() && item.place.holds(moment))
      return &item.place.line_stops.at(moment.pc());
  }
  return nullptr;
}

}  // namespace isovp
