#include "reconciler/state/job_table.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace reconciler::state {
namespace {

// The findings are one member of the stored counts, which older jobs lack.
constexpr const char* kFindings = "findings";

std::string stored_counts(const Job& job) {
  nlohmann::json counts(job.counts);
  counts[kFindings] = job.findings;
  return counts.dump();
}

}  // namespace

std::vector<Job> JobTable::select(std::string_view condition, const sqlite::Arguments& arguments) {
  std::vector<Job> jobs;
  database_.each(
      fmt::format("SELECT id, kind, options, cause, call, session, created, status, "
                  "started, finished, done, total, counts, error FROM jobs WHERE {}",
                  condition),
      arguments, [&](const sqlite::Row& row) {
        auto counts = nlohmann::json::parse(row.bytes(12));
        std::string findings = counts.value(kFindings, "{}");
        counts.erase(kFindings);
        jobs.push_back({row.number(0), row.text(1), row.text(2), row.text(3), row.text(4),
                        row.text(5), row.number(6), kJobStatuses.find(row.bytes(7)).value(),
                        row.number(8), row.number(9), row.number(10), row.number(11), counts,
                        row.text(13), std::move(findings)});
      });
  return jobs;
}

void JobTable::add(Job& job) {
  job.created = now();
  database_.transaction([&] {
    job.id = database_.insert(
        "INSERT INTO jobs (kind, options, cause, call, session, created) VALUES (?, ?, ?, ?, ?, ?)",
        {job.kind, job.options, job.trigger, job.call, job.session, job.created});
    update(job);
  });
}

void JobTable::update(const Job& job) {
  database_.execute(
      "UPDATE jobs SET status = ?, started = ?, finished = ?, done = ?, total = ?, counts = ?, "
      "error = ? WHERE id = ?",
      {kJobStatuses(job.status), job.started, job.finished, job.done, job.total, stored_counts(job),
       job.error, job.id});
}

void JobTable::remove(int64_t id) { database_.execute("DELETE FROM jobs WHERE id = ?", {id}); }

std::optional<Job> JobTable::find(int64_t id) {
  auto found = select("id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Job> JobTable::list(int64_t before, int64_t limit) {
  return select("id < ? ORDER BY id DESC LIMIT ?", {before, limit});
}

std::vector<Job> JobTable::unfinished() {
  return select("status IN ('queued', 'running') ORDER BY id", {});
}

int64_t JobTable::newest_after(std::string_view kind, int64_t newer) {
  return database_.number("SELECT id FROM jobs WHERE kind = ? ORDER BY id DESC LIMIT 1 OFFSET ?",
                          {kind, newer});
}

}  // namespace reconciler::state
