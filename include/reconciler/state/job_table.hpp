#pragma once

#include <map>
#include <optional>

#include "reconciler/base/names.hpp"
#include "reconciler/sqlite/database.hpp"
#include "reconciler/state/time.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::state {

enum class JobStatus { Queued, Running, Done, Failed, Cancelled };
inline constexpr Names<JobStatus, 5> kJobStatuses = {
    {"queued", "running", "done", "failed", "cancelled"}};

/// Long work. Anyone may see a job, so no part of it but its call holds personal data.
struct Job {
  int64_t id = 0;
  std::string kind;
  std::string options;  ///< A JSON object.
  std::string trigger;
  telemetry::Call call;
  Time created = 0;
  JobStatus status = JobStatus::Queued;
  Time started = 0;
  Time finished = 0;
  int64_t done = 0;
  int64_t total = 0;
  std::map<std::string, int64_t> counts;  ///< Those that the journal has outrank these.
  std::string error;
  std::string findings = "{}";  ///< A JSON object: what it has seen, beside its counts.

  // Of a running job, and not stored.
  std::string waits_for;  ///< What keeps it from going on.
  std::string stage;      ///< What `done` counts, if not the work itself.
  Time stage_started = 0;
  bool is_cancelling = false;

  bool is_anonymous() const { return call.actor.empty() && trigger != "schedule"; }
  bool has_ended() const { return status != JobStatus::Queued && status != JobStatus::Running; }
};

class JobTable {
 public:
  explicit JobTable(sqlite::Database& database) : database_(database) {}

  /// Gives it its id and creation time.
  void add(Job& job);
  /// Stores the status and all that follows it.
  void update(const Job& job);
  void remove(int64_t id);

  std::optional<Job> find(int64_t id);
  /// Newest first.
  std::vector<Job> list(int64_t before, int64_t limit);
  /// Those that are queued or running, oldest first.
  std::vector<Job> unfinished();
  /// Marks the jobs of a kind that are to lose their plans, and returns them. The `kept` latest
  /// keep them, counted apart for anonymous callers, so that those cost others nothing. An operator
  /// may call anonymously too, so as many of the first since `since` keep them as well.
  std::vector<int64_t> retire_plans(std::string_view kind, int64_t kept, Time since);
  bool has_retired_plans(int64_t id);
  /// The id of the newest job of this kind, once the `newer` newest are left out; or 0.
  int64_t newest_after(std::string_view kind, int64_t newer);

 private:
  std::vector<Job> select(std::string_view condition, const sqlite::Arguments& arguments);

  sqlite::Database& database_;
};

}  // namespace reconciler::state
