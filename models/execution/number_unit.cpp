#include "models/execution/number_unit.hpp"

#include "models/isa/buffer_uint.hpp"

namespace isovp {

void NumberUnit::restart() {
  number_ = offset_ = 0;
  read_at_ = write_at_ = idle_address;
  is_pending_ = false;
}

Word NumberUnit::resolve(Word word) const {
  if (word.opcode == Opcode::datapath) {
    Lane& lane = word.lanes[0];
    if (lane.reads() && read_at_ != idle_address) lane.read_a = lane.read_b = read_at_;
    if (lane.writes() && write_at_ != idle_address) lane.write = write_at_;
  } else if (word.opcode == Opcode::call_times) {
    word.count = number_;
  } else if (takes_offset(word.opcode)) {
    const unsigned places = buffer_bytes_ * (word.opcode == Opcode::seek ? 8 : 1);
    word.operand = (word.operand + offset_) % places;
  }
  return word;
}

void NumberUnit::drop_pending(const Word& word) {
  if (word.opcode != Opcode::offset) offset_ = 0;
  if (word.opcode == Opcode::datapath) {
    if (word.lanes[0].reads()) read_at_ = idle_address;
    if (word.lanes[0].writes()) write_at_ = idle_address;
  }
  is_pending_ = offset_ != 0 || read_at_ != idle_address || write_at_ != idle_address;
}

void NumberUnit::execute(const Word& word, std::span<const std::uint8_t> buffer) {
  switch (word.opcode) {
    case Opcode::number: number_ = word.operand; break;
    case Opcode::shift_left: number_ <<= word.operand % number_bits; break;
    case Opcode::shift_right: number_ >>= word.operand % number_bits; break;
    case Opcode::get: number_ = uint_at(buffer, word.operand, word.count); break;
    case Opcode::add: number_ += uint_at(buffer, word.operand, word.count); break;
    case Opcode::mask: number_ &= uint_at(buffer, word.operand, word.count); break;
    case Opcode::subtract: {
      const std::uint32_t value = uint_at(buffer, word.operand, word.count);
      borrowed_ = number_ < value;
      number_ -= value;
      break;
    }
    case Opcode::offset:
      offset_ = number_;
      is_pending_ = true;
      break;
    case Opcode::read_at:
    case Opcode::write_at:
      if (is_out_of_range(word)) break;
      (word.opcode == Opcode::read_at ? read_at_ : write_at_) =
          static_cast<RamAddress>(word.named() + number_);
      is_pending_ = true;
      break;
    default: break;
  }
}

std::uint8_t NumberUnit::byte(unsigned index) const {
  return index < number_bytes ? static_cast<std::uint8_t>(number_ >> 8 * index) : 0;
}

bool NumberUnit::is_out_of_range(const Word& word) const {
  if (word.opcode == Opcode::bound) return number_ >= word.operand;
  const bool indexes_ram = word.opcode == Opcode::read_at || word.opcode == Opcode::write_at;
  return indexes_ram && number_ >= ram_words_ - word.named();
}

}  // namespace isovp
