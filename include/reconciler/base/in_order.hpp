#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <mutex>
#include <utility>

#include "reconciler/base/parallel.hpp"

namespace reconciler {

/// Calls `produce(index, piece)` on all cores, and `consume(index, piece)` for one index after the
/// other. A thread keeps its piece from one index to the next, to reuse its memory.
template <class Piece, class Produce, class Consume>
void in_order(size_t count, const Produce& produce, const Consume& consume) {
  std::mutex mutex;
  std::condition_variable turn_changed;
  std::atomic<size_t> next = 0;
  size_t turn = 0;
  std::exception_ptr failure;
  parallel_for(std::min(count, core_count()), [&](size_t) {
    Piece piece;
    for (size_t index = next++; index < count; index = next++) {
      std::exception_ptr own_failure;
      try {
        produce(index, piece);
      } catch (...) {
        own_failure = std::current_exception();
      }
      std::unique_lock lock(mutex);
      turn_changed.wait(lock, [&] { return turn == index; });
      if (!failure) failure = own_failure;
      try {
        if (!failure) consume(index, piece);
      } catch (...) {
        failure = std::current_exception();
      }
      if (failure) next = count;
      ++turn;
      turn_changed.notify_all();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

/// The same for work that comes bit by bit, and whose results the adding thread must take itself,
/// since it holds a transaction or a connection. It gets them in the order of adding.
template <class Result>
class Pipeline {
 public:
  explicit Pipeline(std::function<void(Result)> take, size_t most_at_once = core_count() + 1)
      : take_(std::move(take)), most_at_once_(most_at_once) {}

  void add(auto work) {
    if (running_.size() == most_at_once_) take_oldest();
    // The first waits for this thread, so that a small job starts no other.
    running_.push_back(std::async(std::exchange(launch_, std::launch::async), std::move(work)));
  }
  void finish() {
    while (!running_.empty()) take_oldest();
  }

 private:
  void take_oldest() {
    take_(running_.front().get());
    running_.pop_front();
  }

  std::function<void(Result)> take_;
  size_t most_at_once_;
  std::launch launch_ = std::launch::deferred;
  std::deque<std::future<Result>> running_;
};

}  // namespace reconciler
