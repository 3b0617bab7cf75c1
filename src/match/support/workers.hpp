#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
#include <string_view>
#include <vector>

#include "reconciler/match/matcher.hpp"

namespace reconciler::match {

/// Spreads a run's loops over its threads, and reports their progress.
class Workers {
 public:
  Workers(const Run& run, size_t records)
      : progress_(run.progress), threads_(records < kWorthThreads ? 1 : run.threads) {}

  void each(std::string_view stage, size_t count, const std::function<void(size_t)>& work) const {
    std::mutex mutex;
    size_t done = 0;
    const auto step = [&](size_t index) {
      work(index);
      if (!progress_) return;
      const std::lock_guard lock(mutex);
      progress_(stage, static_cast<double>(++done) / static_cast<double>(count));
    };
    parallel_for(count, step, threads_);
  }

  /// Calls `work(index, tool)`. Steps that do not run at the same time share a tool.
  template <class Tool, class Work>
  void each_with(std::string_view stage, size_t count, Work work) const {
    std::mutex mutex;
    std::vector<Tool> idle(std::max<size_t>(threads_, 1));
    each(stage, count, [&](size_t index) {
      std::unique_lock lock(mutex);
      Tool tool = std::move(idle.back());
      idle.pop_back();
      lock.unlock();
      work(index, tool);
      lock.lock();
      idle.push_back(std::move(tool));
    });
  }

  static size_t chunk_count(size_t count) { return (count + kChunk - 1) / kChunk; }

  /// Calls `work(chunk, begin, end)`. The chunks are the same for any number of threads.
  template <class Work>
  void in_chunks(std::string_view stage, size_t count, Work work) const {
    each(stage, chunk_count(count),
         [&](size_t chunk) { work(chunk, chunk * kChunk, std::min(count, (chunk + 1) * kChunk)); });
  }

 private:
  static constexpr size_t kWorthThreads = 1000;
  static constexpr size_t kChunk = 8192;

  std::function<void(std::string_view, double)> progress_;
  size_t threads_;
};

/// The results of a loop's steps, one after another.
template <class Item>
std::vector<Item> joined(const std::vector<std::vector<Item>>& parts) {
  size_t size = 0;
  for (const auto& part : parts) size += part.size();
  std::vector<Item> all;
  all.reserve(size);
  for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace reconciler::match
