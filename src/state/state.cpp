#include "reconciler/state/state.hpp"

#include <fmt/chrono.h>

#include "reconciler/state/plan_codec.hpp"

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
  ALTER TABLE jobs ADD COLUMN plans TEXT DEFAULT 'named';
  ALTER TABLE jobs ADD COLUMN findings TEXT DEFAULT '{}';
  ALTER TABLE mentions ADD COLUMN may_retire INTEGER DEFAULT 1;
  CREATE INDEX entries_orphaned ON entries (id) WHERE reason = 'master-deleted';

  CREATE TABLE tallies (
    job INTEGER, kind TEXT, status TEXT, count INTEGER,
    PRIMARY KEY (job, kind, status)) WITHOUT ROWID;
  INSERT INTO tallies SELECT job, kind, status, count(*) FROM entries WHERE job != 0 GROUP BY 1, 2, 3;

  CREATE TABLE lists (id INTEGER PRIMARY KEY AUTOINCREMENT, merges TEXT);

  CREATE TABLE doubts (
    hash INTEGER, inserts INTEGER, until INTEGER, overruled_by INTEGER,
    PRIMARY KEY (hash, inserts)) WITHOUT ROWID;
  CREATE INDEX doubts_by_time ON doubts (until);
  CREATE INDEX doubts_overruled ON doubts (overruled_by) WHERE overruled_by != 0;

  ALTER TABLE entries ADD COLUMN profile TEXT DEFAULT '';
  ALTER TABLE reviews ADD COLUMN profile TEXT DEFAULT '';
  CREATE TABLE identity (folder TEXT, store TEXT);

  ALTER TABLE entries ADD COLUMN actor TEXT DEFAULT '';
  ALTER TABLE entries ADD COLUMN note TEXT DEFAULT '';
  UPDATE entries SET actor = '(' || cause || ')' WHERE cause IN ('delta', 'schedule');
  ALTER TABLE jobs ADD COLUMN actor TEXT DEFAULT '';
  ALTER TABLE jobs ADD COLUMN note TEXT DEFAULT '';
  UPDATE jobs SET actor = '(schedule)' WHERE cause = 'schedule';
  ALTER TABLE reviews ADD COLUMN actor TEXT DEFAULT '';
  ALTER TABLE reviews ADD COLUMN note TEXT DEFAULT '';
  ALTER TABLE reviews ADD COLUMN parts TEXT DEFAULT '[]';
  ALTER TABLE reviews ADD COLUMN version TEXT DEFAULT '';
  ALTER TABLE reviews ADD COLUMN successor INTEGER DEFAULT 0;

  WITH RECURSIVE
    merged AS MATERIALIZED (
      SELECT hash, entry FROM mentions JOIN entries ON id = entry
      WHERE kind = 'merge' AND status IN ('done', 'incomplete')),
    followed (hash, review) AS (
      SELECT hash, review FROM review_members JOIN reviews ON id = review WHERE status != 'held'
      UNION SELECT fellow.hash, review FROM followed JOIN mentions USING (hash)
        JOIN merged fellow USING (entry))
  INSERT OR IGNORE INTO review_members SELECT * FROM followed;

  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT, actor TEXT COLLATE NOCASE, note TEXT,
    time INTEGER, job INTEGER, merge INTEGER, review INTEGER, detail TEXT,
    erased INTEGER DEFAULT 0);
  INSERT INTO events (action, actor, time, job, merge, review)
    SELECT kind, actor, time, job, id, review FROM entries
      WHERE status IN ('done', 'incomplete', 'undone', 'reverted')
    UNION ALL SELECT iif(status = 'accepted', 'accept', 'reject'), '', decided, 0, 0, id
      FROM reviews WHERE status IN ('accepted', 'rejected') AND kind != 'doubtful-pair'
    ORDER BY 3, 5;
  CREATE INDEX events_by_actor ON events (actor);
  CREATE INDEX events_by_merge ON events (merge) WHERE merge != 0;
  CREATE INDEX events_by_review ON events (review) WHERE review != 0;
  CREATE TABLE event_sources (
    event INTEGER REFERENCES events ON DELETE CASCADE, source TEXT,
    PRIMARY KEY (event, source)) WITHOUT ROWID;
  CREATE INDEX event_sources_by_source ON event_sources (source);
  CREATE TABLE delivered (token TEXT);
  INSERT INTO delivered VALUES ('');
)"}};

}  // namespace

State::State(const std::filesystem::path& file, sqlite::Opening opening)
    : database(file, kStateFormat, opening) {}

void State::check_writable() { database.execute("REPLACE INTO heartbeat VALUES (1, ?)", {now()}); }

void State::erase_links(const rdf::Terms& persons) {
  if (persons.empty()) return;
  // No index has the subjects and objects of a plan's quads.
  for (const char* table : {"plans", "reviews"}) {
    std::map<int64_t, std::string> stripped;
    database.each(fmt::format("SELECT rowid, plan FROM {}", table), {},
                  [&](const sqlite::Row& row) {
                    if (auto plan = without_links(row.bytes(1), persons))
                      stripped[row.number(0)] = *plan;
                  });
    for (const auto& [id, plan] : stripped) {
      database.execute(fmt::format("UPDATE {} SET plan = ? WHERE rowid = ?", table),
                       {sqlite::Blob{plan}, id});
    }
  }
  for (const rdf::Term& person : persons)
    database.execute("DELETE FROM lists WHERE instr(merges, json_quote(?))", {person.name()});
}

bool State::is_first_delivery(std::string_view token) {
  return database.execute("UPDATE delivered SET token = ?1 WHERE token != ?1", {token}) > 0;
}

std::string iso_text(Time time) {
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(static_cast<std::time_t>(time / kSecond)),
                     time % kSecond);
}

}  // namespace reconciler::state
