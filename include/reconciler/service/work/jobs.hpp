#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <thread>

#include "reconciler/state/state.hpp"

namespace reconciler::service {

class Jobs;

/// What a job's work sees of its job.
class JobRun {
 public:
  state::Job job;

  nlohmann::json options() const;
  /// Publishes the progress, and brings the counts up to date. Call it between steps: if the job
  /// has been cancelled or the service is stopping, it throws something that only `Jobs` may catch.
  void checkpoint();
  /// Counts from 0 again, for a job that goes over its work more than once.
  void enter(std::string stage);
  /// Runs `step`, and repeats it for a while if the store or the disk is unavailable.
  void patiently(const std::function<void()>& step);

 private:
  friend class Jobs;
  JobRun(state::Job started, Jobs& jobs) : job(std::move(started)), jobs_(jobs) {}

  Jobs& jobs_;
};

/// Runs jobs one at a time, oldest first. A job that a crash or a stop cut short is run again under
/// its id, so work must be able to pick up from what it had done.
class Jobs {
 public:
  /// It declines by throwing a `Conflict`, whose message anyone may read: that names only ids.
  using Work = std::function<void(JobRun&)>;

  /// How long the store has been keeping a request waiting.
  using Silence = std::function<std::chrono::steady_clock::duration()>;

  Jobs(state::State& state, std::chrono::seconds patience, Silence silence = {});
  ~Jobs() { stop(); }

  /// Define every kind before `start`.
  void define(const std::string& kind, Work work) { kinds_[kind] = std::move(work); }
  bool defines(const std::string& kind) const { return kinds_.contains(kind); }
  /// Returns the id. A job of the same kind, options and note that has not started yet is joined.
  int64_t submit(const std::string& kind, const nlohmann::json& options,
                 const std::string& trigger);
  /// Throws `NotFound`.
  state::Job find(int64_t id);
  /// Newest first, from before an id.
  std::vector<state::Job> list(int64_t before, int64_t limit);
  /// Whether nothing is left of its plan, since later jobs have taken its place.
  bool has_lost_plan(int64_t id);
  /// What the job did or would do about each group.
  void each_outcome(int64_t id, const state::Slice& slice,
                    const std::function<void(const state::Entry&)>& visit) {
    state_.journal.each_of_job(id, slice, visit);
  }
  /// Queues a job that failed or was cancelled again, under its id. Else throws `Conflict`.
  void resume(int64_t id);
  /// A running job ends at its next checkpoint; what it has done stays.
  void cancel(int64_t id);

  void start();
  /// Waits for the running job's next checkpoint.
  void stop();
  /// Without `start`: runs one job on this thread, and shows each checkpoint to `watch`.
  state::Job run_now(int64_t id, const std::function<void(const state::Job&)>& watch);

 private:
  friend class JobRun;

  /// The job with the progress that it has made, and the counts that the journal has by now.
  state::Job as_it_stands(state::Job stored);
  void serve();
  void run(state::Job job);
  bool is_cancelling();
  void set_obstacle(std::string obstacle);
  void add_journals_counts(state::Job& job);
  void finish(JobRun& run, state::JobStatus status, std::string error);

  state::State& state_;
  std::chrono::seconds patience_;
  Silence silence_;
  std::map<std::string, Work> kinds_;
  std::function<void(const state::Job&)> watch_;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// The job that runs, or that ran last. It is newer than its row if the disk is full.
  state::Job latest_;
  bool cancelling_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reconciler::service
