#include "platform/simulation/trailing_checker.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>

#include "models/execution/decoded_block.hpp"
#include "models/support/batch_ring.hpp"

namespace isovp {
namespace {

/// Up to here a run stops right at its mismatch, and a short one pays for no thread.
constexpr Cycle first_trailing_cycle = 4096;

/// Events for the checker, with the values that they write.
class CheckBatch {
 public:
  explicit CheckBatch(unsigned limbs) : limbs_(limbs) {}

  [[nodiscard]] bool is_full() const { return values_used_ + events_.size() >= 2048; }

  void add(const Step& step) {
    events_.push_back({step.cycle, nullptr, step.pc, step.flag, idle_address, step.word});
    for (const Value* value : step.written) {
      if (value != nullptr) keep(*value);
    }
  }
  void add(const BlockRun& run) {
    events_.push_back({.cycle = run.cycle, .block = &run.block, .flag = run.flag});
    for (const Value& value : run.results) keep(value);
  }
  void add_load(RamAddress address, const Value& value) {
    events_.push_back({.loaded = address});
    keep(value);
  }

  /// Empties the batch. It goes on past a mismatch, since the checker's RAM must follow the
  /// machine's.
  void hand_to(Checker& checker) {
    const Value* next = values_.data();
    for (const Event& event : events_) {
      if (event.block != nullptr) {
        const std::span results(next, event.block->operations.size());
        BlockRun{*event.block, event.cycle, event.flag, results}.for_each_step(
            [&](const Step& step) { checker.on_step(step); });
        next += results.size();
      } else if (event.loaded != idle_address) {
        checker.on_load(event.loaded, *next++);
      } else {
        const WrittenValues written = take_written(event.word, next);
        checker.on_step({event.cycle, event.pc, event.word, written, event.flag});
      }
    }
    events_.clear();
    values_used_ = 0;
  }

 private:
  /// A block, a `load`, or else a step.
  struct Event {
    Cycle cycle = 0;
    const DecodedBlock* block = nullptr;
    RomAddress pc = 0;
    bool flag = false;
    RamAddress loaded = idle_address;
    Word word{};
  };

  void keep(const Value& value) {
    if (values_used_ == values_.size()) values_.emplace_back();
    std::copy_n(value.limbs.begin(), limbs_, values_[values_used_++].limbs.begin());
  }

  unsigned limbs_;
  std::vector<Event> events_;
  std::vector<Value> values_;
  std::size_t values_used_ = 0;
};

}  // namespace

/// Its destructor waits until all batches are checked.
class TrailingChecker::Thread {
 public:
  Thread(Checker& checker, unsigned limbs)
      : ring_(CheckBatch(limbs)), thread_([this, &checker] { serve(checker); }) {}

  ~Thread() {
    ring_.send();
    ring_.close();
    thread_.join();
  }

  CheckBatch& batch() { return ring_.open_batch(); }

  /// After adding to the batch.
  Verdict go_on() {
    if (!batch().is_full()) return Verdict::go_on;
    ring_.send();
    return has_mismatch_ ? Verdict::stop : Verdict::go_on;
  }

 private:
  void serve(Checker& checker) {
    while (CheckBatch* batch = ring_.receive()) {
      batch->hand_to(checker);
      has_mismatch_ = checker.mismatch().has_value();
    }
  }

  BatchRing<CheckBatch> ring_;
  std::atomic<bool> has_mismatch_ = false;
  std::thread thread_;
};

TrailingChecker::TrailingChecker(const Machine& machine, Comparison comparison, bool has_core)
    : checker_(machine, comparison), limbs_(machine.representation.limbs()), has_core_(has_core) {}

TrailingChecker::~TrailingChecker() = default;

bool TrailingChecker::trails(Cycle cycle) {
  if (!may_trail_ || cycle < first_trailing_cycle) return false;
  try {
    if (has_core_ && !thread_) thread_ = std::make_unique<Thread>(checker_, limbs_);
  } catch (const std::system_error&) {
    has_core_ = false;  // A cluster may limit a job's threads.
  }
  return true;
}

// A reset may end a run without on_finish, so whatever comes between runs ends the thread too.

void TrailingChecker::on_host_write(RamAddress address, const Value& value) {
  thread_.reset();
  checker_.on_host_write(address, value);
}

void TrailingChecker::on_start(RomAddress entry) {
  thread_.reset();
  checker_.on_start(entry);
}

void TrailingChecker::on_finish(Cycle /*cycles*/, Fault /*fault*/) { thread_.reset(); }

Verdict TrailingChecker::on_step(const Step& step) {
  if (step.word.opcode != Opcode::datapath) return Verdict::go_on;
  if (!trails(step.cycle) || !thread_) return checker_.on_step(step);
  thread_->batch().add(step);
  return thread_->go_on();
}

bool TrailingChecker::takes_block(const DecodedBlock& /*block*/, Cycle cycle) {
  return trails(cycle);
}

Verdict TrailingChecker::on_block(const BlockRun& run) {
  if (thread_) {
    thread_->batch().add(run);
    return thread_->go_on();
  }
  run.for_each_step([&](const Step& step) { checker_.on_step(step); });
  return checker_.mismatch() ? Verdict::stop : Verdict::go_on;
}

void TrailingChecker::on_load(RamAddress address, const Value& value) {
  thread_ ? thread_->batch().add_load(address, value) : checker_.on_load(address, value);
}

}  // namespace isovp
