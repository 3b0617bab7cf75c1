#include "reconciler/state/reviews.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "reconciler/state/plan_codec.hpp"

namespace reconciler::state {
namespace {

ReviewOverlap overlap_in(const sqlite::Row& row, size_t shared) {
  return {row.number(0), row.text(1), kReviewStatuses.find(row.bytes(2)).value(),
          row.text(3),   row.text(4), shared};
}

}  // namespace

bool shows_the_same(const merge::Plan& a, const merge::Plan& b) {
  return a.records == b.records && rdf::TermSet(a.members.begin(), a.members.end()) ==
                                       rdf::TermSet(b.members.begin(), b.members.end());
}

std::vector<Review> Reviews::select(std::string_view condition,
                                    const sqlite::Arguments& arguments) {
  std::vector<Review> reviews;
  database_.each(
      fmt::format("SELECT id, kind, status, topic, reason, message, detail, created, "
                  "decided, merge, plan, actor, note, parts, version, successor, profile "
                  "FROM reviews WHERE {}",
                  condition),
      arguments, [&](const sqlite::Row& row) {
        reviews.push_back({.id = row.number(0),
                           .kind = row.text(1),
                           .status = kReviewStatuses.find(row.bytes(2)).value(),
                           .topic = row.text(3),
                           .note = {row.text(4), row.text(5)},
                           .detail = row.text(6),
                           .created = row.number(7),
                           .decided = row.number(8),
                           .merge = row.number(9),
                           .plan = decode_plan(row.bytes(10)),
                           .by = {row.text(11), row.text(12)},
                           .parts = nlohmann::json::parse(row.bytes(13)).get<std::vector<size_t>>(),
                           .version = row.text(14),
                           .successor = row.number(15),
                           .profile = row.text(16)});
      });
  return reviews;
}

int64_t Reviews::add(const Review& review) {
  int64_t id = 0;
  const merge::Plan shown{review.plan.key, review.plan.members, review.plan.records};
  database_.transaction([&] {
    const auto earlier =
        select("topic = ? AND +status = 'held' AND profile = ?", {review.topic, review.profile});
    for (const Review& held : earlier) {
      if (held.note.reason == review.note.reason && held.version == review.version &&
          shows_the_same(held.plan, shown)) {
        id = held.id;
        database_.execute("UPDATE reviews SET seen = ?, detail = ?, plan = ? WHERE id = ?",
                          {now(), review.detail, sqlite::Blob{encode(shown)}, id});
        return;
      }
    }
    id = database_.insert(
        R"(INSERT INTO reviews (kind, status, topic, reason, message, detail, created, seen,
                                decided, merge, plan, version, profile)
           VALUES (?1, 'held', ?2, ?3, ?4, ?5, ?6, ?6, 0, 0, ?7, ?8, ?9))",
        {review.kind, review.topic, review.note.reason, review.note.message, review.detail, now(),
         sqlite::Blob{encode(shown)}, review.version, review.profile});
    for (const Review& held : earlier) supersede(held.id, id);
    for (const rdf::Term& member : shown.members) {
      database_.execute("INSERT OR IGNORE INTO review_members VALUES (?, ?)",
                        {static_cast<int64_t>(member.hash()), id});
    }
  });
  return id;
}

void Reviews::decide(const Event& event) {
  database_.transaction([&] {
    history_.add(event);
    if (event.action == "withdraw") {
      database_.execute(
          "UPDATE reviews SET status = 'withdrawn', decided = coalesce(nullif(decided, 0), ?) "
          "WHERE id = ?",
          {event.time, event.review});
    } else if (event.action == "accept" || event.action == "reject") {
      database_.execute(
          "UPDATE reviews SET status = ?1 || 'ed', decided = ?, merge = ?, actor = ?, note = ?, "
          "parts = iif(?1 = 'accept', parts, '[]'), version = '' WHERE id = ?",
          {event.action, event.time, event.merge, event.by.actor, event.by.note, event.review});
    }
  });
}

void Reviews::supersede(int64_t id, int64_t successor) {
  database_.transaction([&] {
    database_.execute(
        "UPDATE reviews SET status = 'superseded', decided = ?, successor = ?, topic = '', "
        "detail = '', version = '', plan = ? WHERE id = ?",
        {now(), successor, sqlite::Blob{encode({})}, id});
    database_.execute("DELETE FROM review_members WHERE review = ?", {id});
  });
}

void Reviews::set_parts(int64_t id, const std::vector<size_t>& parts) {
  database_.execute("UPDATE reviews SET parts = ? WHERE id = ?",
                    {nlohmann::json(parts).dump(), id});
}

void Reviews::set_version(int64_t id, std::string_view version) {
  database_.execute("UPDATE reviews SET version = ? WHERE id = ?", {version, id});
}

void Reviews::follow(const merge::Retirement& retirement) {
  database_.execute(
      "INSERT OR IGNORE INTO review_members SELECT ?, review FROM review_members "
      "JOIN reviews ON id = review WHERE hash = ? AND status != 'held'",
      {static_cast<int64_t>(retirement.successor.hash()),
       static_cast<int64_t>(retirement.iri.hash())});
}

void Reviews::remove(int64_t id) { database_.execute("DELETE FROM reviews WHERE id = ?", {id}); }

void Reviews::remove_held(std::string_view topic, std::string_view profile) {
  database_.execute("DELETE FROM reviews WHERE topic = ? AND +status = 'held' AND profile = ?",
                    {topic, profile});
}

void Reviews::remove_unseen(std::string_view kind, Time since, std::string_view except_reason,
                            std::string_view profile) {
  database_.execute(
      "DELETE FROM reviews WHERE status = 'held' AND kind = ? AND seen < ? AND reason != ? AND "
      "profile = ?",
      {kind, since, except_reason, profile});
}

std::optional<Review> Reviews::find(int64_t id) {
  auto found = select("id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Review> Reviews::list(const ReviewSearch& search) {
  const auto& [status, kind, profile, after, limit, is_latest_first] = search;
  const std::string_view order =
      is_latest_first
          ? "(?4 = 0 OR (decided, id) < (SELECT decided, id FROM reviews WHERE id = ?4))"
            " ORDER BY decided DESC, id DESC"
          : "id > ?4 ORDER BY id";
  return select(
      fmt::format("status = ?1 AND ?2 IN ('', kind) AND profile = ?3 AND {} LIMIT ?5", order),
      {kReviewStatuses(status), kind, profile, after, limit});
}

std::map<std::string, int64_t> Reviews::count_by_kind(ReviewStatus status,
                                                      std::string_view profile) {
  std::map<std::string, int64_t> counts;
  database_.each(
      "SELECT kind, count(*) FROM reviews WHERE status = ? AND profile = ? GROUP BY kind",
      {kReviewStatuses(status), profile},
      [&](const sqlite::Row& row) { counts.emplace(row.bytes(0), row.number(1)); });
  return counts;
}

int64_t Reviews::count(ReviewStatus status, std::string_view kind, std::string_view profile) {
  return database_.number(
      "SELECT count(*) FROM reviews WHERE status = ?1 AND (?2 = '' OR kind = ?2) AND profile = ?3",
      {kReviewStatuses(status), kind, profile});
}

std::vector<Review> Reviews::on_topic(std::string_view topic) {
  return select("topic = ?", {topic});
}

std::vector<Review> Reviews::with_key(std::string_view key) {
  return select(
      "id IN (SELECT id FROM reviews WHERE instr(' ~ ' || topic || ' ~ ', ' ~ ' || ? || ' ~ '))",
      {key});
}

std::vector<ReviewOverlap> Reviews::naming(const rdf::Terms& members, bool withdrawn_too) {
  std::map<int64_t, ReviewOverlap> by_id;
  for (const rdf::Term& member : members) {
    database_.each(
        "SELECT id, kind, status, topic, reason FROM review_members JOIN reviews ON id = review "
        "WHERE hash = ? AND (? OR status != 'withdrawn')",
        {static_cast<int64_t>(member.hash()), int64_t{withdrawn_too}}, [&](const sqlite::Row& row) {
          ReviewOverlap& overlap = by_id[row.number(0)];
          overlap = overlap_in(row, overlap.shared + 1);
        });
  }
  std::vector<ReviewOverlap> overlaps;
  overlaps.reserve(by_id.size());
  for (auto& [id, overlap] : by_id) overlaps.push_back(std::move(overlap));
  return overlaps;
}

std::vector<ReviewOverlap> Reviews::of_kind(std::string_view kind) {
  std::vector<ReviewOverlap> reviews;
  database_.each(
      "SELECT id, kind, status, topic, reason FROM reviews WHERE kind = ? AND status NOT IN "
      "('superseded', 'withdrawn')",
      {kind}, [&](const sqlite::Row& row) { reviews.push_back(overlap_in(row, 0)); });
  return reviews;
}

std::map<Time, int64_t> Reviews::raised_by_day(Time since, std::string_view profile) {
  std::map<Time, int64_t> days;
  database_.each(
      "SELECT created / ?1 * ?1, count(*) FROM reviews WHERE created >= ?2 AND "
      "profile = ?3 AND status != 'superseded' AND reason != ?4 GROUP BY 1",
      {kDay, since, profile, kUndoneReason},
      [&](const sqlite::Row& row) { days[row.number(0)] = row.number(1); });
  return days;
}

void Reviews::erase(const Review& review) {
  if (review.status == ReviewStatus::Superseded || review.status == ReviewStatus::Withdrawn ||
      (review.status == ReviewStatus::Held && review.note.reason != kUndoneReason)) {
    return remove(review.id);
  }
  database_.execute("UPDATE reviews SET topic = '', detail = '', note = '', plan = ? WHERE id = ?",
                    {sqlite::Blob{encode({.members = review.plan.members})}, review.id});
}

void Reviews::expire(Time before) {
  database_.transaction([&] {
    for (const Review& review : select("status != 'held' AND decided < ? AND (topic != '' OR "
                                       "status IN ('superseded', 'withdrawn'))",
                                       {before})) {
      erase(review);
    }
  });
}

}  // namespace reconciler::state
