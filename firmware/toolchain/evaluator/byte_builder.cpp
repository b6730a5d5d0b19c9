#include "firmware/toolchain/evaluator/byte_builder.hpp"

#include <fmt/format.h>

#include "models/support/error.hpp"

namespace isovp {
namespace {

constexpr unsigned max_string_bytes = 1 << 20;
constexpr unsigned max_pieces = 4096;

void require_same_size(const ByteString& a, const ByteString& b) {
  if (a.size() == b.size()) return;
  throw InputError(fmt::format("the lengths differ: bytes[{}] and bytes[{}]", a.size(), b.size()));
}

}  // namespace

unsigned ByteString::size() const {
  unsigned total = 0;
  for (const ByteRange& piece : pieces) total += piece.length;
  return total;
}

ByteString ByteString::slice(unsigned from, unsigned to) const {
  ByteString result;
  unsigned begin = 0;
  for (const ByteRange& piece : pieces) {
    const unsigned first = std::max(from, begin);
    const unsigned last = std::min(to, begin + piece.length);
    if (first < last) result.pieces.push_back({piece.offset + first - begin, last - first});
    begin += piece.length;
  }
  return result;
}

bool ByteString::overlaps(const ByteString& other) const {
  return std::ranges::any_of(pieces, [&](const ByteRange& a) {
    return std::ranges::any_of(
        other.pieces, [&](const ByteRange& b) { return a.offset < b.end() && b.offset < a.end(); });
  });
}

void ByteString::append(const ByteString& tail) {
  if (size() + tail.size() > max_string_bytes || pieces.size() + tail.pieces.size() > max_pieces) {
    throw InputError(fmt::format("a byte string may have {} bytes, in {} pieces, at most",
                                 max_string_bytes, max_pieces));
  }
  for (const ByteRange& piece : tail.pieces) {
    if (!pieces.empty() && pieces.back().end() == piece.offset) {
      pieces.back().length += piece.length;
    } else {
      pieces.push_back(piece);
    }
  }
}

ByteBuilder::ByteBuilder(ir::Builder& builder, const Machine& machine, unsigned fp_bytes)
    : builder_(builder),
      has_branches_(machine.design.branches),
      has_load_(machine.has_load),
      fp_bytes_(fp_bytes),
      montgomery_bits_(machine.representation.montgomery_bits),
      capacity_(machine.design.buffer_bytes) {}

void ByteBuilder::begin_entry() {
  context = {};
  pool = {};
  entry_end_ = 0;
}

ByteString ByteBuilder::allocate(unsigned length) {
  if (length == 0) return {};
  if (const auto spare = std::ranges::find(pool.spare, length, &ByteRange::length);
      spare != pool.spare.end()) {
    builder_.forget_number(spare->offset);
    pool.taken.push_back(*spare);
    pool.spare.erase(spare);
    return {{pool.taken.back()}};
  }
  (context.in_kernel ? kernel_bytes_ : entry_end_) += length;
  highest_entry_end_ = std::max(highest_entry_end_, entry_end_);
  if (highest_entry_end_ + kernel_bytes_ > capacity_) {
    throw RuleError(
        "buffer",
        fmt::format("the byte buffer is too small: buffer.bytes is {}, and up to here the program "
                    "needs {}. "
                    "Each result takes bytes of its own, but all passes of a `repeat` share theirs",
                    capacity_, highest_entry_end_ + kernel_bytes_));
  }
  const ByteRange range{context.in_kernel ? capacity_ - kernel_bytes_ : entry_end_ - length,
                        length};
  if (has_branches_) pool.taken.push_back(range);
  return {{range}};
}

void ByteBuilder::discard_since(const Mark& earlier, bool has_built_kernel) {
  recycle_since(earlier, {});
  if (has_branches_ || has_built_kernel) return;
  entry_end_ = earlier.entry_bytes;
  kernel_bytes_ = earlier.kernel_bytes;
}

void ByteBuilder::recycle_since(const Mark& earlier, const ByteString& in_use) {
  const auto dead = std::stable_partition(
      pool.taken.begin() + std::ptrdiff_t(earlier.allocations), pool.taken.end(),
      [&](const ByteRange& range) { return in_use.overlaps({{range}}); });
  pool.spare.insert(pool.spare.end(), dead, pool.taken.end());
  pool.taken.erase(dead, pool.taken.end());
}

void ByteBuilder::apply(Opcode opcode, const ByteString& source, const ByteString& target) {
  require_same_size(source, target);
  if (target.pieces.empty()) return;
  builder_.emit({.opcode = Opcode::cursor, .operand = target.pieces.front().offset});
  for (const auto& [offset, length] : source.pieces) {
    builder_.emit({.opcode = opcode, .operand = offset, .count = length});
  }
}

void ByteBuilder::copy(const ByteString& from, const ByteString& to) {
  if (from.pieces != to.pieces) apply(Opcode::copy, from, to);
}

ByteString ByteBuilder::duplicate(const ByteString& bytes) {
  ByteString result = allocate(bytes.size());
  copy(bytes, result);
  return result;
}

ByteString ByteBuilder::exclusive_or(const ByteString& a, const ByteString& b) {
  require_same_size(a, b);
  ByteString result = duplicate(a);
  apply(Opcode::exclusive_or, b, result);
  return result;
}

ByteString ByteBuilder::select(const ByteString& a, const ByteString& b) {
  ByteString result = duplicate(b);
  apply(Opcode::pick, a, result);
  return result;
}

ByteString ByteBuilder::shake256(const ByteString& input, unsigned length) {
  ByteString output = allocate(length);
  begin_hash(input);
  finish_hash(output);
  return output;
}

/// Absorbs or squeezes one block of the sponge.
void ByteBuilder::emit_rate(Opcode opcode, const ByteString& bytes, unsigned from) {
  for (const auto& [offset, count] : bytes.slice(from, from + shake256_rate).pieces)
    builder_.emit({.opcode = opcode, .operand = offset, .count = count});
}

void ByteBuilder::begin_hash(const ByteString& input) {
  builder_.emit({.opcode = Opcode::clear});
  for (unsigned from = 0; from <= input.size(); from += shake256_rate) {
    if (from > 0) builder_.emit({.opcode = Opcode::permute});
    emit_rate(Opcode::absorb, input, from);
  }
}

void ByteBuilder::finish_hash(const ByteString& output) {
  builder_.emit({.opcode = Opcode::pad});
  for (unsigned from = 0; from < output.size(); from += shake256_rate) {
    builder_.emit({.opcode = Opcode::permute});
    emit_rate(Opcode::squeeze, output, from);
  }
}

ByteString ByteBuilder::encode(const std::vector<Fp>& elements, unsigned length) {
  ByteString result = allocate(static_cast<unsigned>(elements.size()) * length);
  if (elements.empty()) return result;
  std::vector<ir::NodeId> converted;
  converted.reserve(elements.size());
  for (const Fp element : elements) {
    converted.push_back(
        builder_.operate(OpKind::convert, {element.node, ir::none, ir::none, ir::none}));
  }
  builder_.emit({.opcode = Opcode::cursor, .operand = result.pieces.front().offset});
  for (const ir::NodeId node : converted) builder_.emit_store(node, length);
  return result;
}

// A `load` takes as many bytes as always make a number below p. As a word in Montgomery's form that
// number stands for itself over the Montgomery factor, so one product gives it its weight.
Fp ByteBuilder::decode(FieldBuilder& field, const ByteString& bytes) {
  const unsigned most_bytes = (montgomery_bits_ - 1) / 8;
  mpz_class weight = mpz_class{1} << montgomery_bits_;
  Fp sum = field.constant(0);
  for (const auto& [offset, length] : bytes.pieces) {
    builder_.emit({.opcode = Opcode::cursor, .operand = offset});
    for (unsigned done = 0; done < length; done += most_bytes) {
      const unsigned count = std::min(most_bytes, length - done);
      const Fp part{builder_.emit_load(count)};
      sum = field.add(sum, field.mul(part, field.constant(weight)));
      weight = (weight << 8UL * count) % field.prime();
    }
  }
  return sum;
}

Fp ByteBuilder::sum_of_bits(FieldBuilder& field, const ByteString& bytes, unsigned bits) {
  Fp sum = field.constant(0);
  for (unsigned index = 0; index < bits; ++index) {
    load_flag(bit_at(bytes, index));
    sum = field.select(field.add(sum, field.constant(mpz_class{1} << index)), sum);
  }
  return sum;
}

// The byte unit has no mask for secrets, so the last byte is summed up as a field value.
ByteString ByteBuilder::lowest_bits(FieldBuilder& field, const ByteString& bytes, unsigned bits) {
  const Fp last = sum_of_bits(field, bytes.slice(bits / 8, bits / 8 + 1), bits % 8);
  ByteString result = bytes.slice(0, bits / 8);
  result.append(encode({last}).slice(0, 1));
  return result;
}

ByteRange ByteBuilder::contiguous(const ByteString& bytes) {
  if (bytes.pieces.empty()) throw InputError("this needs at least one byte");
  return (bytes.pieces.size() == 1 ? bytes : duplicate(bytes)).pieces.front();
}

Bit ByteBuilder::bit_at(const ByteString& bytes, unsigned index) {
  const unsigned byte = bytes.slice(index / 8, index / 8 + 1).pieces.at(0).offset;
  return {
      ++bits_,
      {{.opcode = Opcode::seek, .operand = 8 * byte + index % 8}, {.opcode = Opcode::next_bit}}};
}

Bit ByteBuilder::equal(const ByteString& a, const ByteString& b) {
  require_same_size(a, b);
  const ByteRange first = contiguous(a);
  const ByteRange second = contiguous(b);
  return {++bits_,
          {{.opcode = Opcode::cursor, .operand = first.offset},
           {.opcode = Opcode::compare, .operand = second.offset, .count = second.length}}};
}

Bit ByteBuilder::take_flag() {
  context.flag = ++bits_;
  context.flag_is_pinned = !has_branches_;
  if (!has_branches_) return {context.flag, {}};
  // The copy in the RAM is dead code unless the flag has to be loaded again.
  const std::array operands = {builder_.constant(0), builder_.constant(1), ir::none, ir::none};
  return {context.flag, {}, false, builder_.operate(OpKind::select, operands)};
}

void ByteBuilder::load_flag(const Bit& bit) {
  if (bit.identity == context.flag) return;
  release_flag();
  if (bit.word != ir::none) builder_.emit_test_zero(bit.word);
  for (const Word& word : bit.recipe) builder_.emit(word);
  context.flag = bit.identity;
}

void ByteBuilder::seek(unsigned bit) {
  release_flag();
  builder_.emit({.opcode = Opcode::seek, .operand = bit});
}

void ByteBuilder::release_flag() {
  if (context.flag_is_pinned) {
    throw InputError(
        "the machine has one flag, and here it holds the bit of the loop or kernel; no other bit "
        "can be used");
  }
  context.flag = 0;
}

}  // namespace isovp
