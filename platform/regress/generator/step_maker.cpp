#include "platform/regress/generator/step_maker.hpp"

#include "models/bus/map/register_map.hpp"

namespace isovp {

using enum BusStep::Kind;

StepMaker::StepMaker(const Machine& machine, RandomChoices& random)
    : encoding(machine),
      rom_stride(machine.rom_stride()),
      word_bytes(machine.representation.limbs() * static_cast<unsigned>(sizeof(Limb))),
      script{.seed = random.word(), .steps = {}},
      machine_(machine),
      random_(random) {}

void StepMaker::write_with_strobes(std::uint32_t address, std::uint32_t value, unsigned strobes) {
  script.steps.push_back({write_some, address, value, strobes});
}

void StepMaker::set_limit(std::uint64_t cycles) {
  add(write, reg::limit_low, static_cast<std::uint32_t>(cycles));
  add(write, reg::limit_high, static_cast<std::uint32_t>(cycles >> 32));
}

void StepMaker::read_registers() {
  for (std::uint32_t at = 0; at < reg::registers_end; at += reg::beat_bytes) add(read, at);
}

void StepMaker::write_rom(RomAddress address, const RawWord& word) {
  for (unsigned at = 0; at < rom_stride; at += reg::beat_bytes)
    add(write, rom_address(address) + at, BitField{8 * at, 32}.take(word));
}

void StepMaker::write_words(RomAddress first, const std::vector<Word>& words) {
  for (const Word& word : words) write_rom(first++, encoding.encode(word));
}

void StepMaker::run_from(RomAddress entry) {
  add(write, reg::start, entry);
  add(finish);
  for (const std::uint32_t at : {reg::fault, reg::pc, reg::cycles_low}) add(read, at);
}

RawWord StepMaker::random_word(std::initializer_list<Opcode> opcodes) {
  for (;;) {
    RawWord raw =
        encoding.trimmed({random_.bits(), random_.bits(), random_.bits(), random_.bits()});
    // The later lanes have no write enable, and would otherwise almost always write.
    for (unsigned lane = 1; lane < machine_.design.lanes; ++lane) {
      if (!random_.one_in(8)) encoding.layout().lanes[lane].write.put(raw, idle_address);
    }
    const Word word = encoding.decode(raw);
    if (std::ranges::count(opcodes, word.opcode) != 0 && !word.writes()) return raw;
  }
}

std::uint32_t StepMaker::beat_in(std::uint32_t base, unsigned bytes) {
  return base + reg::beat_bytes * random_.below(bytes / reg::beat_bytes);
}

std::uint32_t StepMaker::ram_address(unsigned word) {
  return reg::ram_base + word * reg::ram_stride;
}

std::uint32_t StepMaker::rom_address(unsigned word) const {
  return reg::rom_base + word * rom_stride;
}

}  // namespace isovp
