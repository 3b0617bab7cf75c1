#pragma once

#include <map>
#include <mutex>

#include "reconciler/service/work/describe.hpp"

namespace reconciler::service::view {

/// The imports that have yet to commit, by ticket. Safe to share between threads.
class RunningImports {
 public:
  /// Lists one for as long as it lives. Once it is cancelled, its calls throw `Conflict`.
  class Progress {
   public:
    Progress(RunningImports& all, std::string ticket, std::string system);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void start(std::string_view stage, int64_t total = 0);
    /// In per cent.
    void show(std::string_view stage, double share);
    void advance(int64_t steps);
    /// From here on it cannot be cancelled.
    void commit() { start(kCommitting); }

   private:
    RunningImports& all_;
    std::string ticket_;
  };

  /// Throws `NotFound`, or `Conflict` if it is too late.
  void cancel(const std::string& ticket);
  Described describe() const;

 private:
  static constexpr std::string_view kCommitting = "committing";

  struct Status {
    std::string system;
    std::string stage = "reading";
    int64_t done = 0;
    int64_t total = 0;
    bool is_cancelled = false;
  };

  Status& uncancelled(const std::string& ticket);

  mutable std::mutex mutex_;
  std::map<std::string, Status> running_;
};

}  // namespace reconciler::service::view
