#include "models/cycle/falu.hpp"

namespace isovp {

Falu::Falu(const sc_core::sc_module_name& name, const Machine& machine)
    : sc_module(name), machine_(machine), units_(machine), stages_(machine.longest_delay()) {
  SC_METHOD(on_clock);
  sensitive << clk.pos();
  dont_initialize();
  SC_METHOD(drive_result);
  sensitive << instruction;
}

void Falu::on_clock() {
  if (operands_valid_) {
    Stage& stage = stages_[edges_];
    stage.a = operand_a.read();
    stage.b = operand_b.read();
    stage.flag = flag.read();
  }
  operands_valid_ = instruction.read().word.issues();
  ++edges_;
}

void Falu::drive_result() {
  const Word& word = instruction.read().word;
  if (!word.writes()) return;
  const Result& selected = machine_.results[word.result];
  const Cycle issued = edges_ + 1 - selected.delay;
  units_.compute(selected, stages_[issued].operands(),
                 stages_[issued + machine_.transfer_cycles()].operands(), selected_);
  result.write(selected_);
}

}  // namespace isovp
