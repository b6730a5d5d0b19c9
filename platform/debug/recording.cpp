#include "platform/debug/recording.hpp"

#include <algorithm>

namespace isovp {

Recorder::Recorder(const Machine& machine) {
  recording_.ram.resize(machine.design.ram_words);
  recording_.buffer.resize(machine.design.buffer_bytes);
}

void Recorder::on_host_write(RamAddress address, const Value& value) {
  recording_.ram[address] = value;
}

void Recorder::on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) {
  std::ranges::copy(bytes, recording_.buffer.begin() + offset);
}

Verdict Recorder::on_step(const Step& step) {
  // A run that is abandoned never finishes.
  recording_.last = step.cycle;
  return Verdict::go_on;
}

void Recorder::on_finish(Cycle cycles, Fault fault) {
  recording_.last = fault == Fault::none ? cycles + 1 : cycles;
}

}  // namespace isovp
