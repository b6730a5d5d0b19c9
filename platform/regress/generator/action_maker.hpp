#pragma once

#include <set>
#include <vector>

#include "platform/regress/generator/random_choices.hpp"
#include "platform/regress/plan.hpp"

namespace isovp {

using Actions = std::vector<Action>;

/// Chooses the RAM words and the window of the buffer that a random program uses, and makes single
/// actions that stay within them.
class ActionMaker {
 public:
  static constexpr unsigned constant_words = 6;

  /// Both must outlive it.
  ActionMaker(const Machine& machine, RandomChoices& random);

  /// Words that no earlier claim gave.
  std::vector<RamAddress> claim_words(unsigned count);

  /// The words of an operation. One in F_p has no use for the second.
  struct Parts {
    Lane real;
    Lane imaginary;
  };

  /// As indices into Machine::results, without the imaginary parts.
  [[nodiscard]] std::vector<std::uint8_t> results_of(OpKind kind) const;
  [[nodiscard]] Action with_result(std::uint8_t result, const Parts& parts) const;
  /// On any unit that can do it. One in F_p² takes the same words twice, and writes the real part.
  Action operation(OpKind kind, RamAddress write, RamAddress a, RamAddress b);
  Action random_operation(OpKind kind);
  OpKind random_kind();

  unsigned random_length();
  unsigned place_for(unsigned length);
  Action cursor_for(unsigned length);
  Action byte_word(Opcode opcode, unsigned length);

  const unsigned buffer_bytes;
  const unsigned window_bytes;
  const unsigned window;  ///< Its first byte. It may wrap round the buffer's end.
  const bool uses_bytes;

  /// Those that no operation names as its target, then the variables.
  std::vector<RamAddress> operands;
  std::vector<RamAddress> variables;
  std::vector<RamAddress> converted;

 private:
  void add_imaginary_parts(Word& word);

  const Machine& machine_;
  RandomChoices& random_;
  std::set<RamAddress> claimed_;
};

}  // namespace isovp
