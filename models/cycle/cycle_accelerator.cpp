#include "models/cycle/cycle_accelerator.hpp"

#include <utility>

namespace isovp {

CycleAccelerator::CycleAccelerator(const sc_core::sc_module_name& name, Machine description)
    : RegisterTarget(name, std::move(description)),
      rom_("rom", machine().design.rom_words),
      control_("control", machine(), observers()),
      ram_("ram", machine()),
      falu_("falu", machine()) {
  control_.clk(clk);
  control_.reset_n(reset_n);
  control_.start(start_);
  control_.instruction(instruction_);
  control_.operand_a(operand_a_[0]);
  control_.result(result_);
  control_.rom(rom_);
  control_.flag(flag_);
  control_.load_data(load_data_);
  control_.completion(completion_);

  rom_.instruction(instruction_);

  ram_.clk(clk);
  ram_.instruction(instruction_);
  ram_.load_data(load_data_);
  ram_.write_data(result_);
  ram_.operand_a(operand_a_);
  ram_.operand_b(operand_b_);

  falu_.instruction(instruction_);
  falu_.operand_a(operand_a_);
  falu_.operand_b(operand_b_);
  falu_.flag(flag_);
  falu_.result(result_);

  SC_METHOD(on_completion);
  sensitive << completion_;
  dont_initialize();
}

TraceSample CycleAccelerator::sample() const {
  TraceSample sample{.busy = busy(),
                     .done = done(),
                     .irq = irq.read(),
                     .fault = outcome().fault,
                     .running = instruction_.read().cycle != 0};
  if (!sample.running) return sample;
  sample.pc = instruction_.read().pc;
  sample.word = rom_word(sample.pc);
  control_.describe_cycle(sample);
  for (unsigned index = 0; index < max_lanes; ++index) {
    const Lane& lane = instruction_.read().word->lanes[index];
    if (lane.writes()) sample.ram_writes[index] = {true, lane.write, *result_[index].read().value};
  }
  return sample;
}

void CycleAccelerator::spend_cycles(unsigned cycles, sc_core::sc_time& delay) {
  if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  wait_cycles(clk, cycles);
}

void CycleAccelerator::start_core(RomAddress entry, Cycle limit,
                                  const sc_core::sc_time& /*delay*/) {
  start_.write({start_.read().serial + 1, entry, limit});
}

Cycle CycleAccelerator::cycles_so_far(const sc_core::sc_time& /*delay*/) const {
  return instruction_.read().cycle == 0 ? 0 : control_.cycles_before_now();
}

void CycleAccelerator::on_completion() {
  if (busy() && completion_.read().serial == start_.read().serial)
    finish(completion_.read().outcome);
}

}  // namespace isovp
