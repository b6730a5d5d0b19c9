#include "firmware/toolchain/analysis/known_values.hpp"

#include <algorithm>

#include "models/isa/opcodes.hpp"

namespace isovp {
namespace {

NumberRange any_of_length(unsigned length) {
  return length >= number_bytes ? NumberRange::any() : NumberRange::up_to((1U << 8 * length) - 1);
}

template <typename T>
void keep_if_same(std::optional<T>& own, const std::optional<T>& other) {
  if (own != other) own.reset();
}

}  // namespace

Reach KnownValues::reach(const Word& word) const {
  if (word.opcode == Opcode::datapath) {
    return {.read_at = word.lanes[0].reads() ? read_at_.words : std::nullopt,
            .write_at = word.lanes[0].writes() ? write_at_.words : std::nullopt};
  }
  const unsigned size = word.opcode == Opcode::seek ? 8 * buffer_bytes_ : buffer_bytes_;
  return {offset_.plus(NumberRange::of(word.operand)).wrapped(size), cursor_, pointer_};
}

bool KnownValues::is_ambiguous(const Word& word) const {
  return word.opcode == Opcode::datapath && ((word.lanes[0].reads() && read_at_.is_ambiguous) ||
                                             (word.lanes[0].writes() && write_at_.is_ambiguous));
}

bool KnownValues::execute(const Word& word, const Reach& reach) {
  offset_ = {};
  if (word.opcode == Opcode::datapath) {
    if (reach.read_at) read_at_ = {};
    if (reach.write_at) write_at_ = {};
    return true;
  }
  if (sets_flag(word.opcode)) flag_.reset();
  if (word.opcode == Opcode::seek) pointer_ = reach.named;
  if (reads_bit(word.opcode)) {
    if (word.opcode != Opcode::next_change) flag_ = bit_at(pointer_);
    const unsigned bits = 8 * buffer_bytes_;
    const unsigned move = word.opcode == Opcode::prior_bit ? bits - 1 : 1;
    pointer_ = pointer_.plus(NumberRange::of(move)).wrapped(bits);
  }
  execute_on_buffer(word, reach);
  return execute_on_number(word, reach);
}

void KnownValues::execute_on_buffer(const Word& word, const Reach& reach) {
  switch (word.opcode) {
    case Opcode::cursor: cursor_ = reach.named; break;
    case Opcode::put: put(reach.named, word.count); break;
    case Opcode::squeeze: overwrite(reach.named, word.count); break;
    case Opcode::copy: copy(reach.named, reach.cursor, word.count); break;
    case Opcode::store:
    case Opcode::exclusive_or:
    case Opcode::pick: overwrite(reach.cursor, word.count); break;
    default: break;
  }
  if (uses_cursor(word.opcode))
    cursor_ = cursor_.plus(NumberRange::of(word.count)).wrapped(buffer_bytes_);
}

bool KnownValues::execute_on_number(const Word& word, const Reach& reach) {
  const NumberRange named =
      reads_number(word.opcode) ? value_at(reach.named, word.count) : NumberRange{};
  const unsigned bits = word.operand % (8 * number_bytes);
  Pending& pending = word.opcode == Opcode::read_at ? read_at_ : write_at_;
  switch (word.opcode) {
    case Opcode::number: set_number(NumberRange::of(word.operand)); break;
    case Opcode::shift_left: set_number(number_.shifted_left(bits)); break;
    case Opcode::shift_right: set_number(number_.shifted_right(bits)); break;
    case Opcode::add: set_number(number_.plus(named)); break;
    case Opcode::mask: set_number(number_.masked(named)); break;
    case Opcode::get:
      number_ = named;
      number_cell_ = cell_at(reach.named, word.count);
      break;
    case Opcode::subtract:
      // Deciding by ranges too would only unroll more passes of loops that depend on data anyway.
      if (number_.is_single() && named.is_single()) flag_ = number_.low < named.low;
      set_number(number_.minus(named));
      break;
    case Opcode::bound: return require_below(word.operand);
    case Opcode::offset: offset_ = number_; break;
    case Opcode::read_at:
    case Opcode::write_at:
      if (!require_below(ram_words_ - word.named())) return false;
      pending = {number_.plus(NumberRange::of(word.named()))};
      break;
    default: break;
  }
  return true;
}

void KnownValues::set_number(const NumberRange& value) {
  number_ = value;
  number_cell_.reset();
}

bool KnownValues::require_below(std::uint32_t end) {
  const std::optional<NumberRange> passing = number_.below(end);
  if (!passing) return false;
  number_ = *passing;
  if (number_cell_) remember({*number_cell_, number_});
  return true;
}

void KnownValues::put(const NumberRange& address, unsigned length) {
  overwrite(address, length);
  const std::optional<ByteRange> cell = cell_at(address, length);
  if (!cell) return;
  const NumberRange most = any_of_length(length);
  const bool fits = number_.high <= most.high;
  remember({*cell, fits ? number_ : number_.masked(NumberRange::of(most.high))});
  if (fits) number_cell_ = cell;
}

void KnownValues::copy(const NumberRange& from, const NumberRange& to, unsigned length) {
  // Overwriting comes first, so where the two overlap no cell is left to be copied.
  overwrite(to, length);
  const std::optional<ByteRange> source = cell_at(from, length);
  if (!source || !cell_at(to, length)) return;
  std::vector<Cell> copied;
  std::ranges::copy_if(cells_, std::back_inserter(copied), [&](const Cell& cell) {
    return source->offset <= cell.bytes.offset && cell.bytes.end() <= source->end();
  });
  for (const auto& [bytes, value] : copied)
    remember({{bytes.offset - from.low + to.low, bytes.length}, value});
}

/// None unless the bytes are known, and do not run round the end of the buffer.
std::optional<ByteRange> KnownValues::cell_at(const NumberRange& address, unsigned length) const {
  if (!address.is_single() || address.low + length > buffer_bytes_) return std::nullopt;
  return ByteRange{address.low, length};
}

const KnownValues::Cell* KnownValues::find(const ByteRange& bytes) const {
  const auto cell = std::ranges::lower_bound(cells_, bytes.offset, {}, &Cell::address);
  return cell != cells_.end() && cell->bytes == bytes ? &*cell : nullptr;
}

NumberRange KnownValues::value_at(const NumberRange& address, unsigned length) const {
  const Cell* cell = address.is_single() ? find({address.low, length}) : nullptr;
  return cell != nullptr ? cell->value : any_of_length(length);
}

std::optional<bool> KnownValues::bit_at(const NumberRange& pointer) const {
  const auto above = std::ranges::upper_bound(cells_, pointer.low / 8, {}, &Cell::address);
  if (!pointer.is_single() || above == cells_.begin()) return std::nullopt;
  const auto& [bytes, value] = *std::prev(above);
  const unsigned bit = pointer.low - 8 * bytes.offset;
  if (!value.is_single() || bit >= 8 * std::min(bytes.length, number_bytes)) return std::nullopt;
  return ((value.low >> bit) & 1) != 0;
}

void KnownValues::remember(const Cell& cell) {
  auto place = std::ranges::lower_bound(cells_, cell.address(), {}, &Cell::address);
  if (place != cells_.end() && place->address() == cell.address()) place = cells_.erase(place);
  if (cell.value != any_of_length(cell.bytes.length)) cells_.insert(place, cell);
}

void KnownValues::overwrite(const NumberRange& address, unsigned length) {
  const unsigned span = address.high - address.low + length;
  const auto is_hit = [&](const ByteRange& bytes) {
    return ((bytes.offset - address.low) & (buffer_bytes_ - 1)) < span ||
           ((address.low - bytes.offset) & (buffer_bytes_ - 1)) < bytes.length;
  };
  std::erase_if(cells_, [&](const Cell& cell) { return is_hit(cell.bytes); });
  if (number_cell_ && is_hit(*number_cell_)) number_cell_.reset();
}

void KnownValues::Pending::merge(const Pending& other) {
  if (is_ambiguous || other.is_ambiguous || words.has_value() != other.words.has_value()) {
    *this = {.words = std::nullopt, .is_ambiguous = true};
  } else if (words) {
    words = words->joined(*other.words);
  }
}

void KnownValues::merge(const KnownValues& other) {
  number_ = number_.joined(other.number_);
  offset_ = offset_.joined(other.offset_);
  cursor_ = cursor_.joined(other.cursor_).wrapped(buffer_bytes_);
  pointer_ = pointer_.joined(other.pointer_).wrapped(8 * buffer_bytes_);
  keep_if_same(flag_, other.flag_);
  keep_if_same(number_cell_, other.number_cell_);
  read_at_.merge(other.read_at_);
  write_at_.merge(other.write_at_);
  for (Cell& cell : cells_) {
    const Cell* others = other.find(cell.bytes);
    cell.value =
        others != nullptr ? cell.value.joined(others->value) : any_of_length(cell.bytes.length);
  }
  std::erase_if(cells_,
                [](const Cell& cell) { return cell.value == any_of_length(cell.bytes.length); });
}

void KnownValues::forget_changed_numbers(const KnownValues& earlier) {
  if (number_ != earlier.number_) number_ = NumberRange::any();
  if (offset_ != earlier.offset_) offset_ = NumberRange::any();
  std::erase_if(cells_, [&](const Cell& cell) {
    const Cell* before = earlier.find(cell.bytes);
    return before == nullptr || *before != cell;
  });
}

void KnownValues::forget_changed_addresses(const KnownValues& earlier) {
  if (cursor_ != earlier.cursor_) cursor_ = NumberRange::up_to(buffer_bytes_ - 1);
  if (pointer_ != earlier.pointer_) pointer_ = NumberRange::up_to(8 * buffer_bytes_ - 1);
}

}  // namespace isovp
