#include "models/bus/register_target.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "models/bus/map/register_map.hpp"

namespace isovp {
namespace {

static_assert(std::endian::native == std::endian::little,
              "limbs are copied to the bus as they are");

/// Copies between the bus and `offset` bytes into `storage`.
void transfer(std::span<std::uint8_t> data, bool is_write, void* storage, unsigned offset) {
  std::uint8_t* place = static_cast<std::uint8_t*>(storage) + offset;
  if (is_write) {
    std::memcpy(place, data.data(), data.size());
  } else {
    std::memcpy(data.data(), place, data.size());
  }
}

constexpr std::uint32_t low(Cycle value) { return static_cast<std::uint32_t>(value); }
constexpr std::uint32_t high(Cycle value) { return low(value >> 32); }

}  // namespace

RegisterTarget::RegisterTarget(const sc_core::sc_module_name& name, Machine machine)
    : Accelerator(name, std::move(machine)),
      encoding_(this->machine()),
      rom_(this->machine().design.rom_words * this->machine().rom_stride()) {
  SC_METHOD(on_reset);
  sensitive << reset_n.neg();
  dont_initialize();
  SC_METHOD(write_irq);
  sensitive << irq_changed_;
}

void RegisterTarget::on_reset() {
  registers_ = {};
  cancel_irq_changes();
  drive_irq(false);
}

void RegisterTarget::drive_irq(bool level) {
  irq_level_ = level;
  irq_changed_.notify();
}

void RegisterTarget::write_irq() { irq.write(irq_level_); }

void RegisterTarget::finish(const Outcome& outcome) {
  registers_.busy = false;
  registers_.done = true;
  registers_.outcome = outcome;
  request_irq(registers_.done && registers_.irq_enable);
}

void RegisterTarget::b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay) {
  spend_cycles(1, delay);
  txn.set_response_status(serve(txn, delay));
  const unsigned beats = txn.is_response_ok() ? txn.get_data_length() / reg::beat_bytes : 1;
  spend_cycles(beats * reg::beat_cycles - 1, delay);
}

// Debug transport has neither beats nor byte enables nor streaming.
unsigned RegisterTarget::transport_dbg(tlm::tlm_generic_payload& txn) {
  if (txn.get_data_length() == 0 || !(txn.is_read() || txn.is_write())) return 0;
  const std::optional<Access> access = locate(txn);
  if (!access) return debug_ram(txn);
  if (access->region != Region::registers) {
    access_memory(*access);
  } else if (access->is_write) {
    return 0;
  } else {
    std::array<std::uint32_t, reg::registers_end / reg::beat_bytes> values{};
    for (unsigned index = 0; index < values.size(); ++index)
      values[index] = read_register(index * reg::beat_bytes, sc_core::SC_ZERO_TIME);
    transfer(access->data, false, values.data(), access->offset);
  }
  return txn.get_data_length();
}

/// Serves any range of the RAM's window. The gap after each word reads as zero and takes no write.
unsigned RegisterTarget::debug_ram(const tlm::tlm_generic_payload& txn) {
  const std::uint64_t offset = txn.get_address() - reg::ram_base;
  const std::uint64_t window = std::uint64_t{machine().design.ram_words} * reg::ram_stride;
  const std::span data{txn.get_data_ptr(), txn.get_data_length()};
  if (offset < reg::ram_stride || offset >= window || data.size() > window - offset) return 0;
  if (txn.is_read()) std::ranges::fill(data, 0);
  const std::uint64_t word_bytes = machine().representation.limbs() * sizeof(Limb);
  const std::uint64_t end = offset + data.size();
  for (std::uint64_t word = offset - offset % reg::ram_stride; word < end;
       word += reg::ram_stride) {
    const std::uint64_t from = std::max(word, offset);
    const std::uint64_t to = std::min(word + word_bytes, end);
    if (from >= to) continue;
    access_ram({Region::ram, static_cast<unsigned>(from), data.subspan(from - offset, to - from),
                txn.is_write()});
  }
  return txn.get_data_length();
}

std::optional<RegisterTarget::Access> RegisterTarget::locate(
    const tlm::tlm_generic_payload& txn) const {
  const std::span data{txn.get_data_ptr(), txn.get_data_length()};
  const std::optional<BusLocation> place = isovp::locate(machine(), txn.get_address(), data.size());
  if (!place) return std::nullopt;
  return Access{place->region, place->offset, data, txn.is_write()};
}

tlm::tlm_response_status RegisterTarget::serve(const tlm::tlm_generic_payload& txn,
                                               const sc_core::sc_time& delay) {
  if (const auto status = check_beats(txn); status != tlm::TLM_OK_RESPONSE) return status;
  const std::optional<Access> access = locate(txn);
  if (!access) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (!reset_n.read()) return tlm::TLM_GENERIC_ERROR_RESPONSE;
  if (txn.get_command() == tlm::TLM_IGNORE_COMMAND) return tlm::TLM_OK_RESPONSE;

  if (access->region != Region::registers) {
    if (busy()) return tlm::TLM_GENERIC_ERROR_RESPONSE;
    access_memory(*access);
    return tlm::TLM_OK_RESPONSE;
  }
  if (access->data.size() != reg::beat_bytes) return tlm::TLM_BURST_ERROR_RESPONSE;
  if (!access->is_write && access->offset == reg::start) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  std::uint32_t value = read_register(access->offset, delay);
  transfer(access->data, access->is_write, &value, 0);
  return access->is_write ? write_register(access->offset, value, delay) : tlm::TLM_OK_RESPONSE;
}

std::uint32_t RegisterTarget::read_register(unsigned offset, const sc_core::sc_time& delay) const {
  const Cycle cycles = busy() ? cycles_so_far(delay) : registers_.outcome.cycles;
  switch (offset) {
    case reg::id: return reg::id_value;
    case reg::version: return reg::version_value;
    case reg::digits: return machine().representation.digits;
    case reg::digit_bits: return machine().representation.digit_bits;
    case reg::ram_words: return machine().design.ram_words;
    case reg::rom_words: return machine().design.rom_words;
    case reg::buffer_bytes: return machine().design.buffer_bytes;
    case reg::status:
      return (busy() ? reg::status_busy : 0) | (registers_.done ? reg::status_done : 0);
    case reg::irq_enable: return registers_.irq_enable ? 1 : 0;
    case reg::fault: return static_cast<std::uint32_t>(registers_.outcome.fault);
    case reg::pc: return registers_.outcome.pc;
    case reg::cycles_low: return low(cycles);
    case reg::cycles_high: return high(cycles);
    case reg::limit_low: return low(registers_.limit);
    case reg::limit_high: return high(registers_.limit);
    default: return 0;
  }
}

tlm::tlm_response_status RegisterTarget::write_register(unsigned offset, std::uint32_t value,
                                                        const sc_core::sc_time& delay) {
  Cycle& limit = registers_.limit;
  switch (offset) {
    case reg::start:
      if (busy() || value >= machine().design.rom_words) return tlm::TLM_GENERIC_ERROR_RESPONSE;
      begin_run(value, delay);
      break;
    case reg::status: registers_.done = registers_.done && (value & reg::status_done) == 0; break;
    case reg::irq_enable: registers_.irq_enable = (value & 1) != 0; break;
    case reg::limit_low:
    case reg::limit_high:
      if (busy()) return tlm::TLM_GENERIC_ERROR_RESPONSE;
      limit = offset == reg::limit_low ? Cycle{high(limit)} << 32 | value
                                       : Cycle{value} << 32 | low(limit);
      break;
    default: return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  request_irq(registers_.done && registers_.irq_enable);
  return tlm::TLM_OK_RESPONSE;
}

void RegisterTarget::begin_run(RomAddress entry, const sc_core::sc_time& delay) {
  registers_.busy = true;
  registers_.done = false;
  registers_.outcome.fault = Fault::none;
  start_core(entry, registers_.limit, delay);
}

void RegisterTarget::access_memory(const Access& access) {
  if (access.region == Region::ram) return access_ram(access);
  if (access.region == Region::rom) return access_rom(access);
  transfer(access.data, access.is_write, buffer().data(), access.offset);
  if (access.is_write) observers().on_host_bytes(access.offset, access.data);
}

void RegisterTarget::access_ram(const Access& access) {
  const auto address = static_cast<RamAddress>(access.offset / reg::ram_stride);
  Value value = ram_word(address);
  transfer(access.data, access.is_write, value.limbs.data(), access.offset % reg::ram_stride);
  if (!access.is_write) return;
  drop_padding(machine().representation, value);
  set_ram_word(address, value);
  observers().on_host_write(address, value);
}

void RegisterTarget::access_rom(const Access& access) {
  transfer(access.data, access.is_write, rom_.data(), access.offset);
  if (!access.is_write) return;
  const unsigned stride = machine().rom_stride();
  const std::size_t end = access.offset + access.data.size();
  for (RomAddress address = access.offset / stride; address * stride < end; ++address) {
    const RawWord raw = encoding_.trimmed(rom_word(address));
    std::memcpy(&rom_[address * stride], raw.data(), stride);
    set_rom_word(address, encoding_.decode(raw));
  }
}

RawWord RegisterTarget::rom_word(RomAddress address) const {
  RawWord raw{};
  std::memcpy(raw.data(), &rom_[address * machine().rom_stride()], machine().rom_stride());
  return raw;
}

}  // namespace isovp
