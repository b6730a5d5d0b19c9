#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "platform/debug/breakpoint_list.hpp"
#include "platform/debug/inspector.hpp"

namespace isovp {

struct Reply {
  std::string text;
  std::vector<ShownValue> values;  ///< Those that the text shows.
};

/// The commands of `isovp debug`, on a recorded run.
class Debugger {
 public:
  /// All must outlive the debugger.
  Debugger(const Machine& machine, const Image& image, const Entry& entry,
           const Recording& recording);

  /// Carries out one line. A bad one throws InputError and changes nothing.
  Reply execute(std::string_view line);

  [[nodiscard]] std::string position() const { return views_.position(replay_.now()); }
  [[nodiscard]] Cycle cycle() const { return replay_.now().cycle(); }
  [[nodiscard]] RomAddress pc() const { return replay_.now().pc(); }
  [[nodiscard]] bool has_quit() const { return has_quit_; }

 private:
  using Words = std::span<const std::string_view>;
  enum class Direction : bool { backward, forward };

  struct Verb {
    std::string_view name;
    std::vector<std::string_view> aliases;
    std::string_view operands;
    std::size_t least;  ///< How many operands.
    std::size_t most;
    void (*act)(Debugger&, Words);
    std::string_view summary;
  };
  static const std::vector<Verb>& verbs();
  static const Verb& find_verb(std::string_view name);

  /// `operands` may end in `if` and a condition; `make` gets those before.
  void add_breakpoint(Words operands, const std::function<Breakpoint(Words)>& make);
  [[nodiscard]] Breakpoint breakpoint_at(Words operands) const;
  void set_condition(Words operands);

  /// Moves to where `arrives` holds, `times` times over, unless a breakpoint comes first.
  void travel(Direction direction, const Replay::Condition& arrives, std::uint64_t times = 1);
  void step(Direction direction, Words operands);
  void step_over_calls(Words operands);
  void finish();
  void tick(Direction direction, Words operands);
  void go_to(Cycle cycle);
  [[nodiscard]] Cycle limit(Direction direction) const;
  void report_position();

  /// The values as the user sees them here.
  [[nodiscard]] Inspector inspector();
  void show(const std::vector<ShownValue>& values);
  void help(Words operands);

  const Machine& machine_;
  const Image& image_;
  LineTable lines_;
  Symbols symbols_;
  Replay replay_;
  Views views_;
  Calculator calculator_;
  BreakpointList breakpoints_;
  Reply reply_;
  bool has_quit_ = false;
};

}  // namespace isovp
