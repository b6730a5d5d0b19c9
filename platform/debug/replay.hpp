#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "models/execution/call_stack.hpp"
#include "models/execution/executor.hpp"
#include "platform/debug/recording.hpp"
#include "platform/debug/symbols.hpp"

namespace isovp {

/// The latest value under a name: the content of a RAM word, a uint, or 0 for a set flag.
struct NamedValue : Written {
  std::optional<std::uint32_t> number{};  ///< If set, the RAM word and its value do not apply.
  ByteRange place{};                      ///< Of a uint, in the buffer.

  [[nodiscard]] bool exists() const { return number || word != idle_address; }
};

/// A word that has run to its end.
struct FinishedWord {
  RomAddress pc = 0;
  Word resolved{};
};

/// The machine at the beginning of a cycle, with what only the debugger needs to know of it.
struct Moment : Executor {
  std::optional<FinishedWord> finished{};  ///< The word that ended with the cycle before.
  CallStack stack{};
  std::vector<NamedValue> named{};  ///< The latest value of each symbol. It outlasts its RAM word.
  std::vector<NamedValue> named_earlier{};  ///< And the one before that.
  std::optional<unsigned> number_place{};   ///< The bytes that the number register is a copy of.
};

/// What the user does to a run, at the beginning of a cycle.
struct Change {
  Cycle cycle = 0;
  std::string target;  ///< Names what it changes.
  std::function<void(Moment&)> apply;
};

/// Moves through a recorded run in both directions. It executes the run again outside SystemC,
/// whose time cannot go back, and goes back by starting from a checkpoint.
class Replay {
 public:
  using Condition = std::function<bool(const Moment&)>;

  /// All must outlive the replay.
  Replay(const Machine& machine, const Image& image, const Entry& entry, const Symbols& symbols,
         const Recording& recording);

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] const Entry& entry() const { return entry_; }
  [[nodiscard]] const Symbols& symbols() const { return symbols_; }

  [[nodiscard]] const Moment& now() const { return now_; }
  [[nodiscard]] Cycle last() const { return end_.last; }
  /// 0 if the run does not fail.
  [[nodiscard]] Cycle failure_cycle() const { return end_.failure_cycle; }
  [[nodiscard]] const std::string& failure() const { return end_.failure; }

  /// The changes lie at or before now(), and stay for every later pass through their cycles. Those
  /// that were made for later cycles are dropped. If one throws, nothing has changed.
  void change(const std::vector<Change>& changes);

  /// Stays within 1 and last().
  void go_to(Cycle cycle);

  // These go to the nearest other beginning of a word at which `stops` holds, or else to `limit`.
  void forward(const Condition& stops, Cycle limit);
  void backward(const Condition& stops, Cycle limit);

 private:
  struct End {
    Cycle last = 0;  ///< The first cycle that cannot be replayed: a fault, or after the run.
    Cycle failure_cycle = 0;
    std::string failure{};
  };

  /// Where data steers the program, only a run can find its end. This one stops at a hazard.
  End find_end();
  /// Forgets the checkpoints that a change in this cycle outdates, and goes to the one before.
  void rewind(Cycle cycle);
  void apply_changes();
  /// Executes the rest of the word, but nothing from cycle `limit` on.
  void advance(Cycle limit);
  void name_written_values(RomAddress pc, const Word& resolved);

  const Machine& machine_;
  const Image& image_;
  const Entry& entry_;
  const Symbols& symbols_;
  const Recording& recording_;
  End end_;
  std::multimap<Cycle, Change> changes_;
  Moment now_;
  std::map<Cycle, Moment> checkpoints_;
  Cycle checkpoint_spacing_;
  Cycle next_checkpoint_ = 0;
};

}  // namespace isovp
