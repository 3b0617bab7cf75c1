#include "reconciler/state/queue.hpp"

#include <fmt/format.h>

namespace reconciler::state {

std::vector<QueueItem> Queue::select(std::string_view condition,
                                     const sqlite::Arguments& arguments) {
  std::vector<QueueItem> items;
  database_.each(
      fmt::format(
          "SELECT id, resource, call, session, attempts, key, error, trail FROM queue WHERE {}",
          condition),
      arguments, [&](const sqlite::Row& row) {
        items.push_back(
            {row.number(0),
             rdf::Term::decode(row.bytes(1)),
             {.id = row.text(2), .session = row.text(3), .actor = "(delta)", .trail = row.text(7)},
             row.number(4),
             row.text(5),
             row.text(6)});
      });
  return items;
}

int64_t Queue::add(const rdf::Terms& resources, const telemetry::Call& call) {
  int64_t growth = std::ssize(resources);
  const Time due = growth > kLargestEverydayDelta ? now() : 1;
  database_.transaction([&] {
    for (const rdf::Term& resource : resources) {
      const sqlite::Blob name{resource.encoded()};
      growth -= database_.number("SELECT due IS NOT NULL FROM queue WHERE resource = ?", {name});
      database_.execute(
          "REPLACE INTO queue (resource, call, session, trail, due) VALUES (?, ?, ?, ?, ?)",
          {name, call.id, call.session, call.trail, due});
    }
  });
  return growth;
}

std::vector<QueueItem> Queue::due(int64_t limit) {
  return select("due <= ? ORDER BY due LIMIT ?", {now(), limit});
}

void Queue::finish(const QueueItem& item) {
  database_.execute("DELETE FROM queue WHERE id = ?", {item.id});
}

void Queue::postpone(const QueueItem& item, std::optional<Time> retry) {
  database_.execute(
      "UPDATE queue SET attempts = attempts + 1, due = nullif(?, 0), key = ?, error = ? WHERE id = "
      "?",
      {retry.value_or(0), item.key, item.error, item.id});
}

int64_t Queue::count_waiting() {
  return database_.number("SELECT count(*) FROM queue") - count_set_aside();
}

int64_t Queue::count_set_aside() {
  return database_.number("SELECT count(*) FROM queue WHERE due IS NULL");
}

std::vector<QueueItem> Queue::set_aside(int64_t after, int64_t limit) {
  return select("due IS NULL AND id > ? ORDER BY id LIMIT ?", {after, limit});
}

int64_t Queue::retry_all() {
  return database_.execute("UPDATE queue SET due = ?, attempts = 0 WHERE due IS NULL", {now()});
}

void Queue::erase(std::string_view key, const rdf::Terms& resources) {
  if (!key.empty()) database_.execute("DELETE FROM queue WHERE key = ?", {key});
  for (const rdf::Term& resource : resources) {
    database_.execute("DELETE FROM queue WHERE resource = ? AND attempts > 0",
                      {sqlite::Blob{resource.encoded()}});
  }
}

}  // namespace reconciler::state
