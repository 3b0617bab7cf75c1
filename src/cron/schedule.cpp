#include "reconciler/cron/schedule.hpp"

#include <spdlog/spdlog.h>

#include <condition_variable>
#include <mutex>

#include "reconciler/base/error.hpp"

namespace reconciler::cron {
namespace {

void call_and_log_failure(const std::function<void()>& task) {
  try {
    task();
  } catch (const std::exception& failure) {
    spdlog::error("A scheduled task failed: {}", safe_message(failure));
  }
}

void follow(const std::stop_token& stop, const Pattern& pattern,
            const std::function<void()>& task) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  std::chrono::sys_seconds due;
  while (true) {
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    due = pattern.next_after(std::max(now, due));  // The clock may have been set back.
    // Its result is not used: libstdc++ returns false for a stop that comes just before the wait.
    alarm.wait_until(lock, stop, due, [] { return false; });
    if (stop.stop_requested()) return;
    call_and_log_failure(task);
  }
}

}  // namespace

Schedule::Schedule(const Pattern& pattern, std::function<void()> task)
    : thread_(follow, pattern, std::move(task)) {}

}  // namespace reconciler::cron
