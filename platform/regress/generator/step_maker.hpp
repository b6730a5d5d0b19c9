#pragma once

#include <vector>

#include "models/isa/encoding.hpp"
#include "platform/regress/generator/random_choices.hpp"
#include "platform/regress/host_script.hpp"

namespace isovp {

/// Gathers the steps of a random host, and knows the addresses that they go to.
class StepMaker {
 public:
  /// Both must outlive it.
  StepMaker(const Machine& machine, RandomChoices& random);

  void add(BusStep::Kind kind, std::uint32_t address = 0, std::uint32_t value = 0) {
    script.steps.push_back({kind, address, value});
  }
  void write_with_strobes(std::uint32_t address, std::uint32_t value, unsigned strobes);
  void set_limit(std::uint64_t cycles);
  void read_registers();

  void write_rom(RomAddress address, const RawWord& word);
  void write_words(RomAddress first, const std::vector<Word>& words);
  /// Runs words that the host has written, and reads how the run ended.
  void run_from(RomAddress entry);

  /// Any bits at all that decode to one of these, and write nothing.
  RawWord random_word(std::initializer_list<Opcode> opcodes);

  std::uint32_t beat_in(std::uint32_t base, unsigned bytes);
  static std::uint32_t ram_address(unsigned word);
  [[nodiscard]] std::uint32_t rom_address(unsigned word) const;

  const Encoding encoding;
  const unsigned rom_stride;
  const unsigned word_bytes;  ///< Of a RAM word.
  HostScript script;

 private:
  const Machine& machine_;
  RandomChoices& random_;
};

}  // namespace isovp
