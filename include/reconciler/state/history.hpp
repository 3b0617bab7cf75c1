#pragma once

#include <optional>

#include "reconciler/sqlite/database.hpp"
#include "reconciler/state/time.hpp"

namespace reconciler::state {

/// Who did something, and why. A name in parentheses is nobody's own, as in "(delta)".
struct Author {
  /// Those of this thread's call.
  static Author current();

  std::string actor;  ///< Empty for what was done before names were kept.
  std::string note;
};

/// Something that was done. docs/audit.md lists the actions.
struct Event {
  int64_t id = 0;
  std::string action;
  Author by = Author::current();
  Time time = now();
  int64_t job = 0;
  int64_t merge = 0;  ///< An entry of the journal.
  int64_t review = 0;
  /// The ids of sources. An event without any is read with the key and members of its merge or
  /// review, so that those are stored once.
  std::vector<std::string> members;
  std::string key;
  std::string detail;  ///< A JSON object, or empty.
  bool erased = false;
};
using Events = std::vector<Event>;

/// All that is about one person.
struct Concern {
  std::vector<int64_t> merges;
  std::vector<int64_t> reviews;
  std::vector<std::string> sources;
};

/// Empty parts match all.
struct EventSearch {
  std::optional<Concern> about;
  std::string actor;
  std::string action;
  Time since = 0;
  Time until = INT64_MAX;
  int64_t before = INT64_MAX;  ///< An id.
  int64_t limit = 100;
  std::optional<std::string> profile;  ///< Of its merge or review.
};

/// Who did what. Only erasure and retention take anything out of it.
class History {
 public:
  explicit History(sqlite::Database& database) : database_(database) {}

  void add(const Event& event);
  /// Newest first.
  Events search(const EventSearch& search);
  /// Leaves only who did which action, and when.
  void erase(const Concern& concern);
  /// Removes the events and the jobs' notes from before then.
  void expire(Time before);

 private:
  sqlite::Database& database_;
};

}  // namespace reconciler::state
