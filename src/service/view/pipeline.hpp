#pragma once

#include <deque>
#include <functional>
#include <future>

#include "reconciler/base/parallel.hpp"

namespace reconciler::service::view {

/// Works on all cores while one thread reads or writes the file. That thread gets the results, in
/// the order of adding.
template <class Result>
class Pipeline {
 public:
  explicit Pipeline(std::function<void(Result)> take) : take_(std::move(take)) {}

  void add(auto work) {
    // The first waits for this thread, so that a small job starts no other.
    const auto launch = running_.empty() ? std::launch::deferred : std::launch::async;
    running_.push_back(std::async(launch, std::move(work)));
    if (running_.size() > core_count()) take_oldest();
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
  std::deque<std::future<Result>> running_;
};

}  // namespace reconciler::service::view
