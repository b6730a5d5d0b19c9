#pragma once

#include <span>

#include "models/execution/byte_unit.hpp"
#include "models/execution/decoded_block.hpp"
#include "models/execution/field_units.hpp"
#include "models/execution/observer_list.hpp"
#include "models/execution/sequencer.hpp"

namespace isovp {

/// Executes ROM words as the instruction set defines them, without SystemC. The level tlm runs
/// whole routines on it. The debugger steps it, and keeps copies of it as checkpoints.
class Executor {
 public:
  /// The machine must outlive the executor.
  explicit Executor(const Machine& machine);

  /// Follows a change of the machine's prime.
  void reconfigure(const Machine& machine) { units_.reconfigure(machine); }
  void inject_error(std::uint64_t nth) { units_.inject_error(nth); }

  // The host's access, between runs.
  void host_write(RamAddress address, const Value& value) { pipeline_.host_write(address, value); }
  std::span<std::uint8_t> buffer() { return bytes_.buffer(); }

  // The debugger's, within a run.
  void amend(RamAddress address, const Value& value) { pipeline_.amend(address, value, cycle_); }
  ByteUnit& bytes() { return bytes_; }

  /// Runs from `entry` until the routine returns, a fault or an observer stops it, or `limit`
  /// cycles have passed. With the ROM's `blocks`, it runs those at once that the observers take.
  Outcome run(std::span<const Word> rom, RomAddress entry, Cycle limit, ObserverList& observers,
              BlockCache* blocks = nullptr);

  /// The same piece by piece: `advance` executes the rest of `word`, which is the ROM's at pc(),
  /// but for `most_cycles` at most, which is 1 or more.
  void start(RomAddress entry);
  void advance(const Word& word, Cycle most_cycles);

  [[nodiscard]] bool running() const { return sequencer_.running(); }
  [[nodiscard]] Fault fault() const { return sequencer_.fault(); }
  [[nodiscard]] RomAddress pc() const { return sequencer_.pc(); }
  /// The cycle that comes next, from 1.
  [[nodiscard]] Cycle cycle() const { return cycle_; }
  /// How many cycles of the word at pc() have passed.
  [[nodiscard]] unsigned phase() const { return phase_; }
  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] const Written& ram(RamAddress address) const { return pipeline_.ram()[address]; }
  [[nodiscard]] const ByteUnit& bytes() const { return bytes_; }
  [[nodiscard]] std::uint32_t number() const { return bytes_.numbers().number(); }
  /// The ROM's word at pc(), as it is executed and as observers get it.
  [[nodiscard]] Word resolved(const Word& word) const { return bytes_.numbers().resolve(word); }

 private:
  WrittenValues execute_datapath(const Word& word);
  /// Leaves the block's last word as the one at pc().
  BlockRun execute_block(const DecodedBlock& block);
  void spend_cycles(const Word& word, Cycle most_cycles);
  void end_word(const Word& word);

  Pipeline pipeline_;
  FieldUnits units_;
  ByteUnit bytes_;
  Sequencer sequencer_;
  Cycle cycle_ = 1;
  unsigned phase_ = 0;
  // Of the latest block:
  std::vector<Value> results_;
  std::vector<const Value*> slots_;
};

}  // namespace isovp
