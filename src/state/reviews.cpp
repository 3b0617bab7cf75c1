#include "reconciler/state/reviews.hpp"

#include <fmt/format.h>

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
  database_.each(fmt::format("SELECT id, kind, status, topic, reason, message, detail, created, "
                             "decided, merge, plan FROM reviews WHERE {}",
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
                                      .plan = decode_plan(row.bytes(10))});
                 });
  return reviews;
}

int64_t Reviews::add(const Review& review) {
  int64_t id = 0;
  const merge::Plan shown{review.plan.key, review.plan.members, review.plan.records};
  database_.transaction([&] {
    for (const Review& held : select("topic = ? AND +status = 'held'", {review.topic})) {
      if (held.status == review.status && held.note.reason == review.note.reason &&
          shows_the_same(held.plan, shown)) {
        id = held.id;
        database_.execute("UPDATE reviews SET seen = ?, detail = ?, plan = ? WHERE id = ?",
                          {now(), review.detail, sqlite::Blob{encode(shown)}, id});
        return;
      }
      decide(held.id, ReviewStatus::Superseded);
    }
    id = database_.insert(
        R"(INSERT INTO reviews
             (kind, status, topic, reason, message, detail, created, seen, decided, merge, plan)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, iif(?2 = 'held', 0, ?7), 0, ?8))",
        {review.kind, kReviewStatuses(review.status), review.topic, review.note.reason,
         review.note.message, review.detail, now(), sqlite::Blob{encode(shown)}});
    for (const rdf::Term& member : shown.members) {
      database_.execute("INSERT OR IGNORE INTO review_members VALUES (?, ?)",
                        {static_cast<int64_t>(member.hash()), id});
    }
  });
  return id;
}

void Reviews::decide(int64_t id, ReviewStatus status, int64_t merge) {
  database_.transaction([&] {
    database_.execute(
        "UPDATE reviews SET status = ?, decided = ?, merge = ? WHERE id = ?",
        {kReviewStatuses(status), status == ReviewStatus::Held ? 0 : now(), merge, id});
    if (status != ReviewStatus::Superseded) return;
    database_.execute("UPDATE reviews SET topic = '', detail = '', plan = ? WHERE id = ?",
                      {sqlite::Blob{encode({})}, id});
    database_.execute("DELETE FROM review_members WHERE review = ?", {id});
  });
}

void Reviews::drop_member(int64_t id, const rdf::Term& member) {
  database_.execute("DELETE FROM review_members WHERE hash = ? AND review = ?",
                    {static_cast<int64_t>(member.hash()), id});
}

void Reviews::remove(int64_t id) { database_.execute("DELETE FROM reviews WHERE id = ?", {id}); }

void Reviews::remove_held(std::string_view topic) {
  database_.execute("DELETE FROM reviews WHERE topic = ? AND +status = 'held'", {topic});
}

void Reviews::remove_accepted_as(int64_t merge) {
  database_.execute("DELETE FROM reviews WHERE merge = ?", {merge});
}

void Reviews::remove_unseen(std::string_view kind, Time since, std::string_view except_reason) {
  database_.execute(
      "DELETE FROM reviews WHERE status = 'held' AND kind = ? AND seen < ? AND reason != ?",
      {kind, since, except_reason});
}

std::optional<Review> Reviews::find(int64_t id) {
  auto found = select("id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Review> Reviews::list(ReviewStatus status, std::string_view kind, int64_t after,
                                  int64_t limit) {
  return select("status = ? AND ? IN ('', kind) AND id > ? ORDER BY id LIMIT ?",
                {kReviewStatuses(status), kind, after, limit});
}

int64_t Reviews::count(ReviewStatus status, std::string_view kind) {
  return database_.number(
      "SELECT count(*) FROM reviews WHERE status = ?1 AND (?2 = '' OR kind = ?2)",
      {kReviewStatuses(status), kind});
}

std::vector<Review> Reviews::on_topic(std::string_view topic) {
  return select("topic = ?", {topic});
}

std::vector<ReviewOverlap> Reviews::naming(const rdf::Terms& members) {
  std::map<int64_t, ReviewOverlap> by_id;
  for (const rdf::Term& member : members) {
    database_.each(
        "SELECT id, kind, status, topic, reason FROM review_members JOIN reviews ON id = review "
        "WHERE hash = ?",
        {static_cast<int64_t>(member.hash())}, [&](const sqlite::Row& row) {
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
      "SELECT id, kind, status, topic, reason FROM reviews WHERE kind = ? AND status != "
      "'superseded'",
      {kind}, [&](const sqlite::Row& row) { reviews.push_back(overlap_in(row, 0)); });
  return reviews;
}

std::map<Time, int64_t> Reviews::raised_by_day(Time since) {
  std::map<Time, int64_t> days;
  database_.each(
      "SELECT created / ?1 * ?1, count(*) FROM reviews WHERE created >= ?2 AND "
      "status != 'superseded' GROUP BY 1",
      {kDay, since}, [&](const sqlite::Row& row) { days[row.number(0)] = row.number(1); });
  return days;
}

void Reviews::erase(const Review& review) {
  if (review.status == ReviewStatus::Superseded ||
      (review.status == ReviewStatus::Held && review.note.reason != kUndoneReason)) {
    return remove(review.id);
  }
  database_.execute("UPDATE reviews SET topic = '', detail = '', plan = ? WHERE id = ?",
                    {sqlite::Blob{encode({.members = review.plan.members})}, review.id});
}

void Reviews::expire(Time before) {
  database_.transaction([&] {
    for (const Review& review : select("status != 'held' AND decided < ? AND (topic != '' OR "
                                       "status = 'superseded')",
                                       {before})) {
      erase(review);
    }
  });
}

}  // namespace reconciler::state
