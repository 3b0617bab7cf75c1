#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace reconciler::cli {

/// A bar with the time left, on standard error if that is a terminal. It appears only for work that
/// takes a while, and is wiped when it ends.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Cheap, and safe to call from any thread.
  void update(size_t done, size_t total);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  Clock::time_point drawn_ = start_;
};

/// As in "Merging [######------------------]  25%  1:30 left".
std::string progress_line(const std::string& label, size_t done, size_t total,
                          std::chrono::duration<double> elapsed);

}  // namespace reconciler::cli
