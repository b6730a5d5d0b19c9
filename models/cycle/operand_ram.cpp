#include "models/cycle/operand_ram.hpp"

namespace isovp {

OperandRam::OperandRam(const sc_core::sc_module_name& name, const Machine& machine)
    : sc_module(name),
      write_data("write_data", machine.write_lanes()),
      operand_a("operand_a", machine.read_lanes()),
      operand_b("operand_b", machine.read_lanes()),
      machine_(machine),
      words_(machine.design.ram_words, machine.writes_in_flight()) {
  SC_METHOD(on_clock);
  sensitive << clk.pos();
  dont_initialize();
}

void OperandRam::on_clock() {
  const auto& [cycle, pc, word] = instruction.read();
  if (cycle == 1) read_free_from_ = write_free_from_ = 0;
  const bool shows_word = word->opcode == Opcode::store || word->opcode == Opcode::test_zero;
  if (shows_word && cycle >= read_free_from_) operand_a[0].write(output_for(word->named(), cycle));
  if (word->opcode == Opcode::load && load_data.read() != no_load)
    poke(word->named(), *load_data.read().value);
  if (word->opcode != Opcode::datapath) return;
  if (!machine_.design.bypass) read(*word, cycle);
  write(*word, cycle);
  if (machine_.design.bypass) read(*word, cycle);
}

void OperandRam::read(const Word& word, Cycle cycle) {
  if (!word.issues() || cycle < read_free_from_) return;
  for (unsigned index = 0; index < machine_.read_lanes(); ++index) {
    const Lane& lane = word.lanes[index];
    if (lane.reads()) operand_a[index].write(output_for(lane.read_a, cycle));
    if (lane.read_b != idle_address) operand_b[index].write(output_for(lane.read_b, cycle));
  }
  read_free_from_ = cycle + machine_.transfer_cycles();
  if (!machine_.shares_ports) return;
  write_free_from_ = read_free_from_;
  replaced_ = {};
}

void OperandRam::write(const Word& word, Cycle cycle) {
  if (!word.writes() || cycle < write_free_from_) return;
  for (unsigned lane = 0; lane < machine_.write_lanes(); ++lane) {
    const RamAddress address = word.lanes[lane].write;
    replaced_[lane] = {address, &words_[address]};
    if (address != idle_address) words_.overwrite(address) = *write_data[lane].read().value;
  }
  write_free_from_ = cycle + machine_.transfer_cycles();
  if (machine_.shares_ports) read_free_from_ = write_free_from_;
}

Data OperandRam::output_for(RamAddress address, Cycle cycle) const {
  if (cycle < write_free_from_ && !machine_.design.bypass) {
    for (const ReplacedWord& replaced : replaced_) {
      if (replaced.address == address && address != idle_address) return {replaced.content};
    }
  }
  return {&words_[address]};
}

}  // namespace isovp
