#include "reconciler/service/work/jobs.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"
#include "reconciler/telemetry/call.hpp"
#include "reconciler/telemetry/metrics.hpp"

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
constexpr std::chrono::seconds kNoticeableSilence{5};

struct JobMetrics {
  telemetry::Counter failed{"reconciler_jobs_failed_total", "Jobs that ended as failed"};
  telemetry::Gauge waiting{"reconciler_job_waiting",
                           "1 while a job waits for a store that is away"};
  telemetry::Gauge progress{"reconciler_job_progress_timestamp_seconds",
                            "When the running job last got on; 0 if none runs"};
};

const JobMetrics& job_metrics() {
  static const JobMetrics kMetrics;
  return kMetrics;
}

}  // namespace

nlohmann::json JobRun::options() const { return nlohmann::json::parse(job.options); }

void JobRun::checkpoint() {
  jobs_.add_journals_counts(job);
  jobs_.state_.jobs.update(job);
  job_metrics().progress.set(static_cast<double>(state::now()) / state::kSecond);
  if (jobs_.watch_) jobs_.watch_(job);
  const std::lock_guard lock(jobs_.mutex_);
  jobs_.latest_ = job;
  if (jobs_.cancelling_ || jobs_.stopping_) throw JobInterrupted();
}

void JobRun::enter(std::string stage) {
  job.stage = std::move(stage);
  job.stage_started = state::now();
  job.done = 0;
  checkpoint();
}

void JobRun::patiently(const std::function<void()>& step) {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  for (auto pause = kFirstJobPause;; pause = std::min(pause * 2, kLongestJobPause)) {
    try {
      step();
      return jobs_.set_obstacle("");
    } catch (const Error& error) {
      const auto now = std::chrono::steady_clock::now();
      if (error.fault() != Fault::Unavailable || now >= deadline.value_or(now + jobs_.patience_))
        throw;
      if (!deadline) spdlog::warn("Job {} waits: {}", job.id, safe_message(error));
      jobs_.set_obstacle(safe_message(error));
      deadline = deadline.value_or(now + jobs_.patience_);
    }
    std::unique_lock lock(jobs_.mutex_);
    if (jobs_.changed_.wait_for(lock, pause,
                                [&] { return jobs_.cancelling_ || jobs_.stopping_; })) {
      throw JobInterrupted();
    }
  }
}

Jobs::Jobs(state::State& state, std::chrono::seconds patience, Silence silence)
    : state_(state), patience_(patience), silence_(std::move(silence)) {
  job_metrics();  // They show at 0, or a monitor would miss their first increase.
}

int64_t Jobs::submit(const std::string& kind, const nlohmann::json& options,
                     const std::string& trigger) {
  state::Job job{0, kind, options.dump(), trigger, telemetry::current_call()};
  const std::lock_guard lock(mutex_);
  const auto unfinished = state_.jobs.unfinished();
  for (const state::Job& other : unfinished) {
    if (other.id != latest_.id && other.kind == kind && other.options == job.options &&
        other.call.note == job.call.note)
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
  auto job = state_.jobs.find(id);
  if (!job) throw Error(Fault::NotFound, "There is no job {}", id);
  return as_it_stands(std::move(*job));
}

std::vector<state::Job> Jobs::list(int64_t before, int64_t limit) {
  auto jobs = state_.jobs.list(before, limit);
  for (state::Job& job : jobs) job = as_it_stands(std::move(job));
  return jobs;
}

state::Job Jobs::as_it_stands(state::Job stored) {
  std::unique_lock lock(mutex_);
  state::Job job = stored.id == latest_.id ? latest_ : std::move(stored);
  job.is_cancelling = job.id == latest_.id && cancelling_;
  lock.unlock();
  add_journals_counts(job);
  if (job.status == JobStatus::Running && job.waits_for.empty() && silence_) {
    if (const auto silence = silence_(); silence > kNoticeableSilence) {
      job.waits_for =
          fmt::format("The store has not answered for {} s", silence / std::chrono::seconds(1));
    }
  }
  return job;
}

bool Jobs::has_lost_plan(int64_t id) {
  return state_.jobs.has_retired_plans(id) && state_.journal.of_job(id, {.limit = 1}).empty();
}

void Jobs::resume(int64_t id) {
  state::Job job = find(id);
  const std::lock_guard lock(mutex_);
  const JobStatus status = id == latest_.id ? latest_.status : state_.jobs.find(id)->status;
  if (status != JobStatus::Failed && status != JobStatus::Cancelled) {
    throw Error(Fault::Conflict, "Job {} is {}; only a failed or cancelled job can be continued",
                id, state::kJobStatuses(status));
  }
  job.status = JobStatus::Queued;
  job.call.actor = telemetry::current_call().actor;
  job.finished = 0;
  job.error.clear();
  state_.jobs.update(job);
  if (id == latest_.id) latest_ = {};
  changed_.notify_all();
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
  return find(id);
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
  const telemetry::CallScope call(job.call);
  spdlog::info("Job {} ({}) {}", job.id, job.kind, job.started == 0 ? "starts" : "goes on");
  JobRun run(std::move(job), *this);
  run.job.status = JobStatus::Running;
  run.job.started = state::now();
  try {
    run.checkpoint();
    state_.journal.retract_plans(run.job.id);
    state_.database.transaction([&] {
      for (const int64_t id :
           state_.jobs.retire_plans(run.job.kind, kJobsWithPlans, state::now() - state::kDay))
        state_.journal.forget_plans(id);
    });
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

void Jobs::set_obstacle(std::string obstacle) {
  job_metrics().waiting.set(obstacle.empty() ? 0 : 1);
  const std::lock_guard lock(mutex_);
  latest_.waits_for = std::move(obstacle);
}

void Jobs::add_journals_counts(state::Job& job) {
  for (const auto& [name, count] : state_.journal.counts_of(job.id)) job.counts[name] = count;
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
  set_obstacle("");
  job_metrics().progress.set(0);
  if (status == JobStatus::Failed) job_metrics().failed.add();
  add_journals_counts(job);
  spdlog::log(status == JobStatus::Failed ? spdlog::level::err : spdlog::level::info,
              "Job {} ({}) is {}: {}", job.id, job.kind, state::kJobStatuses(status),
              job.error.empty() ? nlohmann::json(job.counts).dump() : job.error);
  const std::lock_guard lock(mutex_);
  latest_ = job;
  state_.jobs.update(job);
}

}  // namespace reconciler::service
