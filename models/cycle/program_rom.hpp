#pragma once

#include <systemc>
#include <vector>

#include "models/cycle/signals.hpp"

namespace isovp {

/// The program memory and its decoder. The control unit's `fetch` is the address register of this
/// synchronous memory, so the word appears in the cycle that `fetch` names.
class ProgramRom final : public sc_core::sc_module {
 public:
  sc_core::sc_in<Fetch> fetch{"fetch"};
  sc_core::sc_out<Instruction> instruction{"instruction"};

  ProgramRom(const sc_core::sc_module_name& name, unsigned words);

  /// The host's port.
  void poke(RomAddress address, const Word& word) { words_[address] = word; }

 private:
  SC_HAS_PROCESS(ProgramRom);

  void drive_instruction();

  std::vector<Word> words_;
};

}  // namespace isovp
