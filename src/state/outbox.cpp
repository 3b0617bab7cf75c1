#include "reconciler/state/outbox.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/base/random.hpp"

namespace reconciler::state {

void Outbox::put(const Events& events) {
  database_.execute(
      "DELETE FROM outbox WHERE true");  // A bare DELETE writes even to an empty table.
  const std::string token = events.empty() ? "" : random_hex(8);
  for (const Event& event : events) {
    database_.execute("INSERT INTO outbox VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      {token, event.action, event.by.actor, event.by.note, event.time, event.job,
                       event.review, nlohmann::json(event.members).dump(), event.detail});
  }
}

void Outbox::deliver(State& state) {
  std::string token;
  Events events;
  database_.each("SELECT * FROM outbox ORDER BY rowid", {}, [&](const sqlite::Row& row) {
    token = row.text(0);
    events.push_back(
        {.action = row.text(1),
         .by = {row.text(2), row.text(3)},
         .time = row.number(4),
         .job = row.number(5),
         .review = row.number(6),
         .members = nlohmann::json::parse(row.bytes(7)).get<std::vector<std::string>>(),
         .detail = row.text(8)});
  });
  if (events.empty()) return;
  state.database.transaction([&] {
    if (!state.is_first_delivery(token)) return;
    for (Event& event : events) {
      if (event.action == "erase")
        state.history.erase({.sources = std::exchange(event.members, {})});
      state.reviews.decide(event);
    }
  });
}

}  // namespace reconciler::state
