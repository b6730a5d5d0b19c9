#include "models/cycle/control_unit.hpp"

#include <algorithm>
#include <utility>

#include "models/isa/opcodes.hpp"

namespace isovp {

ControlUnit::ControlUnit(const sc_core::sc_module_name& name, const Machine& machine,
                         Observer& observer)
    : sc_module(name),
      result("result", machine.write_lanes()),
      observer_(observer),
      sequencer_(machine.design),
      bytes_(machine) {
  SC_METHOD(on_clock);
  sensitive << clk.pos() << reset_n.neg();
  dont_initialize();
}

void ControlUnit::end_of_elaboration() {
  skipping_clock_ = dynamic_cast<SkippingClock*>(clk.get_interface());
}

Cycle ControlUnit::cycles_before_now() const {
  if (is_asleep_ && counted_at_ != sc_core::sc_time_stamp())
    return cycles_ + skipping_clock_->skipped();
  return cycles_ > 0 && counted_at_ == sc_core::sc_time_stamp() ? cycles_ - 1 : cycles_;
}

void ControlUnit::describe_cycle(TraceSample& sample) const {
  const Word& word = *instruction.read().word;
  sample.first = phase_ == 0;
  sample.flag = bytes_.flag();
  if (word.opcode == Opcode::load && phase_ + 1 == duration(word))
    sample.ram_writes[0] = {true, word.named(), bytes_.gathered()};
  constexpr std::array writers = {Opcode::store,        Opcode::squeeze, Opcode::copy,
                                  Opcode::exclusive_or, Opcode::pick,    Opcode::put};
  if (phase_ % 2 == 0 || std::ranges::count(writers, word.opcode) == 0) return;

  ByteUnit ahead = bytes_;
  ahead.tick(word, phase_, *operand_a.read().value);
  const bool has_own_address = word.opcode == Opcode::squeeze || word.opcode == Opcode::put;
  const unsigned address = has_own_address ? word.operand + phase_ / 2 : bytes_.cursor();
  sample.byte_write = true;
  sample.byte_address = address % static_cast<unsigned>(ahead.buffer().size());
  sample.byte_data = ahead.buffer()[sample.byte_address];
}

void ControlUnit::on_clock() {
  if (std::exchange(is_asleep_, false)) {
    const Cycle edges = skipping_clock_->skipped();
    cycles_ += edges;
    phase_ += static_cast<unsigned>(edges);
    skipping_clock_->skip(0);
  }
  if (!reset_n.read()) {
    request_ = start.read();
    sequencer_.stop(Fault::none);
    rom->fetch_nothing();
    return;
  }
  if (sequencer_.running()) end_cycle();
  if (!sequencer_.running() && start.read() != request_) begin_run();
}

void ControlUnit::begin_run() {
  request_ = start.read();
  sequencer_.start(request_.entry);
  bytes_.restart();
  cycles_ = phase_ = 0;
  observer_.on_start(request_.entry);
  flag.write(bytes_.flag());
  load_data.write(no_load);
  rom->fetch(1, request_.entry, bytes_.numbers());
}

void ControlUnit::end_cycle() {
  const Word& word = *instruction.read().word;
  const RomAddress pc = sequencer_.pc();
  ++cycles_;
  counted_at_ = sc_core::sc_time_stamp();
  WrittenValues written{};
  for (unsigned lane = 0; lane < result.size(); ++lane) {
    if (word.lanes[lane].writes()) written[lane] = result[lane].read().value;
  }
  if (phase_ == 0 &&
      observer_.on_step({cycles_, pc, word, written, bytes_.flag()}) == Verdict::stop) {
    return end_run(pc, Fault::stopped);
  }
  if (word.opcode != Opcode::datapath && word.opcode != Opcode::wait) {
    bytes_.tick(word, phase_, *operand_a.read().value);
    flag.write(bytes_.flag());
    if (word.opcode == Opcode::load) drive_load(word);
  }
  if (++phase_ == duration(word)) {
    phase_ = 0;
    bytes_.numbers().retire(word);
    sequencer_.advance(word, bytes_);
    if (!sequencer_.running()) return end_run(pc, sequencer_.fault());
    rom->fetch(cycles_ + 1, sequencer_.pc(), bytes_.numbers());
  }
  if (cycles_ == request_.limit) return end_run(pc, Fault::cycle_limit);
  if (phase_ != 0 && word.opcode == Opcode::wait) sleep_through(duration(word) - phase_ - 1);
}

void ControlUnit::sleep_through(Cycle edges) {
  if (request_.limit != 0) edges = std::min(edges, request_.limit - cycles_ - 1);
  if (skipping_clock_ == nullptr || edges == 0) return;
  skipping_clock_->skip(edges);
  is_asleep_ = true;
}

/// The RAM takes the word at the edge that ends the last cycle, so it is offered one edge earlier.
void ControlUnit::drive_load(const Word& word) {
  const unsigned cycles_left = duration(word) - 1 - phase_;
  load_data.write(cycles_left == 1 ? Data{&bytes_.gathered()} : no_load);
  if (cycles_left == 0) observer_.on_load(word.named(), bytes_.gathered());
}

void ControlUnit::end_run(RomAddress pc, Fault fault) {
  sequencer_.stop(fault);
  rom->fetch_nothing();
  completion.write({request_.serial, {cycles_, pc, fault}});
  observer_.on_finish(cycles_, fault);
}

}  // namespace isovp
