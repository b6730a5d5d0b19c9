#pragma once

#include <cstdint>
#include <vector>

#include "models/bus/map/register_map.hpp"
#include "models/design/machine.hpp"
#include "models/types/trace_sample.hpp"

namespace isovp {

/// Which memory has been written since power-up. The rest is random in the RTL and zero in the
/// model, and so cannot be compared.
class KnownMemory {
 public:
  /// The machine must outlive it.
  explicit KnownMemory(const Machine& machine);

  void forget_all();
  /// The beat at a bus address. Nothing happens if that is no memory.
  void set_beat(std::uint32_t address, bool known);
  /// From a bus address: any bytes of the buffer, or a whole RAM word.
  void set_bytes(std::uint32_t address, unsigned length);
  /// Whatever the program writes in this cycle.
  void set_written(const TraceSample& sample, bool known);
  /// For a RAM word that the RTL holds in another form than the model.
  void forget_word(RamAddress address) { ram_[address] = 0; }

  /// The bits of the beat at a bus address that are known. Those of a register all are.
  [[nodiscard]] std::uint32_t mask(std::uint32_t address) const;
  [[nodiscard]] bool has_word(RomAddress pc) const {
    return rom_.at(pc) == (1U << machine_.rom_stride() / reg::beat_bytes) - 1;
  }

 private:
  const Machine& machine_;
  std::vector<bool> buffer_;
  // A bit for each beat of a word.
  std::vector<std::uint64_t> ram_;
  std::vector<std::uint8_t> rom_;
};

}  // namespace isovp
