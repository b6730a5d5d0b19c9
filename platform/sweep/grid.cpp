#include "platform/sweep/grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "models/design/design_keys.hpp"
#include "models/design/prime.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp::sweep {
namespace {

constexpr std::size_t most_points = 20'000;

/// Counts the text of values, which a range or a combination multiplies.
class TextBudget {
 public:
  void spend(std::string_view text) {
    spent_ += text.size();
    if (spent_ > most_mib << 20)
      throw InputError(fmt::format("this sweep's values take more than {} MiB as text", most_mib));
  }

 private:
  static constexpr std::size_t most_mib = 16;
  std::size_t spent_ = 0;
};

InputError range_refusal(std::string_view range, std::string_view cause) {
  return InputError(fmt::format("--vary: the range '{}' {}", range, cause));
}

std::string value_text(const mpz_class& value) { return value.get_str(); }
std::string value_text(double value) { return fmt::format("{:.12g}", value); }

/// Of a real number, `last` must allow for rounding.
template <typename Number>
std::vector<std::string> steps_of(std::string_view range, const Number& first, const Number& last,
                                  const Number& step, bool multiplies) {
  if (last < first) throw range_refusal(range, "ends before it starts");
  if (multiplies ? step <= 1 || first <= 0 : step <= 0)
    throw range_refusal(range, "never reaches its end");
  std::vector<std::string> values;
  TextBudget budget;
  for (Number value = first; value <= last;) {
    if (values.size() == most_points)
      throw range_refusal(range, fmt::format("has more than {} values", most_points));
    values.push_back(value_text(value));
    budget.spend(values.back());
    value = multiplies ? Number(value * step) : Number(first + step * Number(values.size()));
  }
  return values;
}

std::vector<std::string> range_values(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  const std::size_t dots = parts[0].find("..");
  const std::string_view stride = parts.size() == 2 ? parts[1] : "1";
  const bool multiplies = stride.starts_with('x');
  const std::array fields = {trim(parts[0].substr(0, dots)),
                             trim(dots == std::string_view::npos ? "" : parts[0].substr(dots + 2)),
                             trim(stride.substr(multiplies ? 1 : 0))};
  std::vector<mpz_class> wholes;
  std::vector<double> reals;
  for (const std::string_view field : fields) {
    const std::optional<mpz_class> whole = parse_integer(field);
    const std::optional<double> real = whole ? whole->get_d() : parse_real(field);
    if (!real || parts.size() > 2)
      throw range_refusal(text, "is not of the form 8..12, 8..32:4 or 64..1024:x2");
    if (whole) wholes.push_back(*whole);
    reals.push_back(*real);
  }
  if (wholes.size() == fields.size())
    return steps_of(text, wholes[0], wholes[1], wholes[2], multiplies);
  constexpr double rounding = 1e-12;
  return steps_of(text, reals[0], reals[1] + std::abs(reals[1]) * rounding, reals[2], multiplies);
}

std::vector<std::string> values_of(const Axis& axis, std::string_view item) {
  if (axis.key == "design" && item == "all") return design_names();
  if (axis.key == "prime") return {parse_prime(item).name};
  if (!axis.is_choice() && item.find("..") != std::string_view::npos) return range_values(item);
  return {std::string(item)};
}

void require_one_good_value(const Axis& axis) {
  for (const std::string& value : axis.values) {
    try {
      Design scratch;
      return override_design(scratch, axis.key + "=" + value);
    } catch (const InputError&) {
      if (&value == &axis.values.back()) throw;
    }
  }
}

Point moved(Point point, const Axis& axis, const std::string& value) {
  if (axis.key == "design") point.choice.design = value;
  if (axis.key == "prime") point.choice.prime = parse_prime(value);
  if (axis.key == "firmware") point.firmware = value;
  if (!axis.is_choice()) point.choice.overrides.push_back(axis.key + "=" + value);
  point.values.push_back(value);
  return point;
}

}  // namespace

Axis parse_axis(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw InputError(fmt::format("--vary takes KEY=A,B,C or KEY=FROM..TO, not '{}'", text));
  Axis axis{std::string(trim(text.substr(0, equals))), {}};
  if (const std::string nearest = did_you_mean(axis.key, {"design"}); !nearest.empty())
    throw InputError(fmt::format("--vary has no key '{}'{}", axis.key, nearest));
  std::set<std::string> seen;
  TextBudget budget;
  for (const std::string_view item : split(text.substr(equals + 1), ',')) {
    if (item.empty()) throw InputError(fmt::format("--vary {} has an empty value", axis.key));
    for (std::string& value : values_of(axis, item)) {
      budget.spend(value);
      if (seen.insert(value).second) axis.values.push_back(std::move(value));
    }
    if (axis.values.size() > most_points)
      throw InputError(fmt::format("this sweep has more than {} points", most_points));
  }
  return axis;
}

std::vector<Point> combine(const Point& start, const std::vector<Axis>& axes) {
  load_design(start.choice);
  std::vector<Point> points = {start};
  for (const Axis& axis : axes) {
    if (std::ranges::count(axes, axis.key, &Axis::key) > 1)
      throw InputError(fmt::format("--vary names {} twice; give its values in one list", axis.key));
    if (points.size() * axis.values.size() > most_points)
      throw InputError(fmt::format("this sweep has more than {} points", most_points));
    if (!axis.is_choice()) require_one_good_value(axis);
    if (axis.key == "design") {
      for (const std::string& name : axis.values) load_design({name, "", {}});
    }
    std::vector<Point> wider;
    TextBudget budget;
    for (const Point& point : points) {
      for (const std::string& value : axis.values) {
        wider.push_back(moved(point, axis, value));
        for (const std::string& assignment : wider.back().choice.overrides)
          budget.spend(assignment);
      }
    }
    points = std::move(wider);
  }
  return points;
}

}  // namespace isovp::sweep
