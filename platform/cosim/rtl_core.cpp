#include "platform/cosim/rtl_core.hpp"

#include <algorithm>
#include <utility>

#include "models/bus/map/register_map.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "models/support/workers.hpp"
#include "platform/cosim/packed_value.hpp"
#include "platform/cosim/signal_groups.hpp"
#include "traces/vcd_importer.hpp"

namespace isovp {
namespace {

/// How long after START a run may be in coming.
constexpr unsigned start_patience = 256;

bool writes_as_named(const TraceSample& sample, const Word& word) {
  // Only the model knows which cycle of a `load` is its last.
  std::array<Lane, max_lanes> lanes = word.lanes;
  if (word.opcode == Opcode::load && sample.ram_writes[0].enabled) lanes[0].write = word.named();
  return std::ranges::equal(sample.ram_writes, lanes, [](const RamWrite& write, const Lane& lane) {
    return write.enabled == lane.writes() && write.address == lane.write;
  });
}

}  // namespace

/// The model if there is one, the trace port, the bus, and Verilator's view of the inner signals.
class RtlCore::Waves {
 public:
  Waves(Waveform& waveform, const RtlCore& core)
      : model_(core.audience_.lockstep != nullptr
                   ? std::make_unique<ModelSignals>(waveform, core.audience_.lockstep->model())
                   : nullptr),
        port_(waveform, core.machine_, "rtl"),
        bus_(waveform),
        inside_(waveform, core.rtl_->instance().dump(), "rtl.top", "clk_i") {}

  void update(const RtlCycle& now, RtlInstance& instance) {
    if (model_) model_->update();
    port_.set(now.sample);
    bus_.set(now.inputs, now.outputs);
    inside_.apply(instance.dump());
  }

 private:
  std::unique_ptr<ModelSignals> model_;
  SampleSignals port_;
  BusSignals bus_;
  VcdImporter inside_;
};

RtlCore::RtlCore(const Machine& machine, RtlLibrary library, const PowerUp& power_up,
                 const Audience& audience)
    : machine_(machine),
      encoding_(machine),
      library_(library),
      power_up_(power_up),
      audience_(audience),
      rtl_(powered_up()),
      has_rocc_(has_rocc_rtl(machine.design)),
      resolver_(machine.design),
      ram_(machine.design.ram_words) {
  if (audience.recorder != nullptr) {
    waves_ = std::make_unique<Waves>(audience.recorder->waveform(), *this);
  }
}

RtlCore::~RtlCore() = default;

std::unique_ptr<RtlLookahead> RtlCore::powered_up() const {
  return std::make_unique<RtlLookahead>(library_.instantiate(power_up_), has_spare_core());
}

void RtlCore::power_up_at_reset(const PowerUp& power_up) {
  power_up_ = power_up;
  wants_power_up_ = true;
}

void RtlCore::note_register_write(std::uint32_t offset, std::uint32_t value) {
  if (offset == reg::irq_enable) irq_enabled_ = (value & 1) != 0;
  if (offset != reg::start) return;
  awaits_run_ = !now_.outputs.done;  // A held response may outlast a short run.
  cycles_waited_ = 0;
}

void RtlCore::settle(bool reset_n) {
  if (!reset_n) {
    if (failure_ || wants_power_up_) {
      rtl_ = powered_up();
      if (audience_.lockstep != nullptr) audience_.lockstep->power_up();
      failure_.reset();
      wants_power_up_ = has_been_reset_ = false;
    }
    master_.abandon();
    rocc_.abandon();
    in_run_ = irq_enabled_ = awaits_run_ = false;
    run_cycles_ = 0;
  }
  if (failure_) return;

  RtlInputs& inputs = now_.inputs;
  inputs.rst_n = clock_.reset_n = reset_n;
  inputs.flip = 0;
  inputs.halt = false;
  master_.drive(inputs);
  if (has_rocc_) rocc_.drive(inputs);
  evaluate(false);
  if (reset_n && now_.outputs.running) {
    run_cycles_ = in_run_ ? run_cycles_ + 1 : 1;
    ++clock_.elapsed;
  }
  read_sample();
  judge_cycle();
  if (has_rocc_ && reset_n && !failure_) serve_rocc();

  if (audience_.lockstep != nullptr) audience_.lockstep->end_cycle(now_, clock_.elapsed);
  if (waves_ && audience_.recorder->wants(clock_)) {
    // Verilator shows the pins as they were at the latest evaluation.
    if (inputs.halt) evaluate(false);
    waves_->update(now_, rtl_->instance());
    audience_.recorder->write(clock_);
  }
  ++clock_.number;
}

void RtlCore::clock_edge() {
  if (failure_) return;
  // A launch in the last cycle of a run begins the next without a pause.
  const bool goes_on = now_.outputs.launch;
  evaluate(true);
  rocc_.end_cycle(now_.outputs);
  if (!now_.inputs.rst_n) has_been_reset_ = true;
  if (!in_run_) return;
  // With a model, the next comparison tells of these, and shows both sides.
  const bool is_alone = audience_.lockstep == nullptr;
  if (now_.outputs.running && !goes_on) {
    if (is_alone && now_.inputs.halt) breach("trace_halt_i did not end the run");
    return;
  }
  if (is_alone && !now_.outputs.done && !goes_on) breach("a run ended without `done`");
  in_run_ = awaits_run_ = false;
  outcome_ = {run_cycles_, now_.sample.pc, static_cast<Fault>(now_.outputs.fault)};
  audience_.observer.on_finish(run_cycles_, outcome_->fault);
}

void RtlCore::serve_rocc() {
  const RtlOutputs& out = now_.outputs;
  // Whether a routine follows may depend on the halt.
  if (now_.inputs.halt) evaluate(false);
  if (const std::string_view rule = rocc_.observe(out); !rule.empty()) return breach(rule);
  if (out.launch && audience_.lockstep != nullptr) audience_.lockstep->launch(rocc_.record.entry);
  if (!rocc_.active() || out.running || out.ram_write == 0) return;
  PackedBits bits{};
  rtl_->read_ram_data(bits);
  rocc_.record.items.push_back(
      {static_cast<RamAddress>(out.ram_address), unpack_value(machine_.representation, bits)});
}

void RtlCore::evaluate(bool clock) {
  try {
    rtl_->evaluate(clock, now_.inputs, now_.outputs);
  } catch (const std::runtime_error& error) {
    breach(error.what());
  }
}

void RtlCore::read_sample() {
  const RtlOutputs& out = now_.outputs;
  TraceSample& sample = now_.sample = {.busy = out.busy,
                                       .done = out.done,
                                       .irq = out.irq,
                                       .fault = static_cast<Fault>(out.fault),
                                       .running = out.running};
  if (!out.running) return;
  sample.first = out.first;
  sample.pc = out.pc;
  sample.word = out.word;
  sample.flag = out.flag;
  if (!in_run_) resolver_.restart();
  if (out.first || !in_run_) word_ = resolver_.resolve(encoding_.decode(out.word));
  if (out.byte_write) {
    sample.byte_write = true;
    sample.byte_address = out.byte_address;
    sample.byte_data = out.byte_data;
    resolver_.note_byte(out.byte_address, out.byte_data);
  }
  if (out.ram_write != 0) read_ram_writes();
}

void RtlCore::read_ram_writes() {
  const RtlOutputs& out = now_.outputs;
  const auto writes = [&](unsigned lane) { return (out.ram_write >> lane & 1) != 0; };
  for (unsigned lane = 0; lane < machine_.write_lanes(); ++lane) {
    const bool counts = writes(lane) && word_.lanes[lane].writes() && operations_to_error_ != 0 &&
                        now_.inputs.rst_n &&
                        machine_.results[word_.lanes[lane].result].is_field_operation();
    if (counts && --operations_to_error_ == 0) {
      now_.inputs.flip = static_cast<std::uint8_t>(1U << lane);
      evaluate(false);
    }
  }
  PackedBits bits{};
  rtl_->read_ram_data(bits);
  const unsigned address_bits = bits_for(machine_.design.ram_words);
  for (unsigned lane = 0; lane < machine_.write_lanes(); ++lane) {
    if (!writes(lane)) continue;
    const BitField address{lane * address_bits, address_bits};
    now_.sample.ram_writes[lane] = {true, static_cast<RamAddress>(address.take(out.ram_address)),
                                    unpack_value(machine_.representation, bits, lane)};
  }
}

void RtlCore::judge_cycle() {
  Lockstep* const lockstep = audience_.lockstep;
  if (lockstep != nullptr) {
    if (auto difference = lockstep->compare_control(now_)) fail(*difference);
  }
  if (!now_.inputs.rst_n) return;
  check_trace_port();
  if (const std::string_view rule = master_.observe(now_.inputs, now_.outputs); !rule.empty()) {
    breach(rule);
  }
  if (failure_ || !now_.sample.running) return;

  if (now_.sample.first) report_step();
  if (const RamWrite& write = now_.sample.ram_writes[0];
      write.enabled && word_.opcode == Opcode::load)
    audience_.observer.on_load(write.address, ram_[write.address] = write.data);
  if (lockstep != nullptr) {
    if (auto difference = lockstep->compare_data(now_)) fail(*difference);
  }
}

/// What the observers and a waiting driver rely on. Without a model nothing else would notice.
void RtlCore::check_trace_port() {
  const TraceSample& sample = now_.sample;
  if (!has_been_reset_) return breach("it was used before a reset");
  // A beat under way may be changing IRQ_ENABLE.
  const bool is_enabled = master_.active() ? sample.irq : irq_enabled_;
  if (sample.irq != (sample.done && is_enabled)) {
    return breach("the interrupt line is not `done` and IRQ_ENABLE");
  }
  if (!sample.running) {
    if (awaits_run_ && ++cycles_waited_ > start_patience) breach("START began no run");
  } else if (!writes_as_named(sample, word_)) {
    breach("the RAM write is not the one that the word names");
  }
}

void RtlCore::report_step() {
  const TraceSample& sample = now_.sample;
  if (!std::exchange(in_run_, true)) audience_.observer.on_start(sample.pc);
  WrittenValues written{};
  for (unsigned lane = 0; lane < max_lanes; ++lane) {
    const RamWrite& write = sample.ram_writes[lane];
    if (write.enabled) written[lane] = &(ram_[write.address] = write.data);
  }
  if (audience_.observer.on_step({run_cycles_, sample.pc, word_, written, sample.flag}) ==
      Verdict::stop) {
    now_.inputs.halt = true;
    if (audience_.lockstep != nullptr) audience_.lockstep->halt();
  }
}

void RtlCore::breach(std::string_view rule) {
  fail({.kind = RtlFailure::Kind::breach, .subject = std::string(rule)});
}

void RtlCore::fail(RtlFailure failure) {
  if (failure_) return;
  failure.cycle = run_cycles_;
  failure.elapsed = clock_.elapsed;
  // Where the program should be, if there is a model to say so.
  const TraceSample place =
      audience_.lockstep != nullptr ? audience_.lockstep->model().sample() : now_.sample;
  if (place.running) failure.pc = place.pc;
  if (place.running && !now_.sample.running) {
    ++failure.cycle;
    ++failure.elapsed;
  }
  failure_ = std::move(failure);
  if (audience_.lockstep != nullptr) audience_.lockstep->halt();
  if (audience_.recorder != nullptr) audience_.recorder->waveform().keep();
}

}  // namespace isovp
