#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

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

}  // namespace reconciler
