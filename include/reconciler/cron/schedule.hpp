#pragma once

#include <functional>
#include <thread>

#include "reconciler/cron/pattern.hpp"

namespace reconciler::cron {

/// Calls `task` at each of a pattern's times, on a thread of its own, until it is destroyed.
/// Times that pass during a call are skipped. A failure is logged, and the schedule goes on.
class Schedule {
 public:
  Schedule(const Pattern& pattern, std::function<void()> task);

 private:
  std::jthread thread_;
};

}  // namespace reconciler::cron
