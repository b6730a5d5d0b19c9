#include "platform/regress/generator/drills.hpp"

#include <numeric>

#include "models/arith/keccak.hpp"
#include "models/bus/map/register_map.hpp"
#include "models/isa/encoding.hpp"
#include "models/reference/integers.hpp"
#include "platform/regress/generator/action_maker.hpp"
#include "platform/regress/generator/operand_solver.hpp"

namespace isovp {
namespace {

constexpr unsigned most_drilled_pairs = 120;
constexpr unsigned most_inversions = 12;
constexpr unsigned most_ram_operations = 3000;
/// For what a drill adds after it has last asked for room.
constexpr unsigned spare_actions = 48;

/// A program of one routine, under a host that only runs it.
class Drill {
 public:
  Drill(const Machine& machine, RandomChoices& random)
      : make(machine, random), machine_(machine), random_(random) {
    free_words_.resize(machine.design.ram_words - 1);
    std::iota(free_words_.begin(), free_words_.end(), 1);
    random.shuffle(free_words_);
    plan_.host.seed = random.word();
  }

  [[nodiscard]] bool has_room(unsigned ram_words = 0) const {
    // An operation may take a ROM word for each read and write-back, and a `wait` behind each.
    const unsigned most_words_of_action = machine_.shares_ports ? 6 : 4;
    return free_words_.size() >= ram_words &&
           (actions_.size() + spare_actions) * most_words_of_action < machine_.design.rom_words;
  }

  RamAddress claim_word() {
    const RamAddress word = free_words_.back();
    free_words_.pop_back();
    return word;
  }

  RamAddress constant(const mpz_class& element) {
    const RamAddress word = claim_word();
    plan_.constants[word] = element;
    return word;
  }

  /// Computes a word that no constant can be.
  RamAddress operand(const SolvedOperand& solved, RamAddress zero) {
    const Representation& form = machine_.representation;
    if (!solved.is_lazy) return constant(solved.element);
    const auto computed = [&](OpKind kind, RamAddress word, RamAddress a, RamAddress b) {
      add(make.operation(kind, word, a, b));
      return word;
    };
    if (form.form == Form::radix) {
      const RamAddress word = constant(solved.element);
      return computed(OpKind::sub, word, word, zero);
    }
    // Modulo 2p, 0 - (p - x) is x + p. The word p itself is a sum.
    const mpz_class& p = machine_.prime.value;
    const RamAddress word = constant(solved.element == 0 ? 1 : mpz_class(p - solved.element));
    return solved.element == 0 ? computed(OpKind::add, word, word, constant(p - 1))
                               : computed(OpKind::sub, word, zero, word);
  }

  RamAddress random_constant() { return constant(random_.below(machine_.prime.value)); }

  void add(const Action& action) { actions_.push_back(action); }

  /// The address wraps round the buffer.
  void add_bytes(Opcode opcode, unsigned address, unsigned length = 0) {
    add({{.opcode = opcode, .operand = address % make.buffer_bytes, .count = length}});
  }

  /// Converts the word in its place.
  void store(RamAddress word, unsigned address, unsigned length) {
    add(make.operation(OpKind::convert, word, word, idle_address));
    add_bytes(Opcode::cursor, address);
    add({{.opcode = Opcode::store, .lanes = {Lane{.read_a = word}}, .count = length}});
  }

  /// Writes the bytes from `address` on: a random value, and then copies of what there is.
  void fill(unsigned address, unsigned length) {
    // An odd period, so that addresses a power of two apart differ.
    const unsigned period = std::min((value_bytes() - 1) | 1, length);
    store(random_constant(), address, period);
    for (unsigned done = period; done < length; done *= 2)
      add_bytes(Opcode::copy, address, std::min(done, length - done));
  }

  /// The bytes that any integer can fill and stay below p.
  [[nodiscard]] unsigned value_bytes() const {
    return std::max((bits_of(machine_.prime.value) - 1) / 8, 1U);
  }

  Plan finish() {
    plan_.routines.push_back(actions_);
    plan_.host.steps.push_back({BusStep::Kind::finish});
    plan_.host.steps.push_back({BusStep::Kind::read, reg::cycles_low});
    return plan_;
  }

  ActionMaker make;

 private:
  const Machine& machine_;
  RandomChoices& random_;
  std::vector<RamAddress> free_words_;
  Actions actions_;
  Plan plan_;
};

}  // namespace

Plan operand_drill(const Machine& machine, OpKind kind, RandomChoices& random) {
  Drill drill(machine, random);
  const RamAddress zero = drill.constant(0);
  const RamAddress target = drill.claim_word();
  const RamAddress imaginary_target = machine.shares_ports ? drill.claim_word() : idle_address;
  const bool is_unary = kind == OpKind::convert || kind == OpKind::invert;
  const unsigned pairs = kind == OpKind::invert ? most_inversions
                         : machine.shares_ports ? most_drilled_pairs / 4
                                                : most_drilled_pairs;
  Lane before = {zero, zero};
  for (unsigned pair = 0; pair < pairs && drill.has_room(machine.shares_ports ? 4 : 2); ++pair) {
    const auto [a, b] = solve_operands(machine.representation, kind, random);
    const RamAddress a_word = drill.operand(a, zero);
    const RamAddress b_word = is_unary ? idle_address : drill.operand(b, zero);
    const Lane real = drill.make.operation(kind, target, a_word, b_word).word.lanes[0];
    // Each pair serves as real parts, and then as the imaginary parts of the next.
    before.write = imaginary_target;
    for (const std::uint8_t result : drill.make.results_of(kind))
      drill.add(drill.make.with_result(result, {real, before}));
    before = real;
  }
  return drill.finish();
}

Plan ram_drill(const Machine& machine, RandomChoices& random) {
  Drill drill(machine, random);
  // The target of each operation so far.
  std::vector<RamAddress> targets = {drill.random_constant(), drill.random_constant()};
  const auto operand = [&] {
    const std::size_t among = random.one_in(2) ? targets.size() : 4 * machine.design.lanes;
    return targets.rbegin()[random.below(std::min(among, targets.size()))];
  };
  while (targets.size() < most_ram_operations / machine.transfer_cycles() && drill.has_room()) {
    const RamAddress a = operand();
    const RamAddress b = operand();
    const bool is_new = drill.has_room(1);
    targets.push_back(is_new ? drill.claim_word() : random.pick(targets));
    // Sums never dwindle to 0, as differences of equal words would.
    Action action = drill.make.operation(OpKind::add, targets.back(), a, b);
    // Once every word has a content, a read may meet its write or come before it.
    if (!machine.shares_ports &&
        targets.size() > machine.design.ram_words + 4 * machine.longest_delay())
      action.timing = random.pick({Action::Timing::with_write, Action::Timing::at_once});
    drill.add(action);
  }
  return drill.finish();
}

Plan compare_drill(const Machine& machine, RandomChoices& random) {
  Drill drill(machine, random);
  const unsigned longest = std::min(drill.value_bytes(), drill.make.buffer_bytes / 2);
  for (unsigned turn = 0; turn < 32 && drill.has_room(2); ++turn) {
    const unsigned length = random.between(1, longest);
    const unsigned first = random.below(drill.make.buffer_bytes);
    const unsigned byte = random.pick({0U, length - 1, random.below(length)});
    const mpz_class number = random.below(mpz_class(mpz_class(1) << 8 * length));
    const mpz_class other = number ^ mpz_class(1) << (8 * byte + turn % 8);
    drill.store(drill.constant(number % machine.prime.value), first, length);
    drill.store(drill.constant(other % machine.prime.value), first + length, length);
    drill.add_bytes(Opcode::cursor, first);
    drill.add_bytes(Opcode::compare, first + length, length);
  }
  return drill.finish();
}

Plan padding_drill(const Machine& machine, RandomChoices& random) {
  Drill drill(machine, random);
  const unsigned filled = std::min<unsigned>(shake256_rate, drill.make.buffer_bytes);
  const unsigned first = random.below(drill.make.buffer_bytes);
  drill.fill(first, filled);
  // From the last byte down, since there the padding's two ends meet.
  for (unsigned position = shake256_rate; position-- > 0 && drill.has_room();) {
    drill.add({{.opcode = Opcode::clear}});
    for (unsigned done = 0; done < position; done += filled)
      drill.add_bytes(Opcode::absorb, first, std::min(filled, position - done));
    drill.add({{.opcode = Opcode::pad}});
    drill.add({{.opcode = Opcode::permute}});
    drill.add_bytes(Opcode::squeeze, first + random.below(filled - 3), 4);
  }
  return drill.finish();
}

Plan length_drill(const Machine& machine, RandomChoices& random) {
  Drill drill(machine, random);
  const unsigned size = drill.make.buffer_bytes;
  const RamAddress word = drill.claim_word();
  drill.fill(random.below(size), size);

  std::vector<Opcode> opcodes;
  for (const OpcodeInfo& info : opcodes_of(machine)) {
    if (info.is_bytewise()) opcodes.push_back(info.opcode);
  }
  random.shuffle(opcodes);
  // These two write mostly zeros, which would hide what the others do.
  std::ranges::stable_partition(
      opcodes, [](Opcode opcode) { return opcode != Opcode::store && opcode != Opcode::put; });
  for (const Opcode opcode : opcodes) {
    const unsigned length = random.one_in(3) ? size : random.between(1, size);
    const unsigned cursor = random.below(size);
    if (opcode == Opcode::store) {
      drill.store(drill.random_constant(), cursor, length);
      continue;
    }
    drill.add_bytes(Opcode::cursor, cursor);
    if (opcode == Opcode::load) {
      drill.add({{.opcode = opcode, .lanes = {Lane{.read_a = word}}, .count = length}});
    } else {
      // Bytes equal themselves, so that a `compare` goes on to its last.
      drill.add_bytes(opcode, opcode == Opcode::compare ? cursor : random.below(size), length);
    }
    // The sponge and the number show only in what they write.
    if (opcode == Opcode::absorb) drill.add_bytes(Opcode::squeeze, cursor, std::min(size, 16U));
    if (reads_number(opcode)) drill.add_bytes(Opcode::put, cursor, 4);
  }
  // The bit pointer passes every power of two, upward and with branches downward.
  for (unsigned boundary = 8; boundary <= 8 * size; boundary *= 2) {
    drill.fill(boundary / 8 + size - 1, 2);
    drill.add({{.opcode = Opcode::seek, .operand = boundary - 2}});
    for (unsigned bit = 0; bit < 6; ++bit) drill.add({{.opcode = Opcode::next_bit}});
    for (unsigned bit = 0; bit < 9 && machine.design.branches; ++bit)
      drill.add({{.opcode = Opcode::prior_bit}});
    if (!drill.has_room(1)) break;
  }
  return drill.finish();
}

Plan long_run(const Machine& machine, unsigned bits, RandomChoices& random) {
  Drill drill(machine, random);
  const unsigned longest = Encoding(machine).max_count(info_of(Opcode::wait).operands);
  const unsigned cycles = std::min((1U << bits) + random.between(1, 1000), longest);
  drill.add({{.opcode = Opcode::wait, .count = cycles}});
  if (machine.design.branches) drill.add({{.opcode = Opcode::call_times, .count = cycles / 8}});
  Plan plan = drill.finish();
  plan.routines.insert(plan.routines.begin(), Actions{});
  // Waiting is quicker to simulate than polling.
  std::vector<BusStep>& steps = plan.host.steps;
  steps.insert(std::ranges::find(steps, BusStep::Kind::finish, &BusStep::kind),
               {.kind = BusStep::Kind::wait, .value = cycles});
  return plan;
}

}  // namespace isovp
