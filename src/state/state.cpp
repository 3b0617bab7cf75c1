#include "reconciler/state/state.hpp"

#include <fmt/chrono.h>

namespace reconciler::state {
namespace {

// docs/architecture.md describes this format. A released step never changes: add one.
const sqlite::Format kStateFormat = {0x5245434A,
                                     {R"(
  CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, status TEXT, time INTEGER, cause TEXT,
    job INTEGER, review INTEGER, undoes INTEGER, key TEXT, reason TEXT, message TEXT,
    expired INTEGER DEFAULT 0);
  CREATE INDEX entries_by_job ON entries (job);
  CREATE INDEX entries_by_key ON entries (key);
  CREATE INDEX entries_pending ON entries (id) WHERE status IN ('adding', 'removing');
  CREATE TABLE plans (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, plan BLOB);
  CREATE TABLE mentions (hash INTEGER, entry INTEGER, PRIMARY KEY (hash, entry)) WITHOUT ROWID;

  CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, status TEXT, topic TEXT, reason TEXT,
    message TEXT, detail TEXT, created INTEGER, seen INTEGER, decided INTEGER, merge INTEGER,
    plan BLOB);
  CREATE INDEX reviews_by_topic ON reviews (topic);
  CREATE INDEX reviews_by_status ON reviews (status);
  CREATE INDEX reviews_by_merge ON reviews (merge);
  CREATE TABLE review_members (
    hash INTEGER, review INTEGER REFERENCES reviews ON DELETE CASCADE,
    PRIMARY KEY (hash, review)) WITHOUT ROWID;
  CREATE INDEX review_members_by_review ON review_members (review);

  CREATE TABLE queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT, resource BLOB UNIQUE, call TEXT, session TEXT,
    due INTEGER, attempts INTEGER DEFAULT 0, key TEXT, error TEXT);
  CREATE INDEX queue_by_due ON queue (due);

  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, options TEXT, cause TEXT, call TEXT,
    session TEXT, created INTEGER, status TEXT, started INTEGER, finished INTEGER, done INTEGER,
    total INTEGER, counts TEXT, error TEXT);

  CREATE TABLE heartbeat (id INTEGER PRIMARY KEY, time INTEGER);
)",
                                      R"(
  ALTER TABLE queue ADD COLUMN trail TEXT;
  ALTER TABLE jobs ADD COLUMN trail TEXT;
  ALTER TABLE jobs ADD COLUMN findings TEXT DEFAULT '{}';
  ALTER TABLE mentions ADD COLUMN may_retire INTEGER DEFAULT 1;
  CREATE INDEX entries_orphaned ON entries (id) WHERE reason = 'master-deleted';

  CREATE TABLE tallies (
    job INTEGER, kind TEXT, status TEXT, count INTEGER,
    PRIMARY KEY (job, kind, status)) WITHOUT ROWID;
  INSERT INTO tallies SELECT job, kind, status, count(*) FROM entries WHERE job != 0 GROUP BY 1, 2, 3;

  CREATE TABLE doubts (
    hash INTEGER, inserts INTEGER, until INTEGER, overruled_by INTEGER,
    PRIMARY KEY (hash, inserts)) WITHOUT ROWID;
  CREATE INDEX doubts_by_time ON doubts (until);
  CREATE INDEX doubts_overruled ON doubts (overruled_by) WHERE overruled_by != 0;
)"}};

}  // namespace

State::State(const std::filesystem::path& file) : database(file, kStateFormat) {}

void State::check_writable() { database.execute("REPLACE INTO heartbeat VALUES (1, ?)", {now()}); }

std::string iso_text(Time time) {
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(static_cast<std::time_t>(time / kSecond)),
                     time % kSecond);
}

}  // namespace reconciler::state
