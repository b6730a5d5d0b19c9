#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/debug/breakpoints.hpp"
#include "platform/debug/calculator.hpp"

namespace isovp {

/// The user's breakpoints and watches, with their numbers and conditions. A condition is an
/// expression as text, or empty for none. A bad condition or number throws InputError.
class BreakpointList {
 public:
  using Number = std::uint64_t;

  /// A breakpoint that stops the run.
  struct Hit {
    Number number;
    const Breakpoint* place;
    std::string remark;  ///< Whole lines; empty unless its condition cannot be evaluated.
  };

  /// Both must outlive the list.
  BreakpointList(const Image& image, const Calculator& calculator)
      : image_(image), calculator_(calculator) {}

  Number add(Breakpoint place, std::string_view condition);
  void set_condition(Number number, std::string_view condition);
  void remove(Number number);
  void clear() { items_.clear(); }

  /// Such as "breakpoint 2 in double if i == 3", as a line.
  [[nodiscard]] std::string text(Number number) const;
  /// The lines of all.
  [[nodiscard]] std::string text() const;

  /// Those whose place and condition hold at this moment.
  [[nodiscard]] std::vector<Hit> hits(const Moment& moment) const;
  /// The cycles that `break cycle` has named.
  [[nodiscard]] std::vector<Cycle> cycles() const;
  /// The breakpoint on a line that the moment stands at, if any. Of several at one word it is the
  /// first that stops the run, or else the first.
  [[nodiscard]] const LineStop* line_stop(const Moment& moment) const;

 private:
  struct Condition {
    std::string text;
    syntax::Expression expression;
  };
  struct Item {
    Breakpoint place;
    std::optional<Condition> condition;
  };

  [[nodiscard]] std::optional<Condition> parse_condition(std::string_view text) const;
  /// Of a moment at the item's place.
  [[nodiscard]] bool condition_holds(const Item& item, const Moment& moment) const;
  void require_known(Number number) const;

  const Image& image_;
  const Calculator& calculator_;
  std::map<Number, Item> items_;
  Number next_number_ = 1;
};

}  // namespace isovp
