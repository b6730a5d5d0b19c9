#pragma once

#include <vector>

#include "firmware/toolchain/evaluator/field_builder.hpp"

namespace isovp {

/// Bytes as pieces of the buffer, so that joining and slicing cost nothing.
struct ByteString {
  std::vector<ByteRange> pieces;

  bool operator==(const ByteString&) const = default;
  [[nodiscard]] unsigned size() const;
  [[nodiscard]] ByteString slice(unsigned from, unsigned to) const;
  [[nodiscard]] bool overlaps(const ByteString& other) const;
  void append(const ByteString& tail);
};

/// The machine has one flag, so a bit is kept as the way to load it there: sequencer words, or on a
/// machine with branches a RAM word, which is 0 if the bit is set.
struct Bit {
  unsigned identity = 0;
  std::vector<Word> recipe{};
  bool inverted = false;
  /// With neither this nor a recipe, a caller or a loop has put the bit in the flag.
  ir::NodeId word = ir::none;
  bool compares_uints = false;

  bool operator==(const Bit& other) const {
    return identity == other.identity && inverted == other.inverted;
  }
  Bit operator!() const { return {identity, recipe, !inverted, word, compares_uints}; }
};

/// Byte strings, hashing and secret bits, as sequencer words. Every result gets bytes of its own.
class ByteBuilder {
 public:
  ByteBuilder(ir::Builder& builder, const Machine& machine, unsigned fp_bytes);

  /// Entries never run together, so each takes its bytes from the bottom of the buffer again.
  /// Kernels serve all entries, and take theirs from the top.
  void begin_entry();
  ByteString allocate(unsigned length);

  /// How much is taken of either end of the buffer, and of the pool.
  struct Mark {
    unsigned entry_bytes;
    unsigned kernel_bytes;
    std::size_t allocations;
  };
  [[nodiscard]] Mark mark() const { return {entry_end_, kernel_bytes_, pool.taken.size()}; }
  /// Takes back what was allocated since, for code that is thrown away. A kernel that was built in
  /// the meantime keeps its bytes.
  void discard_since(const Mark& earlier, bool has_built_kernel);
  /// Offers what was allocated since for use again, unless it overlaps `in_use`.
  void recycle_since(const Mark& earlier, const ByteString& in_use);

  /// The bytes of one entry or kernel. With branches, each uint on the way takes some, so they are
  /// used again; but only by their owner, whose callers' bytes must outlive the call.
  struct Pool {
    std::vector<ByteRange> taken;
    std::vector<ByteRange> spare;
  };
  Pool pool;

  /// What is known of the flag and the buffer in one procedure.
  struct Context {
    unsigned flag = 0;  ///< The identity of the bit in the flag, or 0.
    bool flag_is_pinned = false;
    bool in_kernel = false;
  };
  Context context;

  void copy(const ByteString& from, const ByteString& to);
  ByteString duplicate(const ByteString& bytes);
  ByteString exclusive_or(const ByteString& a, const ByteString& b);
  ByteString shake256(const ByteString& input, unsigned length);
  /// Its two halves. The first leaves the sponge at `input.size()` mod the rate.
  void begin_hash(const ByteString& input);
  void finish_hash(const ByteString& output);
  ByteString encode(const std::vector<Fp>& elements) { return encode(elements, fp_bytes_); }
  /// The lowest `length` bytes of each.
  ByteString encode(const std::vector<Fp>& elements, unsigned length);
  /// The little-endian integer of any bytes, mod p, on a machine that has `load`.
  Fp decode(FieldBuilder& field, const ByteString& bytes);
  [[nodiscard]] bool can_decode() const { return has_load_; }
  /// The same of the lowest `bits` bits, on any machine. It takes ROM words for each bit.
  Fp sum_of_bits(FieldBuilder& field, const ByteString& bytes, unsigned bits);
  /// The same bytes with all but the lowest `bits` bits cleared, which end within the last byte.
  ByteString lowest_bits(FieldBuilder& field, const ByteString& bytes, unsigned bits);
  /// `a` if the flag is set, else `b`.
  ByteString select(const ByteString& a, const ByteString& b);
  /// The same bytes in one piece.
  ByteRange contiguous(const ByteString& bytes);

  Bit bit_at(const ByteString& bytes, unsigned index);
  Bit equal(const ByteString& a, const ByteString& b);
  Bit in_word(ir::NodeId word) { return {++bits_, {}, false, word}; }
  /// The bit that is in the flag now. Without branches it must stay there, to the procedure's end.
  Bit take_flag();
  void load_flag(const Bit& bit);
  /// Sets the bit pointer.
  void seek(unsigned bit);
  /// To be called before anything else changes the flag or the bit pointer.
  void release_flag();

 private:
  void apply(Opcode opcode, const ByteString& source, const ByteString& target);
  void emit_rate(Opcode opcode, const ByteString& bytes, unsigned from);

  ir::Builder& builder_;
  bool has_branches_;
  bool has_load_;
  unsigned fp_bytes_;
  unsigned montgomery_bits_;
  unsigned capacity_;
  unsigned entry_end_ = 0;
  unsigned highest_entry_end_ = 0;
  unsigned kernel_bytes_ = 0;
  unsigned bits_ = 0;
};

}  // namespace isovp
