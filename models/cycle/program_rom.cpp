#include "models/cycle/program_rom.hpp"

namespace isovp {

ProgramRom::ProgramRom(const sc_core::sc_module_name& name, unsigned words)
    : sc_module(name), words_(words) {
  SC_METHOD(drive_instruction);
  sensitive << fetch;
}

void ProgramRom::drive_instruction() {
  const auto [cycle, pc] = fetch.read();
  instruction.write({cycle, cycle == 0 ? Word{} : words_[pc]});
}

}  // namespace isovp
