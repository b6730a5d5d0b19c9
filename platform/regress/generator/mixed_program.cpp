#include "platform/regress/generator/mixed_program.hpp"

#include "platform/regress/generator/boundary_values.hpp"
#include "platform/regress/generator/branch_generator.hpp"
#include "platform/regress/generator/host_generator.hpp"

namespace isovp {
namespace {

using Timing = Action::Timing;

constexpr unsigned longest_burst = 40;

/// Every program is legal by construction: each field word starts as a constant, a `store` follows
/// its conversion, and byte words stay in a window of the buffer that the program first fills.
class ProgramGenerator {
 public:
  ProgramGenerator(const Machine& machine, RandomChoices& random)
      : machine_(machine),
        random_(random),
        make_(machine, random),
        branches_(machine, random, make_) {}

  Plan generate() {
    const std::vector<mpz_class> values =
        boundary_values(machine_.representation, make_.operands.size(), random_);
    for (std::size_t i = 0; i < values.size(); ++i) plan_.constants[make_.operands[i]] = values[i];
    add_subroutines();

    Actions main;
    if (make_.uses_bytes) fill_window(main);
    for (unsigned left = random_.between(4, 12); left > 0; --left) {
      add_passage(main);
      if (has_branches() && random_.one_in(2)) add_branch_passage(main);
      if (machine_.shares_ports && random_.one_in(4)) add_shared_loads(main);
    }
    // What the sponge has absorbed shows only in what it gives.
    if (make_.uses_bytes && has_keccak()) fill_window(main);
    if (has_branches()) branches_.add_ending(main, plan_);
    plan_.routines.push_back(main);
    return plan_;
  }

  /// The bytes and words that the program writes, and a RAM word that it leaves alone.
  ProgramFootprint footprint() {
    return {.words = make_.variables,
            .spare_word = make_.claim_words(1).front(),
            .window = {make_.window, make_.uses_bytes ? make_.window_bytes : 0}};
  }

 private:
  [[nodiscard]] bool has_keccak() const { return machine_.design.hash != Hash::none; }
  [[nodiscard]] bool has_branches() const { return machine_.design.branches; }

  /// Each may call the one before it. Some programs use every place of the call stack.
  void add_subroutines() {
    const unsigned depth = machine_.design.call_depth;
    const bool is_deep = random_.one_in(6);
    const unsigned count = is_deep ? depth : random_.below(std::min(depth, 3U) + 1);
    for (unsigned index = 0; index < count; ++index) {
      Actions body;
      if (!is_deep && random_.one_in(2)) add_mixture(body, random_.between(1, 4));
      if (index > 0) {
        const unsigned runs = is_deep && index + 2 < count ? 1 : random_.between(1, 3);
        const Opcode opcode =
            has_branches() && random_.one_in(3) ? Opcode::call_times : Opcode::call;
        body.push_back({{.opcode = opcode, .operand = index - 1, .count = runs}});
      } else if (has_branches() && is_deep) {
        // With no run it needs no place on the stack, which is full here.
        body.push_back({{.opcode = Opcode::call_times}});
      }
      if (has_branches() && !is_deep && random_.one_in(3)) {
        Actions skipped;
        add_mixture(skipped, random_.below(3));
        branches_.add_jump_over(body, skipped);
      }
      if (!is_deep && make_.uses_bytes && random_.one_in(3)) add_bit_reads(body);
      if (random_.one_in(is_deep ? depth : 2)) add_mixture(body, 1);
      plan_.routines.push_back(body);
    }
  }

  void add_passage(Actions& actions) {
    switch (random_.below(!make_.uses_bytes ? 6 : machine_.has_load ? 12 : 11)) {
      case 0: return add_burst(actions);
      case 1: return add_chain(actions);
      case 2: return add_conversions(actions);
      case 3: return add_call_or_wait(actions);
      case 4:
      case 5: return add_mixture(actions, random_.between(3, 12));
      case 6: return add_bit_reads(actions);
      case 7: return has_keccak() ? add_hashing(actions) : add_conversions(actions);
      case 11: return add_loads(actions);
      default: return add_byte_moves(actions);
    }
  }

  /// Passages depend on no earlier one, so a jump may skip any.
  void add_branch_passage(Actions& actions) {
    if (random_.one_in(2)) return branches_.add_passage(actions, plan_);
    Actions passage;
    if (!random_.one_in(8)) add_passage(passage);
    if (make_.uses_bytes) branches_.offset_some(passage);
    if (random_.one_in(4)) add_branch_passage(passage);
    branches_.add_jump_over(actions, passage);
  }

  /// Fills one pipeline, or all lanes.
  void add_burst(Actions& actions) {
    const OpKind kind = random_.one_in(2) ? OpKind::mul : make_.random_kind();
    const unsigned length = machine_.shares_ports
                                ? 2 * machine_.design.mul.count + 2
                                : std::min(machine_.design.mul.latency + 2, longest_burst);
    const bool keeps_unit =
        machine_.design.lanes + machine_.design.mul.count > 2 && random_.one_in(2);
    for (unsigned i = 0; i < length; ++i) {
      Action action = make_.random_operation(kind);
      action.timing = Timing::at_once;
      if (keeps_unit && i > 0) {
        const auto& lanes = action.word.lanes;
        const Lane imaginary = lanes[1].reads() ? lanes[1] : Lane{lanes[0].read_b, lanes[0].read_a};
        action.word =
            make_.with_result(actions.back().word.lanes[0].result, {lanes[0], imaginary}).word;
      }
      actions.push_back(action);
    }
  }

  /// Each operation reads the one before in the cycle after its write, or in that very cycle, where
  /// only a bypass shows it.
  void add_chain(Actions& actions) {
    RamAddress latest = random_.pick(make_.operands);
    for (unsigned left = random_.between(2, 6); left > 0; --left) {
      Action action = make_.random_operation(make_.random_kind());
      (random_.one_in(2) ? action.word.lanes[0].read_a : action.word.lanes[0].read_b) = latest;
      if (random_.one_in(machine_.design.bypass ? 2 : 4)) action.timing = Timing::with_write;
      latest = action.word.lanes[0].write;
      actions.push_back(action);
    }
  }

  /// Each operation can start on the load that brings the imaginary parts of the one before. An
  /// inversion among them must take its units from that one, and hand them to the next.
  void add_shared_loads(Actions& actions) {
    const bool can_invert = machine_.design.invert_algorithm != Inverter::none;
    Lane latest;
    for (unsigned left = random_.between(2, 6); left > 0; --left) {
      const bool inverts = can_invert && random_.one_in(16);
      Action action = make_.random_operation(inverts ? OpKind::invert : make_.random_kind());
      action.timing = Timing::at_once;
      if (latest.reads()) {
        action.word.lanes[0].read_a = latest.read_a;
        action.word.lanes[0].read_b = latest.read_b;
      }
      latest = action.word.lanes[1];
      actions.push_back(action);
    }
  }

  void add_mixture(Actions& actions, unsigned length) {
    for (unsigned i = 0; i < length; ++i) {
      Action action = make_.random_operation(make_.random_kind());
      action.timing = random_.pick({Timing::after_write, Timing::at_once, Timing::at_once});
      action.gap = random_.one_in(4) ? random_.below(4) : 0;
      actions.push_back(action);
    }
  }

  void add_conversions(Actions& actions) {
    if (random_.one_in(3)) {
      const unsigned patience = std::min(machine_.conversion_delay() - 1, 200U);
      actions.push_back({{.resets_converter = true,
                          .lanes = {Lane{.read_a = random_.pick(make_.operands)}},
                          .count = random_.below(patience)}});
    }
    const unsigned count = random_.between(1, static_cast<unsigned>(make_.converted.size()));
    for (unsigned i = 0; i < count; ++i) {
      RamAddress source = random_.pick(make_.operands);
      if (random_.one_in(4)) {
        // In radix-R digits, x - x is p, the other form of zero.
        actions.push_back(make_.operation(OpKind::sub, make_.variables.front(), source, source));
        source = make_.variables.front();
      }
      actions.push_back(make_.operation(OpKind::convert, make_.converted[i], source, idle_address));
    }
    if (random_.one_in(2)) add_mixture(actions, 3);
    if (!make_.uses_bytes) return;
    const unsigned length = random_.one_in(2) ? make_.window_bytes : make_.random_length();
    actions.push_back(make_.cursor_for(length));
    actions.push_back({{.opcode = Opcode::store,
                        .lanes = {Lane{.read_a = make_.converted[random_.below(count)]}},
                        .count = length}});
  }

  /// With an operation in flight. A call waits until a multiplier without a pipeline is free.
  void add_call_or_wait(Actions& actions) {
    const bool adds = machine_.design.mul.interval > 1 && random_.one_in(2);
    actions.push_back(make_.random_operation(adds ? OpKind::add : OpKind::mul));
    // On shared ports, only the shortest call fits between a sum's load and its store.
    if (machine_.shares_ports && adds && !plan_.routines.empty() && plan_.routines[0].empty()) {
      Word& sum = actions.back().word;
      sum = make_.with_result(make_.results_of(OpKind::add).front(), {sum.lanes[0], {}}).word;
      actions.push_back({{.opcode = Opcode::call, .operand = 0, .count = 1}});
      return;
    }
    const unsigned many = 1U << random_.below(13);
    if (plan_.routines.empty() || random_.one_in(4)) {
      actions.push_back({{.opcode = Opcode::wait, .count = random_.between(1, many)}});
      return;
    }
    const auto last = static_cast<unsigned>(plan_.routines.size() - 1);
    const unsigned callee = random_.pick({0U, last, last});
    const unsigned runs = random_.between(1, plan_.routines[callee].empty() ? many : 2);
    actions.push_back({{.opcode = Opcode::call, .operand = callee, .count = runs}});
  }

  void fill_window(Actions& actions) {
    if (!has_keccak()) return fill_window_with_values(actions);
    actions.push_back({{.opcode = Opcode::pad}});
    actions.push_back({{.opcode = Opcode::permute}});
    actions.push_back(make_.byte_word(Opcode::squeeze, make_.window_bytes));
  }

  void fill_window_with_values(Actions& actions) {
    const unsigned value_bytes = (machine_.representation.word_bits() + 7) / 8;
    actions.push_back({{.opcode = Opcode::cursor, .operand = make_.window}});
    for (unsigned done = 0; done < make_.window_bytes; done += value_bytes) {
      const RamAddress word = make_.converted.front();
      actions.push_back(
          make_.operation(OpKind::convert, word, random_.pick(make_.operands), idle_address));
      actions.push_back({{.opcode = Opcode::store,
                          .lanes = {Lane{.read_a = word}},
                          .count = std::min(value_bytes, make_.window_bytes - done)}});
    }
  }

  /// Two in a row share the cursor, and the next word reads what the last has just written.
  void add_loads(Actions& actions) {
    const unsigned count = random_.between(1, 2);
    const unsigned length = random_.between(1, make_.window_bytes / count);
    actions.push_back(make_.cursor_for(count * length));
    RamAddress word = idle_address;
    for (unsigned i = 0; i < count; ++i) {
      word = random_.pick(make_.variables);
      actions.push_back(
          {{.opcode = Opcode::load, .lanes = {Lane{.read_a = word}}, .count = length}});
    }
    actions.push_back(make_.random_operation(make_.random_kind()));
    actions.back().word.lanes[0].read_a = word;
  }

  void add_bit_reads(Actions& actions) {
    actions.push_back(
        {{.opcode = Opcode::seek, .operand = 8 * make_.place_for(2) + random_.below(8)}});
    for (unsigned left = random_.between(1, 6); left > 0; --left) {
      actions.push_back({{.opcode = random_.pick({Opcode::next_bit, Opcode::next_change})}});
      if (random_.one_in(2)) actions.push_back(make_.random_operation(OpKind::select));
    }
  }

  void add_hashing(Actions& actions) {
    using enum Opcode;
    for (unsigned left = random_.between(2, 6); left > 0; --left) {
      const Opcode opcode = random_.pick({clear, pad, permute, absorb, absorb, squeeze, squeeze});
      actions.push_back(opcode == absorb || opcode == squeeze
                            ? make_.byte_word(opcode, make_.random_length())
                            : Action{{.opcode = opcode}});
    }
  }

  void add_byte_moves(Actions& actions) {
    using enum Opcode;
    const unsigned length = make_.random_length();
    const Action cursor_word = make_.cursor_for(length);
    Action move = make_.byte_word(random_.pick({copy, copy, exclusive_or, compare, pick}), length);
    actions.insert(actions.end(), {cursor_word, move});
    if (move.word.opcode == copy) {
      // The bytes are equal now, unless one is spoilt.
      if (random_.one_in(2)) {
        const unsigned spoilt =
            (cursor_word.word.operand + random_.below(length)) % make_.buffer_bytes;
        if (has_keccak()) {
          actions.push_back({{.opcode = squeeze, .operand = spoilt, .count = 1}});
        } else {
          actions.push_back({{.opcode = cursor, .operand = spoilt}});
          actions.push_back(make_.byte_word(exclusive_or, 1));
        }
      }
      move.word.opcode = compare;
      actions.insert(actions.end(), {cursor_word, move});
    }
    if (random_.one_in(2)) return;
    // Two words in a row share the cursor.
    actions.push_back(make_.cursor_for(4));
    actions.push_back(make_.byte_word(pick, 2));
    actions.push_back(make_.byte_word(random_.pick({copy, exclusive_or}), 2));
  }

  const Machine& machine_;
  RandomChoices& random_;
  ActionMaker make_;
  BranchGenerator branches_;
  Plan plan_;
};

}  // namespace

Plan mixed_program(const Machine& machine, RandomChoices& random) {
  ProgramGenerator program(machine, random);
  Plan plan = program.generate();
  plan.host = random_host_script(machine, program.footprint(), random);
  return plan;
}

}  // namespace isovp
