#pragma once

#include <vector>

#include "models/design/design.hpp"
#include "models/execution/byte_unit.hpp"
#include "models/types/observer.hpp"

namespace isovp {

/// How a run ended.
struct Outcome {
  Cycle cycles = 0;
  RomAddress pc = 0;
  Fault fault = Fault::none;

  bool operator==(const Outcome&) const = default;
};

/// The program counter and the call stack.
class Sequencer {
 public:
  explicit Sequencer(const Design& design)
      : rom_words_(design.rom_words), call_depth_(design.call_depth) {}

  void start(RomAddress entry) {
    stack_.clear();
    pc_ = entry;
    fault_ = Fault::none;
    running_ = true;
  }

  /// Within a straight line of words.
  void skip_to(RomAddress pc) { pc_ = pc; }

  void stop(Fault fault) {
    fault_ = fault;
    running_ = false;
  }

  /// Moves on from the word at pc(), which is resolved and has had its last cycle, or ends the run
  /// there.
  void advance(const Word& word, const ByteUnit& bytes) {
    if (word.returns) return end_routine();
    if (word.opcode == Opcode::datapath) return jump(pc_ + 1);
    if (word.opcode == Opcode::illegal) return stop(Fault::illegal_word);
    if (bytes.numbers().is_out_of_range(word)) return stop(Fault::bad_index);
    if (!word.calls()) return jump(word.jumps(bytes.flag()) ? word.operand : pc_ + 1);
    if (stack_.size() == call_depth_) return stop(Fault::call_overflow);
    stack_.push_back({.target = word.operand, .resume = pc_ + 1, .runs_left = word.count});
    jump(word.operand);
  }

  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] RomAddress pc() const { return pc_; }
  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  struct Frame {
    RomAddress target;
    RomAddress resume;
    std::uint32_t runs_left;
  };

  void jump(RomAddress target) {
    if (target >= rom_words_) return stop(Fault::bad_address);
    pc_ = target;
  }

  void end_routine() {
    if (stack_.empty()) return stop(Fault::none);
    if (--stack_.back().runs_left > 0) return jump(stack_.back().target);
    jump(stack_.back().resume);
    stack_.pop_back();
  }

  unsigned rom_words_;
  unsigned call_depth_;
  std::vector<Frame> stack_;
  RomAddress pc_ = 0;
  Fault fault_ = Fault::none;
  bool running_ = false;
};

}  // namespace isovp
