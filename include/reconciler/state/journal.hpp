#pragma once

#include "reconciler/base/names.hpp"
#include "reconciler/merge/guards.hpp"
#include "reconciler/merge/plan.hpp"
#include "reconciler/sqlite/database.hpp"
#include "reconciler/state/history.hpp"

namespace reconciler::state {

enum class Kind { Merge, LateLinks, LateNode, Undo, Finding };
inline constexpr Names<Kind, 5> kKinds = {{"merge", "late-links", "late-node", "undo", "finding"}};

enum class Status {
  Planned,     ///< By a dry run.
  Held,        ///< For review.
  Rejected,    ///< Somebody decided that the members are not the same.
  Failed,      ///< The store is as it was.
  Adding,      ///< Being written; nothing has been removed yet.
  Removing,    ///< Being written; every addition has been read back.
  Done,        ///< All of it has been read back.
  Incomplete,  ///< Every addition is there, but the store keeps some quads that should go.
  Undone,
  Abandoned,  ///< Cut short, and its additions taken back.
  Reverted,   ///< Done, but the store has since gone back to before it.
};
inline constexpr Names<Status, 11> kStatuses = {{"planned", "held", "rejected", "failed", "adding",
                                                 "removing", "done", "incomplete", "undone",
                                                 "abandoned", "reverted"}};

/// The count of a job that such an entry adds to.
std::string count_name(Kind kind, Status status);

/// What was done about one group, or would be.
struct Entry {
  int64_t id = 0;
  Kind kind = Kind::Merge;
  Status status = Status::Planned;
  Time time = 0;
  std::string trigger;
  int64_t job = 0;
  int64_t review = 0;
  int64_t undoes = 0;
  merge::Hold note;
  bool expired = false;  ///< Past retention: the plan has only its members and retired IRIs.
  merge::Plan plan;
  Author by;
  std::string profile;    ///< Empty for the default one.
  size_t links_read = 0;  ///< To the node of its group that has most. It is not stored.

  bool is_in_effect() const { return status == Status::Done || status == Status::Incomplete; }
  bool changed_store() const {
    return is_in_effect() || status == Status::Undone || status == Status::Reverted;
  }
};
using Entries = std::vector<Entry>;

inline std::string count_name(const Entry& entry) { return count_name(entry.kind, entry.status); }

/// Entries that changed the store, newest first. Empty parts match all.
struct Search {
  std::optional<Kind> kind;  ///< Without one, undos are left out.
  std::string key;
  rdf::Term iri;
  int64_t job = 0;
  Time since = 0;
  Time until = INT64_MAX;
  int64_t before = INT64_MAX;  ///< An id.
  int64_t limit = 50;
  std::optional<std::string> profile;
};

struct Mention {
  int64_t id;
  int64_t job;
  Kind kind;
};

/// Some of a job's entries, oldest first.
struct Slice {
  int64_t after = 0;  ///< An id.
  int64_t limit = INT64_MAX;
  std::string status;  ///< Empty for any.
};

class Journal {
 public:
  explicit Journal(sqlite::Database& database) : database_(database) {}

  /// Gives it its id and time. It replaces an entry of its job and key that changed nothing.
  void add(Entry& entry);
  /// Stores the status and note.
  void update(const Entry& entry);
  /// Removes it as if it had never been.
  void retract(const Entry& entry);
  /// Removes it, but its job goes on counting it.
  void remove(const Entry& entry);

  std::optional<Entry> find(int64_t id);
  bool is_in_effect(int64_t id);
  /// Those being written, oldest first.
  Entries pending();
  /// Those with the reason `master-deleted`, newest first.
  Entries with_master_deleted();
  /// Oldest first: those after an id that have written to the store, or may have.
  Entries written_after(int64_t id, int64_t limit);
  Entries search(const Search& search);
  Entries of_job(int64_t job, const Slice& slice);
  /// The same a few at a time, so `visit` may take as long as it likes.
  void each_of_job(int64_t job, Slice slice, const std::function<void(const Entry&)>& visit);
  int64_t count(int64_t job, Kind kind, Status status);
  /// What has become of a job's entries, by `count_name`.
  std::map<std::string, int64_t> counts_of(int64_t job);
  /// Quickly leaves out most of those that no entry has retired or is retiring.
  rdf::Terms perhaps_retired(rdf::Terms resources);
  /// Oldest first: those in which this is a member, or a retired or succeeding node.
  Entries mentioning(const rdf::Term& resource, int64_t after = 0);
  /// Those that are in effect, without reading their plans. A few may be of another resource.
  std::vector<Mention> mentions_in_effect(const rdf::Term& resource, int64_t after);
  Entries with_key(std::string_view key);
  bool has_merges();
  int64_t last_id();
  struct DayCounts {
    int64_t in_effect = 0;
    int64_t undone = 0;  ///< Or reverted.
  };
  /// What has become of each day's merges since then, by the day's start in UTC.
  std::map<Time, DayCounts> merges_by_day(Time since, std::string_view profile);

  /// Removes a job's entries that changed nothing.
  void forget_plans(int64_t job);
  /// The same for a job that starts again, and so will count them anew.
  void retract_plans(int64_t job);
  /// Strips entries from before then of all but what resolves a retired IRI.
  void expire(Time before);

 private:
  Entries select(std::string_view condition, const sqlite::Arguments& arguments);
  void remove_where(std::string_view condition, const sqlite::Arguments& arguments,
                    void (Journal::*remove_one)(const Entry&) = &Journal::remove);
  /// Adds to its job's count of the kind and status with which the entry is stored.
  void tally(const Entry& entry, int64_t amount);

  sqlite::Database& database_;
};

}  // namespace reconciler::state
