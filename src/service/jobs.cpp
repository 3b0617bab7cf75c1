#include "reconciler/service/jobs.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::service {
namespace {

using state::JobStatus;

/// Not a `std::exception`, so that no handler on the way takes it for a failure.
struct JobInterrupted {};

constexpr size_t kMostQueuedJobs = 100;
/// Plans that changed nothing hold personal data, so only the latest jobs of a kind keep theirs.
constexpr int64_t kJobsWithPlans = 10;
constexpr std::chrono::milliseconds kFirstJobPause{250};
constexpr std::chrono::milliseconds kLongestJobPause{2000};

}  // namespace

nlohmann::json JobRun::options() const { return nlohmann::json::parse(job.options); }

void JobRun::checkpoint() {
  jobs_.state_.jobs.update(job);
  if (jobs_.watch_) jobs_.watch_(job);
  const std::lock_guard lock(jobs_.mutex_);
  jobs_.latest_ = job;
  if (jobs_.cancelling_ || jobs_.stopping_) throw JobInterrupted();
}

void JobRun::patiently(const std::function<void()>& step) {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  for (auto pause = kFirstJobPause;; pause = std::min(pause * 2, kLongestJobPause)) {
    try {
      return step();
    } catch (const Error& error) {
      const auto now = std::chrono::steady_clock::now();
      if (error.fault() != Fault::Unavailable || now >= deadline.value_or(now + jobs_.patience_))
        throw;
      if (!deadline) spdlog::warn("Job {} waits: {}", job.id, safe_message(error));
      deadline = deadline.value_or(now + jobs_.patience_);
    }
    std::unique_lock lock(jobs_.mutex_);
    if (jobs_.changed_.wait_for(lock, pause,
                                [&] { return jobs_.cancelling_ || jobs_.stopping_; })) {
      throw JobInterrupted();
    }
  }
}

int64_t Jobs::submit(const std::string& kind, const nlohmann::json& options,
                     const std::string& trigger) {
  const telemetry::Call& call = telemetry::current_call();
  state::Job job{0, kind, options.dump(), trigger, call.id, call.session};
  const std::lock_guard lock(mutex_);
  const auto unfinished = state_.jobs.unfinished();
  for (const state::Job& other : unfinished) {
    if (other.id != latest_.id && other.kind == kind && other.options == job.options)
      return other.id;
  }
  if (unfinished.size() >= kMostQueuedJobs) {
    throw Error(Fault::Unavailable, "{} jobs are waiting already", unfinished.size());
  }
  state_.jobs.add(job);
  changed_.notify_all();
  return job.id;
}

state::Job Jobs::find(int64_t id) {
  const std::lock_guard lock(mutex_);
  auto job = id == latest_.id ? latest_ : state_.jobs.find(id);
  if (!job || id == 0) throw Error(Fault::NotFound, "There is no job {}", id);
  return std::move(*job);
}

void Jobs::cancel(int64_t id) {
  state::Job job = find(id);
  const std::lock_guard lock(mutex_);
  if (id == latest_.id) job = latest_;
  if (job.has_ended()) throw Error(Fault::Conflict, "Job {} has ended already", id);
  if (id == latest_.id) {
    cancelling_ = true;
    changed_.notify_all();
  } else {
    job.status = JobStatus::Cancelled;
    job.finished = state::now();
    state_.jobs.update(job);
  }
}

void Jobs::start() {
  thread_ = std::thread([this] { serve(); });
}

void Jobs::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

state::Job Jobs::run_now(int64_t id, const std::function<void(const state::Job&)>& watch) {
  watch_ = watch;
  latest_ = find(id);
  run(latest_);
  watch_ = nullptr;
  return latest_;
}

void Jobs::serve() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    try {
      const auto unfinished = state_.jobs.unfinished();
      if (unfinished.empty()) {
        changed_.wait(lock);
      } else if (unfinished.front().id == latest_.id) {
        state_.jobs.update(latest_);  // Its end could not be stored at the time.
      } else {
        latest_ = unfinished.front();
        cancelling_ = false;
        lock.unlock();
        run(unfinished.front());
        lock.lock();
      }
    } catch (const std::exception& failure) {
      spdlog::error("Jobs wait: {}", safe_message(failure));
      if (!lock) lock.lock();
      changed_.wait_for(lock, kLongestJobPause);
    }
  }
}

void Jobs::run(state::Job job) {
  const telemetry::CallScope call({job.call, job.session});
  spdlog::info("Job {} ({}) {}", job.id, job.kind, job.started == 0 ? "starts" : "goes on");
  JobRun run(std::move(job), *this);
  run.job.status = JobStatus::Running;
  run.job.started = state::now();
  try {
    run.checkpoint();
    state_.journal.forget_plans(run.job.id);
    state_.journal.forget_plans(state_.jobs.newest_after(run.job.kind, kJobsWithPlans));
    kinds_.at(run.job.kind)(run);
  } catch (const JobInterrupted&) {
    if (is_cancelling()) finish(run, JobStatus::Cancelled, "");
    return;
  } catch (const Error& error) {
    // Work that waits for a store that is away reaches no checkpoint.
    if (error.fault() == Fault::Unavailable && is_cancelling()) {
      return finish(run, JobStatus::Cancelled, "");
    }
    return finish(run, JobStatus::Failed,
                  error.fault() == Fault::Conflict ? error.what() : safe_message(error));
  } catch (const std::exception& failure) {
    return finish(run, JobStatus::Failed, safe_message(failure));
  }
  finish(run, JobStatus::Done, "");
}

bool Jobs::is_cancelling() {
  const std::lock_guard lock(mutex_);
  return cancelling_;
}

void Jobs::finish(JobRun& run, JobStatus status, std::string error) {
  state::Job& job = run.job;
  job.status = status;
  job.error = std::move(error);
  job.finished = state::now();
  spdlog::log(status == JobStatus::Failed ? spdlog::level::err : spdlog::level::info,
              "Job {} ({}) is {}: {}", job.id, job.kind, state::kJobStatuses(status),
              job.error.empty() ? nlohmann::json(job.counts).dump() : job.error);
  const std::lock_guard lock(mutex_);
  latest_ = job;
  state_.jobs.update(job);
}

}  // namespace reconciler::service
