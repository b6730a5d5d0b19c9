#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

namespace isovp {

/// Hands batches of work from one thread to one other, in order. A few batches go round and are
/// used again, so the sender cannot get far ahead.
template <typename Batch>
class BatchRing {
 public:
  explicit BatchRing(const Batch& empty = {}) : batches_(size, empty) {}

  /// The batch that the sender is filling.
  Batch& open_batch() { return batches_[sent_ % size]; }

  /// Sends the open batch, and waits for a free one to open. Returns false, and opens none, if the
  /// ring is closed.
  bool send() {
    std::unique_lock lock(mutex_);
    ++sent_;
    changed_.notify_one();
    changed_.wait(lock, [&] { return sent_ - freed_ < size || is_closed_; });
    return !is_closed_;
  }

  /// Frees the batch received before, and waits for the next. Null once the ring is closed and
  /// empty.
  Batch* receive() {
    std::unique_lock lock(mutex_);
    freed_ = received_;
    changed_.notify_one();
    changed_.wait(lock, [&] { return received_ < sent_ || is_closed_; });
    return received_ < sent_ ? &batches_[received_++ % size] : nullptr;
  }

  /// Either thread may call it.
  void close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    changed_.notify_one();
  }

 private:
  static constexpr std::size_t size = 4;

  std::vector<Batch> batches_;
  std::mutex mutex_;  ///< For the members below.
  std::size_t sent_ = 0;
  std::size_t received_ = 0;
  std::size_t freed_ = 0;
  bool is_closed_ = false;
  std::condition_variable changed_;
};

}  // namespace isovp
