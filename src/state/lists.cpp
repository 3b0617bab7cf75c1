#include "reconciler/state/lists.hpp"

namespace reconciler::state {

int64_t Lists::add(std::string_view rows) {
  constexpr int64_t kMostKept = 200;  // Twice as many as can be queued.
  const int64_t id = database_.insert("INSERT INTO lists (merges) VALUES (?)", {rows});
  database_.execute("DELETE FROM lists WHERE id <= ?", {id - kMostKept});
  return id;
}

std::optional<std::string> Lists::find(int64_t id) {
  std::optional<std::string> rows;
  database_.each("SELECT merges FROM lists WHERE id = ?", {id},
                 [&](const sqlite::Row& row) { rows = row.text(0); });
  return rows;
}

void Lists::remove(int64_t id) { database_.execute("DELETE FROM lists WHERE id = ?", {id}); }

}  // namespace reconciler::state
