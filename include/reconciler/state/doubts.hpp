#pragma once

#include <map>

#include "reconciler/rdf/change.hpp"
#include "reconciler/sqlite/database.hpp"
#include "reconciler/state/time.hpp"

namespace reconciler::state {

/// The quads of updates that got no answer, and so may still land. Only their hashes are kept.
///
/// That is harmless until a later entry writes the opposite, as an undo does. The doubt is then
/// *overruled* by that entry, and the store has to be watched.
class Doubts {
 public:
  /// Whether each quad, by its hash, belongs in the store.
  using Expected = std::unordered_map<uint64_t, bool>;

  explicit Doubts(sqlite::Database& database) : database_(database) {}

  void add(const rdf::Change& sent, Time until);
  /// Notes that this is how the quads should be now. They must be in the entry's plan.
  void settle(const rdf::Change& written, int64_t entry);

  bool empty();
  /// By the entry that overruled them.
  std::map<int64_t, Expected> overruled();
  /// Forgets those whose time ended before then.
  void expire(Time before);

 private:
  sqlite::Database& database_;
};

}  // namespace reconciler::state
