#include "platform/systems/multiplier_traces.hpp"

#include <fmt/format.h>

#include "models/reference/integers.hpp"
#include "traces/sample_signals.hpp"
#include "traces/wave_recorder.hpp"

namespace isovp {

/// A line for each product, stamped with its first cycle.
class MultiplierTraces::Log final : public RunTrace {
 public:
  Log(const std::string& path, TraceWindow window, const Machine& machine, const Image& image)
      : RunTrace(path, window, machine, image) {
    set_frame(
        fmt::format("# isovp product log 1: {} with {}\n", machine.design.name, machine.prime.name),
        "");
  }

  using RunTrace::open;

  void add(const Multiplication& done) {
    if (!window().contains(done.cycle)) return;
    const auto hex = [&](const Value& value) {
      return hex_text(from_digits(machine().representation, value));
    };
    write(fmt::format("{} mul {} {} = {}\n", done.cycle, hex(done.a), hex(done.b),
                      hex(done.product)));
  }
};

/// The cycles in which the multiplier's clock runs.
class MultiplierTraces::Waves final : public sc_core::sc_module {
 public:
  Waves(const sc_core::sc_module_name& name, const Machine& machine, WaveRecorder& recorder,
        const CycleMultiplier& model)
      : sc_module(name),
        model_(model),
        recorder_(recorder),
        busy_(waveform().declare("model.busy", 1, Display::binary)),
        a_(waveform(), machine.representation, "model.operand_a", Display::hex),
        b_(waveform(), machine.representation, "model.operand_b", Display::hex),
        product_(waveform(), machine.representation, "model.product", Display::hex) {
    SC_METHOD(record);
    sensitive << model.clk.negedge_event();
    dont_initialize();
  }

 private:
  SC_HAS_PROCESS(Waves);

  Waveform& waveform() { return recorder_.waveform(); }

  void record() {
    const Cycle number = sc_core::sc_time_stamp().value() / model_.period().value();
    const ClockCycle cycle{.number = number, .elapsed = number + 1, .reset_n = true};
    if (!recorder_.wants(cycle)) return;
    waveform().set(busy_, model_.busy.read() ? 1 : 0);
    a_.set(model_.operand_a.read());
    b_.set(model_.operand_b.read());
    product_.set(model_.product.read());
    recorder_.write(cycle);
  }

  const CycleMultiplier& model_;
  WaveRecorder& recorder_;
  Waveform::Signal busy_;
  ValueSignals a_;
  ValueSignals b_;
  ValueSignals product_;
};

MultiplierTraces::MultiplierTraces(const Machine& machine, const TraceOptions& options)
    : machine_(machine) {
  for (const auto& [path, format] : options.files) {
    if (format == TraceFormat::timeline) {
      files_.push_back(make_timeline(path, options.window, machine, no_microcode_));
    } else if (format == TraceFormat::operation_log) {
      auto log = std::make_unique<Log>(path, options.window, machine, no_microcode_);
      logs_.push_back(log.get());
      files_.push_back(std::move(log));
    }
  }
  if (options.wants_waveform())
    recorder_ = std::make_unique<WaveRecorder>(options, machine.design.clock_mhz);
}

void MultiplierTraces::follow(const CycleMultiplier& model) {
  if (recorder_) waves_ = std::make_unique<Waves>("waves", machine_, *recorder_, model);
}

MultiplierTraces::~MultiplierTraces() = default;

void MultiplierTraces::begin_run() {
  for (Log* log : logs_) log->open();
  if (recorder_) recorder_->waveform().keep();
}

void MultiplierTraces::add(const Multiplication& multiplication) {
  for (Log* log : logs_) log->add(multiplication);
  tracks_.add_request("mul", multiplication.cycle - 1, machine_.design.mul.latency);
}

void MultiplierTraces::close() {
  if (recorder_) recorder_->waveform().close();
  for (const auto& file : files_) file->close();
}

}  // namespace isovp
