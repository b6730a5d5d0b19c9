#include "platform/regress/generator/branch_generator.hpp"

#include "models/execution/number_unit.hpp"
#include "models/isa/bit_field.hpp"
#include "models/isa/opcodes.hpp"
#include "models/reference/integers.hpp"
#include "platform/regress/digit_sums.hpp"

namespace isovp {
namespace {

constexpr unsigned largest_operand = (1U << operand_bits) - 1;

Action with_operand(Opcode opcode, unsigned operand) {
  return {{.opcode = opcode, .operand = operand}};
}

Action naming_word(Opcode opcode, unsigned word) {
  return {{.opcode = opcode, .lanes = {Lane{.read_a = static_cast<RamAddress>(word)}}}};
}

}  // namespace

unsigned single_bit_places(const Representation& form) {
  if (form.form == Form::radix) return form.digit_bits;
  return bits_of(form.form == Form::ffm ? root_of(form) - 1 : modulus(form));
}

void BranchGenerator::add_passage(Actions& actions, const Plan& plan) {
  switch (random_.below(make_.uses_bytes ? 9 : 4)) {
    case 0: return add_zero_test(actions);
    case 1: return add_counted_call(actions, plan);
    case 2:
    case 3: return add_indexed_operation(actions);
    case 4: return add_offsets(actions);
    case 5: return add_bits_down(actions);
    case 6: return add_loop(actions);
    default: return add_arithmetic(actions);
  }
}

void BranchGenerator::add_jump_over(Actions& actions, const Actions& skipped) {
  using enum Opcode;
  if (random_.one_in(2)) make_.uses_bytes ? add_bits_down(actions) : add_zero_test(actions);
  if (random_.one_in(4)) actions.push_back({{.opcode = reveal}});
  actions.push_back(
      {.word = {.opcode = random_.pick({jump, jump_if, jump_if, jump_unless, jump_unless}),
                .count = static_cast<std::uint32_t>(skipped.size())},
       .jumps_back = random_.one_in(3)});
  actions.insert(actions.end(), skipped.begin(), skipped.end());
}

void BranchGenerator::offset_some(Actions& passage) {
  Actions changed;
  for (const Action& action : passage) {
    if (takes_offset(action.word.opcode) && random_.one_in(2)) {
      add_with_offset(changed, action);
    } else {
      changed.push_back(action);
    }
  }
  passage = changed;
}

void BranchGenerator::add_ending(Actions& actions, Plan& plan) {
  if (make_.uses_bytes && random_.one_in(3)) add_every_shift(actions);
  if (random_.one_in(6)) add_walking_bit(actions, plan);
  if (random_.one_in(2)) add_last_index(actions);
}

/// Runs of ones make long carries.
unsigned BranchGenerator::random_operand() {
  const unsigned ones = largest_operand >> random_.below(operand_bits);
  return random_.pick(
      {0U, 1U, ones, ones / 2 + 1, ones & random_.word(), largest_operand & random_.word()});
}

std::uint32_t BranchGenerator::add_any_number(Actions& actions) {
  const unsigned operand = random_operand();
  actions.push_back(with_operand(Opcode::number, operand));
  if (!random_.one_in(3)) return operand;
  const unsigned places = random_.between(1, number_bits - operand_bits);
  actions.push_back(with_operand(Opcode::shift_left, places));
  return operand << places;
}

void BranchGenerator::add_with_offset(Actions& actions, Action action) {
  const unsigned places = make_.buffer_bytes * (action.word.opcode == Opcode::seek ? 8 : 1);
  action.word.operand = (action.word.operand - add_any_number(actions)) % places;
  action.has_offset = true;
  actions.push_back(action);
}

Action BranchGenerator::number_word(Opcode opcode) {
  return make_.byte_word(opcode, random_.one_in(2) ? number_bytes : make_.random_length());
}

/// The trace port shows the number only when it is put.
void BranchGenerator::add_arithmetic(Actions& actions) {
  using enum Opcode;
  for (unsigned left = random_.between(2, 6); left > 0; --left) {
    const Opcode opcode = random_.pick({number, shift_left, shift_right, get, add, subtract, mask});
    if (opcode == number) {
      add_any_number(actions);
    } else if (!reads_number(opcode)) {
      actions.push_back(with_operand(opcode, random_operand()));
    } else if (Action action = number_word(opcode); random_.one_in(2)) {
      actions.push_back(action);
    } else {
      // Its bytes are then the number itself, or another of the same edge cases.
      add_any_number(actions);
      actions.push_back(
          {{.opcode = put, .operand = action.word.operand, .count = action.word.count}});
      if (!random_.one_in(3)) add_any_number(actions);
      actions.push_back(action);
    }
    if (left == 1 || random_.one_in(2)) actions.push_back(number_word(put));
  }
}

void BranchGenerator::add_offsets(Actions& actions) {
  using enum Opcode;
  if (random_.one_in(3)) {
    // A word without an address uses the offset up too.
    add_any_number(actions);
    actions.push_back({{.opcode = offset}});
    actions.push_back(random_.one_in(2) ? Action{{.opcode = reveal}}
                                        : make_.random_operation(make_.random_kind()));
  } else {
    add_with_offset(actions, number_word(random_.pick({get, put, add, subtract, mask})));
  }
  actions.push_back(number_word(put));
}

void BranchGenerator::add_bits_down(Actions& actions) {
  using enum Opcode;
  const unsigned middle = (make_.place_for(3) + 1) % make_.buffer_bytes;
  const Action seeking = with_operand(seek, 8 * middle + random_.below(8));
  random_.one_in(2) ? add_with_offset(actions, seeking) : actions.push_back(seeking);
  for (unsigned left = random_.between(1, 6); left > 0; --left)
    actions.push_back({{.opcode = random_.pick({prior_bit, prior_bit, prior_bit, next_change})}});
}

/// The number counts down, until a subtraction borrows.
void BranchGenerator::add_loop(Actions& actions) {
  using enum Opcode;
  const unsigned stride = random_.between(1, 255);
  Action on_stride = number_word(put);
  actions.insert(actions.end(), {with_operand(number, stride), on_stride,
                                 with_operand(number, random_.below(6 * stride))});
  const unsigned operations = random_.below(5);
  actions.push_back({.word = {.opcode = jump_unless, .count = operations + 1}, .loops = true});
  for (unsigned i = 0; i < operations; ++i)
    actions.push_back(make_.random_operation(make_.random_kind()));
  on_stride.word.opcode = subtract;
  actions.insert(actions.end(), {on_stride, number_word(put)});
}

void BranchGenerator::add_zero_test(Actions& actions) {
  RamAddress word = random_.pick(make_.operands);
  if (has_two_zeros(machine_.representation)) {
    // Here 0 has two forms, and a user's unit may give either. Nothing writes these words.
    word = make_.operands[random_.between(1, ActionMaker::constant_words - 1)];
  } else if (random_.one_in(2)) {
    actions.push_back(make_.operation(OpKind::sub, make_.variables.front(), word, word));
    word = make_.variables.front();
  }
  actions.push_back(naming_word(Opcode::test_zero, word));
  if (random_.one_in(2)) actions.push_back(make_.random_operation(OpKind::select));
}

void BranchGenerator::add_counted_call(Actions& actions, const Plan& plan) {
  Action call{{.opcode = Opcode::call_times}};
  if (!plan.routines.empty()) {
    const auto last = static_cast<unsigned>(plan.routines.size() - 1);
    call.word.operand = random_.pick({0U, last});
    // Up to twice as many runs as a `call` can have.
    const unsigned many = plan.routines[call.word.operand].empty() ? 2U << random_.below(13) : 2;
    call.word.count = random_.pick({0U, 1U, many, random_.between(1, many)});
  }
  actions.push_back(call);
}

/// A `read_at` or `write_at` that reaches `target`, behind a `bound` that holds.
void BranchGenerator::add_index(Actions& actions, Opcode opcode, RamAddress target) {
  const unsigned index = random_.below(target);
  actions.push_back(with_operand(Opcode::number, index));
  if (random_.one_in(2))
    actions.push_back(with_operand(Opcode::bound, std::max(index + 1, random_operand())));
  actions.push_back(naming_word(opcode, target - index));
}

void BranchGenerator::add_indexed_operation(Actions& actions) {
  // No operation names this word as its target, so no other lane writes it in the same cycle.
  const RamAddress table = make_.operands.front();
  const bool writes = random_.one_in(2);
  if (writes) add_index(actions, Opcode::write_at, table);
  if (!writes || random_.one_in(2))
    add_index(actions, Opcode::read_at, random_.pick(make_.operands));
  // The addresses must wait through other words, and through those of other lanes.
  if (random_.one_in(3)) add_zero_test(actions);
  Action operation;
  do {
    operation = make_.random_operation(make_.random_kind());
    actions.push_back(operation);
  } while (machine_.results[operation.word.lanes[0].result].read_lane != 0);
  // Waiting for that write-back keeps a later conversion from taking its place.
  const RamAddress named = operation.word.lanes[0].write;
  actions.push_back(make_.operation(OpKind::add, named, named, table));
}

void BranchGenerator::add_every_shift(Actions& actions) {
  const Opcode shift = random_.pick({Opcode::shift_left, Opcode::shift_right});
  const Action get = make_.byte_word(Opcode::get, 2 * number_bytes);
  const unsigned behind = (get.word.operand + number_bytes) % make_.buffer_bytes;
  const Action put{{.opcode = Opcode::put, .operand = behind, .count = number_bytes}};
  for (unsigned places = 0; places < number_bits; ++places)
    actions.insert(actions.end(), {get, with_operand(shift, places), put});
}

/// Tests a word with one set bit, and doubles it, until the bit has been in every place.
void BranchGenerator::add_walking_bit(Actions& actions, Plan& plan) {
  const Representation& form = machine_.representation;
  Value lowest;
  form.set_digit(lowest, form.form == Form::radix ? random_.below(form.digits) : 0, 1);
  const RamAddress constant = make_.operands[1];
  const RamAddress word = make_.variables.front();
  plan.constants[constant] = element_of(form, lowest);

  const Action test = naming_word(Opcode::test_zero, word);
  const auto routine = static_cast<unsigned>(plan.routines.size());
  plan.routines.push_back({test, make_.operation(OpKind::add, word, word, word)});
  // The move comes behind any write-back to the word that is still in flight.
  actions.push_back(test);
  actions.push_back(make_.operation(OpKind::select, word, constant, constant));
  actions.push_back(
      {{.opcode = Opcode::call_times, .operand = routine, .count = single_bit_places(form)}});
}

/// Mostly a fault: just beyond the limit, or with the low bits of an index that would do.
void BranchGenerator::add_last_index(Actions& actions) {
  using enum Opcode;
  const unsigned ram_words = machine_.design.ram_words;
  const Opcode opcode = random_.pick({bound, bound, read_at, write_at});
  const unsigned limit =
      opcode == bound ? std::max(random_operand(), 1U) : random_.between(1, ram_words - 1);
  if (random_.one_in(2)) {
    // The last index that will do leaves an address waiting, which no later run may use.
    const bool holds = opcode != write_at && random_.one_in(3);
    actions.push_back(with_operand(number, holds ? limit - 1 : limit));
  } else {
    actions.push_back(with_operand(number, random_.pick({1U, largest_operand})));
    actions.push_back(
        with_operand(shift_left, random_.between(bits_for(limit + 1), number_bits - 1)));
  }
  actions.push_back(opcode == bound ? with_operand(bound, limit)
                                    : naming_word(opcode, ram_words - limit));
}

}  // namespace isovp
