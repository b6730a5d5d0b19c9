#pragma once

#include <string_view>
#include <vector>

#include "platform/debug/calculator.hpp"
#include "platform/debug/line_stops.hpp"

namespace isovp {

/// The commands that show and change values, where a replay stands. Each takes the text after the
/// command's name, returns the values to show, and throws InputError.
class Inspector {
 public:
  /// `stop` is the breakpoint on a line that the replay stands at, or null. All must outlive it.
  Inspector(Replay& replay, const Views& views, const Calculator& calculator, const LineStop* stop)
      : replay_(replay), views_(views), calculator_(calculator), stop_(stop) {}

  [[nodiscard]] std::vector<ShownValue> variables() const { return views_.variables(seen()); }
  /// Names between spaces, or expressions between commas.
  [[nodiscard]] std::vector<ShownValue> print(std::string_view text) const;
  /// NAME = EXPRESSION.
  std::vector<ShownValue> set(std::string_view text);

 private:
  /// The moment whose names the user sees.
  [[nodiscard]] Moment seen() const;

  Replay& replay_;
  const Views& views_;
  const Calculator& calculator_;
  const LineStop* stop_;
};

}  // namespace isovp
