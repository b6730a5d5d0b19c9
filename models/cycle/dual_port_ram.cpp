#include "models/cycle/dual_port_ram.hpp"

namespace isovp {

DualPortRam::DualPortRam(const sc_core::sc_module_name& name, unsigned words,
                         RamAddress Word::* read_field)
    : sc_module(name), words_(words), read_field_(read_field) {
  SC_METHOD(on_clock);
  sensitive << clk.pos();
  dont_initialize();
}

void DualPortRam::on_clock() {
  const Word& word = instruction.read().word;
  if (word.*read_field_ != idle_address) read_data.write(words_[word.*read_field_]);
  if (word.writes()) words_[word.write] = write_data.read();
}

}  // namespace isovp
