#include "platform/regress/generator/host_drills.hpp"

#include <bit>
#include <set>

#include "models/bus/map/register_map.hpp"
#include "models/execution/number_unit.hpp"
#include "platform/regress/generator/step_maker.hpp"

namespace isovp {
namespace {

using enum BusStep::Kind;

constexpr Word return_word{.returns = true};
/// Enough for the low bits of a count to run out, if its high bit is lost.
constexpr unsigned cut_off_cycles = 40;

/// Its program is a lone `return` in word 0, which is never loaded.
Plan plan_of(const StepMaker& steps) {
  return {.constants = {}, .routines = {{}}, .host = steps.script};
}

void run_words(StepMaker& steps, RomAddress first, const std::vector<Word>& words) {
  steps.write_words(first, words);
  steps.run_from(first);
}

Word get_number(unsigned address) {
  return {.opcode = Opcode::get, .operand = address, .count = number_bytes};
}

/// Sets the sequencer's registers, runs datapath words of random bits, and then shows them all. A
/// decoder that takes one of those words for a sequencer word changes something.
void run_through_noise(const Design& design, StepMaker& steps, RandomChoices& random) {
  using enum Opcode;
  constexpr unsigned noisy_words = 200;
  steps.add(write, reg::buffer_base, random.word());
  std::vector<Word> before = {{.opcode = seek, .operand = random.below(24)},
                              {.opcode = next_bit},
                              {.opcode = cursor, .operand = 4}};
  std::vector<Word> after = {{.opcode = next_change}, {.opcode = copy, .operand = 0, .count = 2}};
  if (design.hash != Hash::none) {
    before.push_back({.opcode = absorb, .operand = 0, .count = 4});
    after.insert(after.end(),
                 {{.opcode = pad}, {.opcode = permute}, {.opcode = squeeze, .count = 4}});
  }
  if (design.branches) {
    before.push_back(get_number(0));
    after.push_back({.opcode = put, .count = number_bytes});
  }
  after.push_back(return_word);

  const RomAddress first = random.between(1, design.rom_words - 2 * noisy_words);
  steps.write_words(first, before);
  auto next = static_cast<RomAddress>(first + before.size());
  for (const RomAddress end = next + noisy_words; next < end;) {
    const RawWord word = steps.random_word({datapath});
    if (!steps.encoding.decode(word).returns) steps.write_rom(next++, word);
  }
  steps.write_words(next, after);
  steps.run_from(first);
}

/// Routines that call each other from random places, so that they and their return addresses
/// have any bits.
class CallChain {
 public:
  CallChain(const Design& design, StepMaker& steps, RandomChoices& random)
      : design_(design), steps_(steps), random_(random) {}

  /// The innermost routine runs across a multiple of `boundary`.
  void run(unsigned calls, unsigned boundary) {
    RomAddress entry = place({Word{}, Word{}, return_word}, boundary);
    for (unsigned level = 0; level < calls; ++level) {
      const unsigned runs = level < 2 ? random_.between(1, 3) : 1;
      entry = place({{.opcode = Opcode::call, .operand = entry, .count = runs}, return_word},
                    1U << random_.below(bits_for(design_.rom_words)));
      if (design_.branches && random_.one_in(2))
        entry = place({{.opcode = Opcode::jump, .operand = entry}}, 1);
    }
    steps_.run_from(entry);
  }

 private:
  RomAddress place(const std::vector<Word>& words, unsigned boundary) {
    const auto length = static_cast<unsigned>(words.size());
    for (;; boundary = std::max(boundary / 2, 1U)) {
      const RomAddress first =
          boundary * random_.between(1, (design_.rom_words - 1) / boundary) - 1;
      const auto next_used = used_.lower_bound(first);
      if (first + length > design_.rom_words ||
          (next_used != used_.end() && *next_used < first + length)) {
        continue;
      }
      for (unsigned i = 0; i < length; ++i) used_.insert(first + i);
      steps_.write_words(first, words);
      return first;
    }
  }

  const Design& design_;
  StepMaker& steps_;
  RandomChoices& random_;
  std::set<RomAddress> used_ = {0};
};

}  // namespace

Plan bus_drill(const Machine& machine, RandomChoices& random) {
  const Design& design = machine.design;
  StepMaker steps(machine, random);
  if (random.one_in(2)) steps.add(back_pressure);
  steps.add(overlap);
  const auto ram_beat = [&] {
    return steps.beat_in(StepMaker::ram_address(random.between(1, design.ram_words - 1)),
                         steps.word_bytes);
  };
  for (const std::uint32_t home :
       {reg::irq_enable, reg::limit_low, reg::limit_high,
        steps.beat_in(reg::buffer_base, design.buffer_bytes), ram_beat(), ram_beat(),
        steps.beat_in(reg::rom_base, design.rom_words * steps.rom_stride)}) {
    // A write that lands in the wrong place shows when all are read back.
    steps.add(write, home, random.word());
    for (unsigned bit = 0; bit < 32; ++bit) {
      if (const std::uint32_t address = home ^ 1U << bit; address != reg::start)
        steps.add(write, address, random.word());
      if (random.one_in(2)) steps.add(read, home);
    }
    for (unsigned strobes = 0; strobes < BusStep::all_strobes; ++strobes)
      steps.write_with_strobes(home, random.word(), strobes);
    steps.add(wait);
    steps.add(read, home);
    for (unsigned bit = 0; bit < 32; ++bit) steps.add(read, home ^ 1U << bit);
    steps.add(wait);
  }
  for (unsigned bit = bits_for(design.rom_words); bit < 32; ++bit)
    steps.add(write, reg::start, 1U << bit | random.below(design.rom_words));

  const std::uint32_t word = StepMaker::ram_address(random.between(1, design.ram_words - 1));
  // Upward and then downward, since a later write hides what an earlier one did to its beat.
  for (const unsigned reversal : {0U, reg::ram_stride - reg::beat_bytes}) {
    for (const BusStep::Kind kind : {write, read}) {
      for (unsigned at = 0; at < reg::ram_stride; at += reg::beat_bytes)
        steps.add(kind, word + (at ^ reversal), kind == write ? random.word() : 0);
      steps.add(wait);
    }
  }
  return plan_of(steps);
}

Plan count_drill(const Machine& machine, RandomChoices& random) {
  StepMaker steps(machine, random);
  const RomAddress first = random.between(1, machine.design.rom_words - 8);
  const auto with_bit = [&](unsigned bit) { return (1ULL << bit) + random.between(1, 4); };
  const auto count_with_bit = [&](unsigned bit) { return static_cast<unsigned>(with_bit(bit)); };
  const auto count_bits = [&](Opcode opcode) {
    return bits_for(steps.encoding.max_count(info_of(opcode).operands));
  };

  steps.write_words(first, {{.opcode = Opcode::wait, .count = 12}, return_word});
  for (unsigned bit = 0; bit < 64; ++bit) {
    steps.set_limit(with_bit(bit));
    steps.run_from(first);
  }

  steps.set_limit(cut_off_cycles);
  for (unsigned bit = 0; bit < count_bits(Opcode::wait); ++bit)
    run_words(steps, first, {{.opcode = Opcode::wait, .count = count_with_bit(bit)}});

  // The callee makes a call of its own, so that the count passes through the stack.
  const RomAddress callee = first + 3;
  const bool can_nest = machine.design.call_depth > 1;
  steps.write_words(
      first + 2,
      {return_word,
       can_nest ? Word{.opcode = Opcode::call, .operand = callee + 1, .count = 1} : Word{},
       return_word});
  for (unsigned bit = 0; bit < count_bits(Opcode::call); ++bit) {
    run_words(steps, first + 1,
              {{.opcode = Opcode::call, .operand = callee, .count = count_with_bit(bit)}});
  }
  if (machine.design.branches) {
    steps.write_words(first, {get_number(0), {.opcode = Opcode::call_times, .operand = callee}});
    for (unsigned bit = 0; bit < number_bits; ++bit) {
      for (const unsigned runs : {1U << bit, count_with_bit(bit)}) {
        steps.add(write, reg::buffer_base, runs);
        steps.run_from(first);
      }
    }
  }
  return plan_of(steps);
}

Plan rom_drill(const Machine& machine, RandomChoices& random) {
  using enum Opcode;
  const Design& design = machine.design;
  StepMaker steps(machine, random);
  for (unsigned boundary = 1; boundary < design.rom_words; boundary *= 2)
    CallChain(design, steps, random).run(random.between(1, design.call_depth + 1), boundary);

  run_through_noise(design, steps, random);

  const RomAddress first = random.between(1, design.rom_words - 2);
  steps.write_words(first + 1, {return_word});
  for (unsigned turn = 0; turn < 200; ++turn) {
    steps.write_rom(first, turn % 4 != 0 ? steps.random_word({illegal})
                                         : steps.random_word({datapath, seek, cursor}));
    steps.run_from(first);
  }
  // The word before the ROM's end may differ from the last in any one bit, and must go on.
  for (unsigned bit = 0; bit < bits_for(design.rom_words); ++bit) {
    const RomAddress near_end = (design.rom_words - 1) ^ 1U << bit;
    if (near_end > 0 && near_end + 1 < design.rom_words)
      run_words(steps, near_end, {Word{}, return_word});
  }
  if (!std::has_single_bit(design.rom_words))
    run_words(steps, first, {{.opcode = call, .operand = design.rom_words, .count = 1}});
  return plan_of(steps);
}

Plan transfer_word_drill(const Machine& machine, RandomChoices& random) {
  StepMaker steps(machine, random);
  const RomAddress first = random.between(1, machine.design.rom_words - 2);
  steps.write_words(first + 1, {return_word});
  const auto address = [&] {
    const unsigned words = machine.design.ram_words;
    return static_cast<RamAddress>(random.pick(
        {random.between(1, words - 1), words - 1, 1U << random.below(bits_for(words))}));
  };
  for (unsigned turn = 0; turn < 1200; ++turn) {
    const auto index = static_cast<std::uint8_t>(random.below(machine.results.size()));
    const Result& result = machine.results[index];
    Word word{.operation = index};
    if (random.one_in(2)) {
      word.starts = 1U << result.unit;
      word.lanes[0] = {address(), address()};
    } else {
      word.lanes[0] = {.write = address(), .result = index};
      if (random.one_in(2)) word.lanes[1].write = address();
    }
    RawWord raw = steps.encoding.encode(word);
    for (unsigned flips = random.below(3); flips > 0; --flips)
      raw[0] ^= std::uint64_t{1} << random.below(machine.word_bits);
    const Word changed = steps.encoding.decode(raw);
    if (changed.opcode != Opcode::illegal &&
        (changed.opcode != Opcode::datapath || changed.writes()))
      continue;
    steps.write_rom(first, raw);
    steps.run_from(first);
  }
  return plan_of(steps);
}

Plan number_drill(const Machine& machine, RandomChoices& random) {
  using enum Opcode;
  StepMaker steps(machine, random);
  const RomAddress first = random.between(1, machine.design.rom_words - 4);
  const auto run_on = [&](std::uint32_t value, std::uint32_t other = 0) {
    steps.add(write, reg::buffer_base, value);
    steps.add(write, reg::buffer_base + number_bytes, other);
    steps.run_from(first);
  };
  const auto set_word = [&](const Word& word) { steps.write_words(first + 1, {word}); };
  steps.write_words(
      first,
      {get_number(0), Word{}, {.opcode = put, .operand = 0, .count = number_bytes}, return_word});
  for (const Opcode opcode : {add, subtract, mask}) {
    set_word({.opcode = opcode, .operand = number_bytes, .count = number_bytes});
    for (unsigned bit = 0; bit < number_bits; ++bit) {
      const std::uint32_t value = random.word();
      run_on(value, (opcode == add ? -value : value) ^ 1U << bit);
    }
  }
  for (unsigned bit = 0; bit < number_bits; ++bit) {
    const std::uint32_t limit = random.word() >> (number_bits - operand_bits);
    set_word({.opcode = bound, .operand = limit});
    run_on(limit ^ 1U << bit);
    run_on((limit - 1) ^ 1U << bit);

    const unsigned ram_words = machine.design.ram_words;
    const unsigned base = 1U << bit < ram_words ? 1U << bit : random.between(1, ram_words - 1);
    const unsigned first_outside = ram_words - base;
    set_word({.opcode = random.pick({read_at, write_at}),
              .lanes = {Lane{.read_a = static_cast<RamAddress>(base)}}});
    for (const unsigned index : {first_outside, first_outside - 1, (first_outside - 1) ^ 1U << bit})
      run_on(index);
  }
  return plan_of(steps);
}

}  // namespace isovp
