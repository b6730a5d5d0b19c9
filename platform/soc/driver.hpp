#pragma once

#include <span>
#include <systemc>
#include <vector>

#include <tlm_utils/simple_initiator_socket.h>

#include "models/isa/image.hpp"
#include "models/isa/sequencer.hpp"
#include "models/types/machine.hpp"
#include "platform/soc/bus_watcher.hpp"
#include "platform/soc/port_data.hpp"
#include "platform/soc/transaction.hpp"

namespace isovp {

/// The ROM as the register map has it.
Bytes rom_bytes(const Machine& machine, const std::vector<Word>& words);

/// The whole beats that cover `range`, which is how the byte buffer is reached.
ByteRange beats_around(ByteRange range);

/// The host's side of the register map, for any level. It moves bytes, converts numbers to the
/// machine's digits and starts routines; it computes nothing else. Call it from a thread.
///
/// A refused access throws MachineError.
class Driver final : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Driver> socket{"socket"};
  sc_core::sc_in<bool> irq{"irq"};

  /// The machine must outlive the driver.
  Driver(const sc_core::sc_module_name& name, const Machine& machine);

  /// Writes the ROM and the constants.
  void load(const Image& image);

  /// Throws InputError unless `inputs` has each input of the entry, in its right size.
  void write_inputs(const Entry& entry, const PortData& inputs);

  /// Starts the routine and sleeps until its interrupt. A limit of 0 is none.
  Outcome run(RomAddress entry, Cycle limit = 0);

  PortData read_outputs(const Entry& entry);

  std::uint32_t read_register(std::uint32_t address);
  void write_register(std::uint32_t address, std::uint32_t value);
  Value read_word(RamAddress address);
  void write_word(RamAddress address, Value value);
  Bytes read_bytes(ByteRange range);
  void write_bytes(unsigned offset, std::span<const std::uint8_t> bytes);

  /// The watcher must outlive the simulation.
  void watch(BusWatcher& watcher) { watcher_ = &watcher; }

  [[nodiscard]] std::uint64_t bytes_moved() const { return bytes_moved_; }

 private:
  /// Sends it, judges the response and tells the watcher.
  void transfer(Transaction txn);

  const Machine& machine_;
  BusWatcher* watcher_ = nullptr;
  std::uint64_t bytes_moved_ = 0;
};

}  // namespace isovp
