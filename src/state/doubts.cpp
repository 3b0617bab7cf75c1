#include "reconciler/state/doubts.hpp"

namespace reconciler::state {
namespace {

/// Visits the hash of each quad, and 1 if the change inserts it or 0 if it deletes it.
void each_write(const rdf::Change& change, const std::function<void(int64_t, int64_t)>& visit) {
  for (const rdf::Quad& quad : change.add) visit(quad.hash(), 1);
  for (const rdf::Quad& quad : change.removals()) visit(quad.hash(), 0);
}

}  // namespace

void Doubts::add(const rdf::Change& sent, Time until) {
  database_.transaction([&] {
    each_write(sent, [&](int64_t hash, int64_t inserts) {
      database_.execute("REPLACE INTO doubts VALUES (?, ?, ?, 0)", {hash, inserts, until});
    });
  });
}

void Doubts::settle(const rdf::Change& written, int64_t entry) {
  database_.transaction([&] {
    each_write(written, [&](int64_t hash, int64_t inserts) {
      database_.execute("UPDATE doubts SET overruled_by = iif(inserts = ?, 0, ?) WHERE hash = ?",
                        {inserts, entry, hash});
    });
  });
}

bool Doubts::empty() { return database_.number("SELECT 1 FROM doubts LIMIT 1") == 0; }

std::map<int64_t, Doubts::Expected> Doubts::overruled() {
  std::map<int64_t, Expected> by_entry;
  database_.each(
      "SELECT overruled_by, hash, inserts FROM doubts WHERE overruled_by != 0", {},
      [&](const sqlite::Row& row) { by_entry[row.number(0)][row.number(1)] = row.number(2) == 0; });
  return by_entry;
}

void Doubts::expire(Time before) {
  database_.execute("DELETE FROM doubts WHERE until < ?", {before});
}

}  // namespace reconciler::state
