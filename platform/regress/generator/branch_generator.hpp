#pragma once

#include "platform/regress/generator/action_maker.hpp"

namespace isovp {

/// How many doublings move a word's single set bit through all places of a radix-R digit, or of a
/// word in another form.
unsigned single_bit_places(const Representation& form);

/// Random passages of the words that need Design::branches. A passage that relies on the number
/// register sets it first.
class BranchGenerator {
 public:
  /// All three must outlive it.
  BranchGenerator(const Machine& machine, RandomChoices& random, ActionMaker& make)
      : machine_(machine), random_(random), make_(make) {}

  /// For the entry. It may call the routines of `plan`.
  void add_passage(Actions& actions, const Plan& plan);
  /// Appends a jump that may be taken or not, and then what it skips.
  void add_jump_over(Actions& actions, const Actions& skipped);
  /// Makes some words of a passage that has no use for the number reach their bytes by an `offset`.
  void offset_some(Actions& passage);
  /// What may end the entry: long sweeps, and an index at or beyond its limit.
  void add_ending(Actions& actions, Plan& plan);

 private:
  unsigned random_operand();
  std::uint32_t add_any_number(Actions& actions);
  void add_with_offset(Actions& actions, Action action);
  Action number_word(Opcode opcode);
  void add_arithmetic(Actions& actions);
  void add_offsets(Actions& actions);
  void add_bits_down(Actions& actions);
  void add_loop(Actions& actions);
  void add_zero_test(Actions& actions);
  void add_counted_call(Actions& actions, const Plan& plan);
  void add_index(Actions& actions, Opcode opcode, RamAddress target);
  void add_indexed_operation(Actions& actions);
  void add_every_shift(Actions& actions);
  void add_walking_bit(Actions& actions, Plan& plan);
  void add_last_index(Actions& actions);

  const Machine& machine_;
  RandomChoices& random_;
  ActionMaker& make_;
};

}  // namespace isovp
