#include "platform/regress/generator/host_generator.hpp"

#include <bit>

#include "models/bus/map/register_map.hpp"
#include "platform/regress/generator/step_maker.hpp"

namespace isovp {
namespace {

using enum BusStep::Kind;

class HostGenerator : private StepMaker {
 public:
  HostGenerator(const Machine& machine, const ProgramFootprint& footprint, RandomChoices& random)
      : StepMaker(machine, random),
        design_(machine.design),
        footprint_(footprint),
        random_(random),
        last_word_(design_.rom_words - 1) {}

  HostScript generate() {
    if (random_.one_in(3)) add(back_pressure);
    if (random_.one_in(2)) add(overlap);
    if (random_.one_in(2)) read_registers();
    add_accesses(random_.below(8));
    if (random_.one_in(2)) run_stray_words();
    if (design_.branches && random_.one_in(3)) run_stray_branch();
    if (random_.one_in(4)) run_into_reset();
    run_program();
    read_registers();
    read_back();
    add_accesses(random_.below(4));
    return script;
  }

 private:
  /// The ROM's last two words, and where to start.
  struct Stray {
    RawWord first, last;
    RomAddress entry;
  };

  std::uint32_t harmless_memory() {
    return random_.pick({beat_in(reg::buffer_base, design_.buffer_bytes),
                         beat_in(ram_address(footprint_.spare_word), word_bytes),
                         beat_in(rom_address(last_word_ - 1), 2 * rom_stride)});
  }

  /// Just outside something, unaligned, or with a stray high bit.
  std::uint32_t bad_address() {
    return random_.pick(
        {reg::registers_end, reg::buffer_base - reg::beat_bytes,
         reg::buffer_base + design_.buffer_bytes, ram_address(idle_address),
         ram_address(footprint_.spare_word) + word_bytes, ram_address(design_.ram_words),
         rom_address(design_.rom_words), harmless_memory() + random_.between(1, 3),
         reg::irq_enable + random_.between(1, 3), reg::irq_enable | 1U << random_.between(25, 31),
         harmless_memory() | 1U << random_.between(25, 31)});
  }

  /// These leave the program legal whether the machine is busy or not.
  void add_accesses(unsigned count) {
    for (unsigned i = 0; i < count; ++i) {
      const std::uint32_t address =
          random_.pick({harmless_memory(), harmless_memory(), bad_address(),
                        beat_in(0, reg::registers_end), beat_in(0, reg::registers_end)});
      const BusStep::Kind kind = random_.pick({read, write, write, write, write_some});
      std::uint32_t value = kind == read ? 0 : random_.word();
      if (kind != read && address == reg::start)
        value = design_.rom_words | (random_.one_in(2) ? 0 : value);
      if (kind == write_some) {
        write_with_strobes(address, value, random_.below(BusStep::all_strobes));
      } else {
        add(kind, address, value);
      }
      if (kind != read) add(read, address);
    }
  }

  /// Words that no legal program holds, at the very end of the ROM.
  void run_stray_words() {
    using enum Opcode;
    const RomAddress first = last_word_ - 1;
    const RawWord call_first = encoding.encode({.opcode = call, .operand = first, .count = 1});
    const RawWord ends = encoding.encode({.returns = true});
    const RawWord noisy = random_word({datapath, seek, clear, pad, permute, cursor});
    run_stray(random_.pick<Stray>({{random_word({illegal}), ends, first},
                                   {call_first, ends, first},
                                   {ends, call_first, last_word_},
                                   {noisy, {}, first},
                                   {noisy, ends, first}}));
  }

  /// The same with branch words, where two faults may apply at once.
  void run_stray_branch() {
    using enum Opcode;
    const RomAddress first = last_word_ - 1;
    const auto encode = [&](Opcode opcode, std::uint32_t operand) {
      return encoding.encode({.opcode = opcode, .operand = operand});
    };
    const RawWord ends = encoding.encode({.returns = true});
    const RawWord small_number = encode(number, random_.below(3));
    const RawWord noisy =
        random_word({reveal, number, shift_left, shift_right, bound, offset, read_at, write_at});
    const RawWord names_word_0 = encode(random_.pick({test_zero, read_at, write_at}), 0);
    const RawWord jumps_to_top =
        encode(random_.pick({jump, jump_if, jump_unless}), std::bit_ceil(design_.rom_words) - 1);
    run_stray(random_.pick<Stray>(
        {{small_number, encode(bound, 1), first},
         {small_number, encode(call_times, first), first},
         {ends, encode(random_.pick({jump_if, jump_unless}), first), last_word_},
         {jumps_to_top, ends, first},
         {names_word_0, ends, first},
         {noisy, ends, first}}));
  }

  void run_stray(const Stray& stray) {
    write_rom(last_word_ - 1, stray.first);
    write_rom(last_word_, stray.last);
    run_from(stray.entry);
  }

  void run_into_reset() {
    add(load);
    add(write, reg::irq_enable, 1);
    add(start);
    add(wait, 0, random_.below(random_.one_in(2) ? 20 : 200));
    add(reset);
    read_registers();
  }

  void run_program() {
    add(load);
    add(write, reg::limit_low, random_.one_in(6) ? random_.between(1, 300) : 0);
    add(write, reg::limit_high, random_.one_in(6) ? 1 : 0);
    add(write, reg::irq_enable, random_.one_in(4) ? 0 : 1);
    add(start);
    for (unsigned left = random_.below(4); left > 0; --left) {
      add(wait, 0, random_.below(30));
      add_accesses(random_.between(1, 3));
      add(read, reg::cycles_low);
      if (random_.one_in(4)) add(start);
    }
    add(finish);
    if (random_.one_in(2)) add(write, reg::status, reg::status_done);
  }

  void read_back() {
    const std::uint32_t word = ram_address(random_.pick(footprint_.words));
    for (unsigned at = 0; at < word_bytes; at += reg::beat_bytes) add(read, word + at);
    for (unsigned left = footprint_.window.length == 0 ? 0 : 4; left > 0; --left) {
      const unsigned byte = footprint_.window.offset + random_.below(footprint_.window.length);
      add(read, reg::buffer_base + byte % design_.buffer_bytes / reg::beat_bytes * reg::beat_bytes);
    }
    add(read, beat_in(reg::rom_base, 4 * rom_stride));
  }

  const Design& design_;
  const ProgramFootprint& footprint_;
  RandomChoices& random_;
  RomAddress last_word_;
};

}  // namespace

HostScript random_host_script(const Machine& machine, const ProgramFootprint& footprint,
                              RandomChoices& random) {
  return HostGenerator(machine, footprint, random).generate();
}

}  // namespace isovp
