#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace reconciler::cli {
namespace {

constexpr int kProgressBarWidth = 24;
constexpr auto kProgressRedrawInterval = std::chrono::milliseconds(200);

/// Leaves the cursor at the start, so that a log line overwrites the bar.
void draw_terminal_line(const std::string& text) {
  std::fputs(("\r" + text + "\x1b[K\r").c_str(), stderr);
}

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), on_terminal_(::isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
  if (drawn_ != start_) draw_terminal_line("");
}

void ProgressBar::update(size_t done, size_t total) {
  if (!on_terminal_) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  const auto now = Clock::now();
  if (!lock || now - drawn_ < kProgressRedrawInterval) return;
  drawn_ = now;
  draw_terminal_line(progress_line(label_, done, total, now - start_));
}

std::string progress_line(const std::string& label, size_t done, size_t total,
                          std::chrono::duration<double> elapsed) {
  const double share = total == 0 ? 0 : std::min(1.0, static_cast<double>(done) / total);
  const std::string filled(static_cast<size_t>(share * kProgressBarWidth), '#');
  auto line = fmt::format("{} [{:-<{}}] {:3}%", label, filled, kProgressBarWidth,
                          static_cast<int>(share * 100));
  if (share == 0) return line;
  const long left = std::lround(elapsed.count() * (1 - share) / share);
  return fmt::format("{}  {}:{:02} left", line, left / 60, left % 60);
}

}  // namespace reconciler::cli
