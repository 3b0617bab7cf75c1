#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <mutex>

namespace reconciler {

/// Costly work that runs once at a time, however many ask. Those who wait share the next run's
/// result or failure, so nobody gets one that was begun before they asked.
template <class Result>
class SharedRun {
 public:
  explicit SharedRun(std::function<Result()> work) : work_(std::move(work)) {}

  Result get() {
    const size_t begun_before = begun_;
    const std::lock_guard lock(running_);
    if (begun_ == begun_before) {
      ++begun_;
      latest_ = std::async(std::launch::deferred, work_);
    }
    return latest_.get();
  }

 private:
  std::function<Result()> work_;
  std::mutex running_;
  std::atomic<size_t> begun_ = 0;
  std::shared_future<Result> latest_;
};

}  // namespace reconciler
