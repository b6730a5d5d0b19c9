#pragma once

#include <cstdint>
#include <span>

#include "models/types/value.hpp"
#include "models/types/word.hpp"

namespace isovp {

/// Why a run ended early. These are the codes of the FAULT register.
enum class Fault : std::uint8_t {
  none,
  illegal_word,
  call_overflow,
  bad_address,
  cycle_limit,
  stopped,  ///< By an observer, which knows why. Hardware never reports it.
  bad_index,
};

/// By lane: the value that is written back, or null.
using WrittenValues = std::array<const Value*, max_lanes>;

struct BlockRun;
struct DecodedBlock;
struct Result;

/// What a lane's two read ports gave in one cycle, and the flag at that time.
struct OperandPair {
  const Value* a = nullptr;
  const Value* b = nullptr;
  bool flag = false;
};

/// A write-back, joined with the read that it is the result of.
struct RetiredOperation {
  unsigned lane = 0;  ///< Of the write-back.
  const Result* result = nullptr;
  const Value* value = nullptr;
  Cycle issued = 0;  ///< 0 if no operands were read in the right cycle. All below is then void.
  RamAddress read_a = idle_address;
  RamAddress read_b = idle_address;
  OperandPair real;
  OperandPair imaginary;  ///< For an F_p operation, the same as `real`.
};

/// One executed word, stamped with its first cycle. A run starts with cycle 1.
///
/// Within a step the reads come before the writes: they see the old content of a written word.
/// With Design::bypass they come after it.
struct Step {
  Cycle cycle;
  RomAddress pc;
  const Word& word;
  WrittenValues written;
  bool flag;  ///< As it was before this word.
  /// One for each write-back. Only an observer that wants_operations() can count on them.
  std::span<const RetiredOperation> retired{};
};

enum class Verdict : bool { stop, go_on };

/// Watches an accelerator. Every level gives the same events in the same order.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Whether it reads Step::retired, which costs a copy of the RAM.
  [[nodiscard]] virtual bool wants_operations() const { return false; }

  virtual void on_host_write(RamAddress /*address*/, const Value& /*value*/) {}
  virtual void on_host_bytes(unsigned /*offset*/, std::span<const std::uint8_t> /*bytes*/) {}
  virtual void on_start(RomAddress /*entry*/) {}
  virtual Verdict on_step(const Step& step) = 0;
  /// At the level tlm: whether on_block may stand for the steps of this block, which is about to
  /// begin in `cycle`. It does if all observers agree.
  virtual bool takes_block(const DecodedBlock& /*block*/, Cycle /*cycle*/) { return false; }
  virtual Verdict on_block(const BlockRun& /*run*/) { return Verdict::go_on; }
  /// A `load` has written its RAM word, in the last of its cycles.
  virtual void on_load(RamAddress /*address*/, const Value& /*value*/) {}
  virtual void on_finish(Cycle /*cycles*/, Fault /*fault*/) {}
};

}  // namespace isovp
