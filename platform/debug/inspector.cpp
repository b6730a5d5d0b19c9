#include "platform/debug/inspector.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <tuple>

#include "models/support/text.hpp"
#include "platform/debug/assignment.hpp"

namespace isovp {
namespace {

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

}  // namespace

Moment Inspector::seen() const {
  return stop_ == nullptr ? replay_.now() : stop_->before_line(replay_.now(), replay_.image());
}

std::vector<ShownValue> Inspector::print(std::string_view text) const {
  const Moment now = seen();
  std::vector<ShownValue> shown;
  const auto add_named = [&](std::string_view name) {
    std::ranges::move(views_.values(name, now), std::back_inserter(shown));
  };
  const std::vector<std::string_view> words = split_words(text);
  const bool are_names = std::ranges::all_of(words, [&](std::string_view word) {
    return is_plain_name(word) &&
           (word.back() != ']' || !views_.names_bytes(word.substr(0, word.rfind('['))));
  });
  if (are_names) {
    std::ranges::for_each(words, add_named);
    return shown;
  }
  for (const std::string_view item : items_of(text)) {
    const syntax::Expression expression = calculator_.parse(item).front();
    if (const std::string name = calculator_.path(expression, now); !name.empty()) {
      add_named(name);
    } else {
      shown.push_back(calculator_.evaluate(expression, now).shown(std::string(item)));
    }
  }
  return shown;
}

std::vector<ShownValue> Inspector::set(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw InputError("`set` takes NAME = EXPRESSION");
  if (!replay_.now().running()) throw InputError("the run is over; go back first");
  const Moment now = seen();

  const std::string_view target = trim(text.substr(0, equals));
  const std::vector<syntax::Expression> targets = calculator_.parse(target);
  const std::string name = targets.size() == 1 ? calculator_.path(targets[0], now) : "";
  if (name.empty())
    throw InputError("only a variable, an input or output, a RAM word or a register can be set");
  std::ignore = views_.values(name, now);  // It refuses a name that means nothing here.

  // Two values make an fp2, as `print` shows one.
  std::vector<syntax::Expression> parts = calculator_.parse(text.substr(equals + 1));
  const Quantity value = calculator_.evaluate(
      parts.size() == 1 ? parts[0]
                        : syntax::Expression{syntax::Expression::Kind::call, {}, "fp2", parts},
      now);

  const Cycle from = now.cycle() - (stop_ == nullptr ? 0 : stop_->since_line);
  replay_.change(Assignment(replay_, now, from).changes(views_.scope_of(name, now) + name, value));
  return views_.values(name, seen());
}

}  // namespace isovp
