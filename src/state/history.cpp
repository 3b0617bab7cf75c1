#include "reconciler/state/history.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "reconciler/state/plan_codec.hpp"
#include "reconciler/telemetry/call.hpp"

namespace reconciler::state {
namespace {

/// The ids of the events that a concern reaches, which is the first argument.
constexpr std::string_view kConcerned = R"(
  SELECT id FROM events WHERE merge IN (SELECT value FROM json_each(?1, '$[0]')) AND merge != 0
  UNION SELECT id FROM events
    WHERE review IN (SELECT value FROM json_each(?1, '$[1]')) AND review != 0
  UNION SELECT event FROM event_sources WHERE source IN (SELECT value FROM json_each(?1, '$[2]')))";

std::string argument_for(const Concern& concern) {
  return nlohmann::json::array({concern.merges, concern.reviews, concern.sources})
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Author Author::current() {
  telemetry::Call call = telemetry::current_call();
  return {call.actor.empty() ? "(anonymous)" : std::move(call.actor), std::move(call.note)};
}

void History::add(const Event& event) {
  database_.transaction([&] {
    const int64_t id = database_.insert(
        "INSERT INTO events (action, actor, note, time, job, merge, review, detail) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        {event.action, event.by.actor, event.by.note, event.time, event.job, event.merge,
         event.review, event.detail});
    for (const std::string& source : event.members) {
      database_.execute("INSERT OR IGNORE INTO event_sources VALUES (?, ?)", {id, source});
    }
  });
}

Events History::search(const EventSearch& search) {
  const std::string concern = argument_for(search.about.value_or(Concern()));
  const std::string profile = search.profile.value_or("");
  const std::string query = fmt::format(
      R"(SELECT e.id, action, e.actor, e.note, time, job, e.merge, review, e.detail, erased,
                coalesce(plans.plan, reviews.plan)
         FROM events e LEFT JOIN plans ON entry = e.merge LEFT JOIN reviews ON reviews.id = review
         WHERE {} AND {} AND ?3 IN ('', action) AND time >= ?4 AND time < ?5 AND e.id < ?6
           AND (NOT ?8 OR ?9 = coalesce((SELECT profile FROM entries WHERE id = e.merge),
                                        reviews.profile, ''))
         ORDER BY e.id DESC LIMIT ?7)",
      search.about ? fmt::format("e.id IN ({})", kConcerned) : "1",
      search.actor.empty() ? "1" : "e.actor = ?2");
  Events events;
  database_.each(query,
                 {concern, search.actor, search.action, search.since, search.until, search.before,
                  search.limit, int64_t{search.profile.has_value()}, profile},
                 [&](const sqlite::Row& row) {
                   Event event{row.number(0), row.text(1),   {row.text(2), row.text(3)},
                               row.number(4), row.number(5), row.number(6),
                               row.number(7)};
                   event.detail = row.text(8);
                   event.erased = row.number(9) != 0;
                   database_.each(
                       "SELECT source FROM event_sources WHERE event = ?", {event.id},
                       [&](const sqlite::Row& source) { event.members.push_back(source.text(0)); });
                   if (event.members.empty() && !row.bytes(10).empty()) {
                     const merge::Plan plan = decode_plan(row.bytes(10));
                     event.key = plan.key;
                     for (const rdf::Term& member : plan.members)
                       event.members.push_back(member.name());
                   }
                   events.push_back(std::move(event));
                 });
  return events;
}

void History::erase(const Concern& concern) {
  std::vector<int64_t> ids;
  database_.transaction([&] {
    database_.each(kConcerned, {argument_for(concern)},
                   [&](const sqlite::Row& row) { ids.push_back(row.number(0)); });
    for (const int64_t id : ids) {
      database_.execute("DELETE FROM event_sources WHERE event = ?", {id});
      database_.execute(
          "UPDATE events SET note = '', merge = 0, review = 0, detail = '', erased = 1 WHERE id = "
          "?",
          {id});
    }
  });
}

void History::expire(Time before) {
  database_.execute("DELETE FROM events WHERE time < ?", {before});
  database_.execute("UPDATE jobs SET note = '' WHERE note != '' AND finished BETWEEN 1 AND ?",
                    {before});
}

}  // namespace reconciler::state
