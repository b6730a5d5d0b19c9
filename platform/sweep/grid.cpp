#include "platform/sweep/grid.hpp"

#include <algorithm>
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

std::optional<double> range_number(std::string_view text) {
  text = trim(text);
  if (const std::optional<mpz_class> whole = parse_integer(text)) return whole->get_d();
  return parse_real(text);
}

std::vector<std::string> range_values(std::string_view text) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("--vary: the range '{}' {}", text, cause));
  };
  const std::vector<std::string_view> parts = split(text, ':');
  const std::size_t dots = parts[0].find("..");
  const std::string_view stride = parts.size() == 2 ? parts[1] : "1";
  const bool multiplies = stride.starts_with('x');
  const std::optional<double> first = range_number(parts[0].substr(0, dots));
  const std::optional<double> last =
      range_number(dots == std::string_view::npos ? "" : parts[0].substr(dots + 2));
  const std::optional<double> step = range_number(stride.substr(multiplies ? 1 : 0));
  if (parts.size() > 2 || !first || !last || !step)
    throw refusal("is not of the form 8..12, 8..32:4 or 64..1024:x2");
  if (*last < *first) throw refusal("ends before it starts");
  if (multiplies ? *step <= 1 || *first <= 0 : *step <= 0) throw refusal("never reaches its end");

  std::vector<std::string> values;
  constexpr double rounding = 1e-12;
  for (;;) {
    const auto steps = static_cast<double>(values.size());
    const double value = multiplies ? *first * std::pow(*step, steps) : *first + *step * steps;
    if (value > *last + std::abs(*last) * rounding) return values;
    if (values.size() == most_points)
      throw refusal(fmt::format("has more than {} values", most_points));
    values.push_back(fmt::format("{:.12g}", value));
  }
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
  if (const std::string nearest = nearest_name(axis.key, {"design"}); !nearest.empty())
    throw InputError(fmt::format("--vary has no key '{}'{}", axis.key, nearest));
  std::set<std::string> seen;
  for (const std::string_view item : split(text.substr(equals + 1), ',')) {
    if (item.empty()) throw InputError(fmt::format("--vary {} has an empty value", axis.key));
    for (std::string& value : values_of(axis, item)) {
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
    for (const Point& point : points) {
      for (const std::string& value : axis.values) wider.push_back(moved(point, axis, value));
    }
    points = std::move(wider);
  }
  return points;
}

}  // namespace isovp::sweep
