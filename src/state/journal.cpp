#include "reconciler/state/journal.hpp"

#include <fmt/format.h>

#include "reconciler/state/plan_codec.hpp"

namespace reconciler::state {
namespace {

constexpr std::string_view kChangedNothing = "status IN ('planned', 'held', 'rejected', 'failed')";
constexpr std::string_view kChangedStore = "status IN ('done', 'incomplete', 'undone', 'reverted')";
// Long work goes in steps, so that it holds neither memory nor the connection.
constexpr int64_t kEntriesPerStep = 1000;

rdf::TermSet mentioned_by(const merge::Plan& plan) {
  rdf::TermSet resources(plan.members.begin(), plan.members.end());
  for (const auto& [iri, successor] : plan.retired) resources.insert({iri, successor});
  return resources;
}

Entry entry_in(const sqlite::Row& row) {
  return {.id = row.number(0),
          .kind = kKinds.find(row.bytes(1)).value(),
          .status = kStatuses.find(row.bytes(2)).value(),
          .time = row.number(3),
          .trigger = row.text(4),
          .job = row.number(5),
          .review = row.number(6),
          .undoes = row.number(7),
          .note = {row.text(8), row.text(9)},
          .expired = row.number(10) != 0,
          .plan = decode_plan(row.bytes(11)),
          .by = {row.text(12), row.text(13)},
          .profile = row.text(14)};
}

}  // namespace

std::string count_name(Kind kind, Status status) {
  using enum Status;
  if (kind == Kind::Finding) return "findings";
  if (status == Held) return "held";
  if (status == Rejected) return "rejected";
  if (status == Adding || status == Removing) return "pending";
  if (status == Failed || status == Incomplete) return "failed";
  if (status == Abandoned) return "";
  return kind == Kind::Undo ? "undone" : kind == Kind::Merge ? "merged" : "late_links";
}

Entries Journal::select(std::string_view condition, const sqlite::Arguments& arguments) {
  Entries entries;
  database_.each(
      fmt::format("SELECT id, kind, status, time, cause, job, review, undoes, reason, "
                  "message, expired, plan, actor, note, profile FROM entries CROSS JOIN plans ON "
                  "entry = id WHERE {}",
                  condition),
      arguments, [&](const sqlite::Row& row) { entries.push_back(entry_in(row)); });
  return entries;
}

void Journal::add(Entry& entry) {
  database_.transaction([&] {
    if (entry.job != 0 && entry.kind == Kind::Merge && !entry.plan.key.empty() &&
        !entry.plan.is_named) {
      remove_where(
          fmt::format("key = ? AND +job = ? AND kind = 'merge' AND status != 'planned' AND {}",
                      kChangedNothing),
          {entry.plan.key, entry.job}, &Journal::retract);
    }
    entry.time = now();
    entry.id = database_.insert(
        R"(INSERT INTO entries
             (kind, status, time, cause, job, review, undoes, key, reason, message, actor, note,
              profile)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
        {kKinds(entry.kind), kStatuses(entry.status), entry.time, entry.trigger, entry.job,
         entry.review, entry.undoes, entry.plan.key, entry.note.reason, entry.note.message,
         entry.by.actor, entry.by.note, entry.profile});
    database_.execute("INSERT INTO plans VALUES (?, ?)",
                      {entry.id, sqlite::Blob{encode(entry.plan)}});
    const rdf::TermMap<rdf::Term> retired = merge::successors_in(entry.plan);
    for (const rdf::Term& resource : mentioned_by(entry.plan)) {
      const int64_t may_retire = entry.status != Status::Planned && retired.contains(resource);
      database_.execute("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)",
                        {static_cast<int64_t>(resource.hash()), entry.id, may_retire});
    }
    tally(entry, 1);
  });
}

void Journal::update(const Entry& entry) {
  database_.transaction([&] {
    tally(entry, -1);
    database_.execute("UPDATE entries SET status = ?, reason = ?, message = ? WHERE id = ?",
                      {kStatuses(entry.status), entry.note.reason, entry.note.message, entry.id});
    tally(entry, 1);
  });
}

void Journal::tally(const Entry& entry, int64_t amount) {
  if (entry.job == 0) return;
  database_.execute(R"(INSERT INTO tallies SELECT job, kind, status, ?1 FROM entries WHERE id = ?2
                       ON CONFLICT DO UPDATE SET count = count + ?1)",
                    {amount, entry.id});
}

void Journal::retract(const Entry& entry) {
  database_.transaction([&] {
    tally(entry, -1);
    remove(entry);
  });
}

void Journal::remove(const Entry& entry) {
  database_.transaction([&] {
    for (const rdf::Term& resource : mentioned_by(entry.plan)) {
      database_.execute("DELETE FROM mentions WHERE hash = ? AND entry = ?",
                        {static_cast<int64_t>(resource.hash()), entry.id});
    }
    database_.execute("DELETE FROM entries WHERE id = ?", {entry.id});
  });
}

void Journal::remove_where(std::string_view condition, const sqlite::Arguments& arguments,
                           void (Journal::*remove_one)(const Entry&)) {
  const std::string step = fmt::format("{} LIMIT {}", condition, kEntriesPerStep);
  for (Entries entries; !(entries = select(step, arguments)).empty();) {
    database_.transaction([&] {
      for (const Entry& entry : entries) (this->*remove_one)(entry);
    });
  }
}

std::optional<Entry> Journal::find(int64_t id) {
  Entries found = select("id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

bool Journal::is_in_effect(int64_t id) {
  return database_.number("SELECT status IN ('done', 'incomplete') FROM entries WHERE id = ?",
                          {id}) != 0;
}

Entries Journal::pending() { return select("status IN ('adding', 'removing') ORDER BY id", {}); }

Entries Journal::with_master_deleted() {
  return select("reason = 'master-deleted' ORDER BY id DESC", {});
}

Entries Journal::written_after(int64_t id, int64_t limit) {
  return select(fmt::format("id > ? AND NOT {} ORDER BY id LIMIT ?", kChangedNothing), {id, limit});
}

Entries Journal::search(const Search& search) {
  std::string condition = fmt::format("{} AND time >= ? AND time < ? AND id < ?", kChangedStore);
  sqlite::Arguments arguments = {search.since, search.until, search.before};
  const auto require = [&](std::string_view test, sqlite::Argument argument) {
    condition += fmt::format(" AND {}", test);
    arguments.push_back(argument);
  };
  require(search.kind ? "kind = ?" : "kind != ?", kKinds(search.kind.value_or(Kind::Undo)));
  if (!search.key.empty()) require("key = ?", search.key);
  if (search.profile) require("profile = ?", *search.profile);
  if (search.job != 0) require("job = ?", search.job);
  if (search.iri) {
    require("id IN (SELECT entry FROM mentions WHERE hash = ?)",
            static_cast<int64_t>(search.iri.hash()));
  }
  arguments.emplace_back(search.limit);
  return select(condition + " ORDER BY id DESC LIMIT ?", arguments);
}

Entries Journal::of_job(int64_t job, const Slice& slice) {
  return select(
      "job = ?1 AND id > ?2 AND status != 'abandoned' AND ?3 IN ('', status) ORDER BY id LIMIT ?4",
      {job, slice.after, slice.status, slice.limit});
}

void Journal::each_of_job(int64_t job, Slice slice,
                          const std::function<void(const Entry&)>& visit) {
  while (slice.limit > 0) {
    const Entries entries =
        of_job(job, {slice.after, std::min(slice.limit, kEntriesPerStep), slice.status});
    if (entries.empty()) return;
    std::for_each(entries.begin(), entries.end(), visit);
    slice.after = entries.back().id;
    slice.limit -= std::ssize(entries);
  }
}

int64_t Journal::count(int64_t job, Kind kind, Status status) {
  return database_.number("SELECT count(*) FROM entries WHERE job = ? AND kind = ? AND status = ?",
                          {job, kKinds(kind), kStatuses(status)});
}

std::map<std::string, int64_t> Journal::counts_of(int64_t job) {
  std::map<std::string, int64_t> counts;
  database_.each(
      "SELECT kind, status, count FROM tallies WHERE job = ?", {job}, [&](const sqlite::Row& row) {
        const Kind kind = kKinds.find(row.bytes(0)).value();
        const Status status = kStatuses.find(row.bytes(1)).value();
        counts[count_name(kind, status)] += row.number(2);
        if (kind == Kind::Merge && status == Status::Undone) counts["undone"] += row.number(2);
        if (kind == Kind::Merge && status == Status::Reverted) counts["reverted"] += row.number(2);
        if (kind != Kind::Undo && (status == Status::Done || status == Status::Incomplete))
          counts["in_effect"] += row.number(2);
      });
  counts.erase("");
  return counts;
}

rdf::Terms Journal::perhaps_retired(rdf::Terms resources) {
  constexpr std::string_view kRetiring =
      "SELECT hash FROM mentions CROSS JOIN entries ON id = entry "
      "WHERE may_retire AND status IN ('adding', 'removing', 'done', 'incomplete')";
  // A step through the table costs a fraction of a look-up.
  if (std::ssize(resources) > std::max(kEntriesPerStep, last_id())) {
    std::unordered_set<uint64_t> hashes;
    database_.each(kRetiring, {}, [&](const sqlite::Row& row) { hashes.insert(row.number(0)); });
    std::erase_if(resources, [&](const rdf::Term& it) { return !hashes.contains(it.hash()); });
    return resources;
  }
  const std::string look_up = fmt::format("SELECT EXISTS ({} AND hash = ?)", kRetiring);
  std::erase_if(resources, [&](const rdf::Term& resource) {
    return database_.number(look_up, {static_cast<int64_t>(resource.hash())}) == 0;
  });
  return resources;
}

Entries Journal::mentioning(const rdf::Term& resource, int64_t after) {
  Entries entries =
      select("id IN (SELECT entry FROM mentions WHERE hash = ? AND entry > ?) ORDER BY id",
             {static_cast<int64_t>(resource.hash()), after});
  std::erase_if(entries,
                [&](const Entry& entry) { return !mentioned_by(entry.plan).contains(resource); });
  return entries;
}

std::vector<Mention> Journal::mentions_in_effect(const rdf::Term& resource, int64_t after) {
  std::vector<Mention> mentions;
  database_.each(
      "SELECT id, job, kind FROM mentions CROSS JOIN entries ON id = entry "
      "WHERE hash = ? AND entry > ? AND status IN ('done', 'incomplete')",
      {static_cast<int64_t>(resource.hash()), after}, [&](const sqlite::Row& row) {
        mentions.push_back({row.number(0), row.number(1), kKinds.find(row.bytes(2)).value()});
      });
  return mentions;
}

Entries Journal::with_key(std::string_view key) { return select("key = ?", {key}); }

bool Journal::has_merges() {
  return database_.number(fmt::format("SELECT 1 FROM entries WHERE {} LIMIT 1", kChangedStore)) !=
         0;
}

int64_t Journal::last_id() { return database_.number("SELECT max(id) FROM entries"); }

std::map<Time, Journal::DayCounts> Journal::merges_by_day(Time since, std::string_view profile) {
  std::map<Time, DayCounts> days;
  database_.each(
      fmt::format("SELECT time / ?1 * ?1, count(*), sum(status IN ('undone', 'reverted')) "
                  "FROM entries WHERE time >= ?2 AND profile = ?3 AND kind = 'merge' "
                  "AND {} GROUP BY 1",
                  kChangedStore),
      {kDay, since, profile}, [&](const sqlite::Row& row) {
        days[row.number(0)] = {row.number(1) - row.number(2), row.number(2)};
      });
  return days;
}

void Journal::forget_plans(int64_t job) {
  if (job != 0) remove_where(fmt::format("job = ? AND {}", kChangedNothing), {job});
}

void Journal::retract_plans(int64_t job) {
  database_.transaction([&] {
    forget_plans(job);
    database_.execute(
        fmt::format("UPDATE tallies SET count = 0 WHERE job = ? AND {}", kChangedNothing), {job});
  });
}

void Journal::expire(Time before) {
  remove_where(fmt::format("time < ? AND ({} OR status IN ('undone', 'abandoned', 'reverted') OR "
                           "(kind = 'undo' AND {}))",
                           kChangedNothing, kChangedStore),
               {before});
  const std::string due =
      fmt::format("time < ? AND {} AND NOT expired LIMIT {}", kChangedStore, kEntriesPerStep);
  for (Entries entries; !(entries = select(due, {before})).empty();) {
    database_.transaction([&] {
      for (const Entry& entry : entries) {
        const merge::Plan bare{.members = entry.plan.members, .retired = entry.plan.retired};
        database_.execute("UPDATE plans SET plan = ? WHERE entry = ?",
                          {sqlite::Blob{encode(bare)}, entry.id});
        database_.execute("UPDATE entries SET key = '', note = '', expired = 1 WHERE id = ?",
                          {entry.id});
      }
    });
  }
}

}  // namespace reconciler::state
