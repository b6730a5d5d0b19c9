#include "platform/regress/dry_run.hpp"

#include <cstring>
#include <map>

#include "models/bus/map/address_map.hpp"
#include "models/bus/map/register_map.hpp"
#include "models/execution/executor.hpp"
#include "models/execution/hazard_monitor.hpp"
#include "models/isa/encoding.hpp"
#include "models/reference/integers.hpp"

namespace isovp {
namespace {

std::optional<Cycle> run_entry(const Machine& machine, const Image& image, Cycle most_cycles) {
  Executor executor(machine);
  HazardMonitor hazards(machine, image);
  for (const Constant& constant : image.constants) {
    executor.host_write(constant.word, to_digits(machine.representation, constant.value));
    hazards.on_host_write(constant.word, {});
  }
  ObserverList observers(machine);
  observers.attach(hazards);
  const RomAddress entry = image.entry("").address;
  observers.on_start(entry);
  const Outcome outcome = executor.run(image.words, entry, most_cycles, observers);
  if (hazards.hazard() || outcome.fault == Fault::cycle_limit) return std::nullopt;
  return outcome.cycles;
}

/// Runs the ROM words that the host writes itself. They write no RAM, so they need no schedule.
class HostWords final : private Observer {
 public:
  HostWords(const Machine& machine, const Image& image)
      : machine_(machine),
        encoding_(machine),
        executor_(machine),
        hazards_(machine, image),
        observers_(machine) {
    observers_.attach(*this);
  }

  void write(std::uint32_t address, std::uint32_t value) {
    if (address == reg::limit_low) limit_low_ = value;
    if (address == reg::limit_high) limit_high_ = value;
    const std::optional<BusLocation> place = locate(machine_, address, reg::beat_bytes);
    if (!place || address % reg::beat_bytes != 0) return;
    if (place->region == Region::buffer) {
      const std::span bytes = executor_.buffer().subspan(place->offset, reg::beat_bytes);
      std::memcpy(bytes.data(), &value, bytes.size());
      hazards_.on_host_bytes(place->offset, bytes);
    } else if (place->region == Region::rom) {
      const RomAddress pc = place->offset / machine_.rom_stride();
      const unsigned at = place->offset % machine_.rom_stride();
      beats_[pc][at] = value;
      RawWord raw{};
      for (const auto& [byte, beat] : beats_[pc]) BitField{8 * byte, 32}.put(raw, beat);
      rom_.resize(machine_.design.rom_words);
      rom_[pc] = encoding_.decode(encoding_.trimmed(raw));
    }
  }

  void reset() { limit_low_ = limit_high_ = 0; }

  std::optional<Cycle> run(RomAddress entry, Cycle most_cycles) {
    if (rom_.empty()) return std::nullopt;
    const Cycle limit = Cycle{limit_high_} << 32 | limit_low_;
    const bool is_cut_off = limit != 0 && limit <= most_cycles;
    hazards_.on_start(entry);
    const Outcome outcome =
        executor_.run(rom_, entry, is_cut_off ? limit : most_cycles, observers_);
    if (outcome.fault == Fault::stopped || (outcome.fault == Fault::cycle_limit && !is_cut_off))
      return std::nullopt;
    return outcome.cycles;
  }

 private:
  Verdict on_step(const Step& step) override {
    if (beats_[step.pc].size() * reg::beat_bytes < machine_.rom_stride()) return Verdict::stop;
    if (step.word.opcode == Opcode::datapath || step.word.opcode == Opcode::illegal)
      return Verdict::go_on;
    // The monitor would refuse any address beyond the image.
    return hazards_.on_step({step.cycle, 0, step.word, step.written, step.flag});
  }

  const Machine& machine_;
  Encoding encoding_;
  Executor executor_;
  HazardMonitor hazards_;  ///< For reads of bytes that were never written.
  ObserverList observers_;
  std::map<RomAddress, std::map<unsigned, std::uint32_t>> beats_;  ///< By word and byte.
  std::vector<Word> rom_;
  std::uint32_t limit_low_ = 0;
  std::uint32_t limit_high_ = 0;
};

}  // namespace

std::optional<Cycle> dry_run(const Machine& machine, const Image& image, const HostScript& script,
                             Cycle most_cycles) {
  using enum BusStep::Kind;
  if (std::ranges::any_of(script.steps, [](const BusStep& step) { return step.kind >= rocc; }))
    return std::nullopt;
  std::optional<Cycle> total = run_entry(machine, image, most_cycles);
  HostWords words(machine, image);
  bool is_loaded = false;
  bool may_run_words = false;
  for (const BusStep& step : script.steps) {
    // A busy machine would refuse what the next run needs.
    const bool needs_idle = step.kind == write || step.kind == load || step.kind == start;
    if (!total || (may_run_words && needs_idle) || (step.kind == start && !is_loaded))
      return std::nullopt;
    if (step.kind == load || step.kind == reset) is_loaded = step.kind == load;
    if (step.kind == finish || step.kind == reset) may_run_words = false;
    if (step.kind == reset) words.reset();
    if (step.kind != write) continue;
    words.write(step.address, step.value);
    if (step.address == reg::start && step.value < machine.design.rom_words) {
      may_run_words = true;
      const std::optional<Cycle> cycles = words.run(step.value, most_cycles);
      total = cycles ? std::optional(*total + *cycles) : std::nullopt;
    }
  }
  return total;
}

}  // namespace isovp
