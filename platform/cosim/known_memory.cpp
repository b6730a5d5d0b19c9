#include "platform/cosim/known_memory.hpp"

#include "models/bus/map/address_map.hpp"
#include "models/bus/map/register_map.hpp"

namespace isovp {
namespace {

template <typename Bits>
void set_bit(std::vector<Bits>& words, unsigned offset, unsigned stride, bool value) {
  Bits& word = words[offset / stride];
  const auto bit = static_cast<Bits>(Bits{1} << offset % stride / reg::beat_bytes);
  word = static_cast<Bits>(value ? word | bit : word & ~bit);
}

template <typename Bits>
std::uint32_t beat_mask(const std::vector<Bits>& words, unsigned offset, unsigned stride) {
  return (words[offset / stride] >> offset % stride / reg::beat_bytes & 1) != 0 ? ~0U : 0;
}

}  // namespace

KnownMemory::KnownMemory(const Machine& machine) : machine_(machine) { forget_all(); }

void KnownMemory::forget_all() {
  buffer_.assign(machine_.design.buffer_bytes, false);
  ram_.assign(machine_.design.ram_words, 0);
  rom_.assign(machine_.design.rom_words, 0);
}

void KnownMemory::set_beat(std::uint32_t address, bool known) {
  const std::optional<BusLocation> place = locate(machine_, address, reg::beat_bytes);
  if (!place) return;
  switch (place->region) {
    case Region::registers: break;
    case Region::buffer:
      std::fill_n(buffer_.begin() + place->offset, reg::beat_bytes, known);
      break;
    case Region::ram: set_bit(ram_, place->offset, reg::ram_stride, known); break;
    case Region::rom: set_bit(rom_, place->offset, machine_.rom_stride(), known); break;
  }
}

void KnownMemory::set_bytes(std::uint32_t address, unsigned length) {
  if (address >= reg::ram_base) {
    ram_[(address - reg::ram_base) / reg::ram_stride] = ~std::uint64_t{0};
  } else {
    std::fill_n(buffer_.begin() + (address - reg::buffer_base), length, true);
  }
}

void KnownMemory::set_written(const TraceSample& sample, bool known) {
  for (const RamWrite& write : sample.ram_writes) {
    if (write.enabled && write.address < ram_.size())
      ram_[write.address] = known ? ~std::uint64_t{0} : 0;
  }
  if (sample.byte_write && sample.byte_address < buffer_.size()) {
    buffer_[sample.byte_address] = known;
  }
}

std::uint32_t KnownMemory::mask(std::uint32_t address) const {
  const std::optional<BusLocation> place = locate(machine_, address, reg::beat_bytes);
  if (!place || place->region == Region::registers) return ~0U;
  if (place->region == Region::ram) return beat_mask(ram_, place->offset, reg::ram_stride);
  if (place->region == Region::rom) return beat_mask(rom_, place->offset, machine_.rom_stride());
  std::uint32_t bits = 0;
  for (unsigned byte = 0; byte < reg::beat_bytes; ++byte) {
    if (buffer_[place->offset + byte]) bits |= 0xffU << 8 * byte;
  }
  return bits;
}

}  // namespace isovp
