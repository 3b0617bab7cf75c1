#include "reconciler/state/job_table.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace reconciler::state {

std::vector<Job> JobTable::select(std::string_view condition, const sqlite::Arguments& arguments) {
  std::vector<Job> jobs;
  database_.each(
      fmt::format("SELECT id, kind, options, cause, call, session, created, status, "
                  "started, finished, done, total, counts, error, trail, findings, actor, note "
                  "FROM jobs WHERE {}",
                  condition),
      arguments, [&](const sqlite::Row& row) {
        jobs.push_back({row.number(0),
                        row.text(1),
                        row.text(2),
                        row.text(3),
                        {.id = row.text(4),
                         .session = row.text(5),
                         .actor = row.text(16),
                         .trail = row.text(14),
                         .note = row.text(17)},
                        row.number(6),
                        kJobStatuses.find(row.bytes(7)).value(),
                        row.number(8),
                        row.number(9),
                        row.number(10),
                        row.number(11),
                        nlohmann::json::parse(row.bytes(12)),
                        row.text(13),
                        row.text(15)});
      });
  return jobs;
}

void JobTable::add(Job& job) {
  job.created = now();
  database_.transaction([&] {
    job.id = database_.insert(
        "INSERT INTO jobs (kind, options, cause, call, session, trail, created) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        {job.kind, job.options, job.trigger, job.call.id, job.call.session, job.call.trail,
         job.created});
    if (job.is_anonymous())
      database_.execute("UPDATE jobs SET plans = 'anonymous' WHERE id = ?", {job.id});
    update(job);
  });
}

void JobTable::update(const Job& job) {
  database_.execute(
      "UPDATE jobs SET status = ?, started = ?, finished = ?, done = ?, total = ?, counts = ?, "
      "error = ?, findings = ?, actor = ?, note = ? WHERE id = ?",
      {kJobStatuses(job.status), job.started, job.finished, job.done, job.total,
       nlohmann::json(job.counts).dump(), job.error, job.findings, job.call.actor, job.call.note,
       job.id});
}

void JobTable::remove(int64_t id) {
  database_.execute("DELETE FROM tallies WHERE job = ?", {id});
  database_.execute("DELETE FROM jobs WHERE id = ?", {id});
}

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

std::vector<int64_t> JobTable::retire_plans(std::string_view kind, int64_t kept, Time since) {
  std::vector<int64_t> ids;
  database_.each(R"(
      UPDATE jobs SET plans = 'retired' WHERE id IN (
        SELECT id FROM (
          SELECT id, plans, created,
                 row_number() OVER (PARTITION BY plans ORDER BY id DESC) AS from_last,
                 row_number() OVER (PARTITION BY plans, created >= ?3 ORDER BY id) AS from_first
          FROM jobs WHERE kind = ?1 AND plans != 'retired')
        WHERE from_last > ?2 AND NOT (plans = 'anonymous' AND created >= ?3 AND from_first <= ?2))
      AND status NOT IN ('queued', 'running') RETURNING id)",
                 {kind, kept, since},
                 [&](const sqlite::Row& row) { ids.push_back(row.number(0)); });
  return ids;
}

bool JobTable::has_retired_plans(int64_t id) {
  return database_.number("SELECT plans = 'retired' FROM jobs WHERE id = ?", {id}) != 0;
}

int64_t JobTable::newest_after(std::string_view kind, int64_t newer) {
  return database_.number("SELECT id FROM jobs WHERE kind = ? ORDER BY id DESC LIMIT 1 OFFSET ?",
                          {kind, newer});
}

}  // namespace reconciler::state
