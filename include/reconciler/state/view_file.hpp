#pragma once

#include <optional>

#include "reconciler/base/names.hpp"
#include "reconciler/sqlite/database.hpp"
#include "reconciler/state/outbox.hpp"
#include "reconciler/state/view_history.hpp"

namespace reconciler::state {

/// A source's number in the file. It stays when the source is replaced, and is never used again.
using Serial = int64_t;
using Serials = std::vector<Serial>;

struct Source {
  Serial serial = 0;
  std::string id;        ///< Unique in the file.
  std::string id_field;  ///< The field that is no value of a master, if any.
  std::string system;
  int64_t shape = 0;     ///< The same for sources that came with the same fields.
  std::string document;  ///< A JSON object on one line.
  int64_t master = 0;    ///< 0 until it has been placed.
  std::string own_id;    ///< Its id in its system, if another source had that `id` already.
  /// The document that a correction replaced, until its system catches up.
  std::string uncorrected;
  /// Read only: a JSON object with the field of each of its system's columns that has another name.
  std::string renaming;
};

class SourceTable {
 public:
  using Visit = std::function<void(Source&&)>;

  SourceTable(sqlite::Database& database, ViewHistory& history)
      : database_(database), history_(history) {}

  /// Adds it, or replaces the one with its serial. Returns the serial.
  Serial put(const Source& source);
  void remove(Serial serial);

  std::optional<Source> find(std::string_view id);
  std::optional<Source> find(Serial serial);
  std::optional<Source> find_by_own_id(std::string_view system, std::string_view own_id);
  void each_of_master(int64_t master, const Visit& visit);
  /// In the order of their serials.
  void each(const Visit& visit);
  /// About that many, spread over all.
  void sample(int64_t count, const Visit& visit);
  Serials added_by(const Import& import);

  /// Those that an import replaced, as they were.
  void each_replaced_by(const Import& import, const Visit& visit);
  /// What imports have kept of this source, and of any that had its id before.
  void each_former(const Source& source, const Visit& visit);
  void remove_former(const Source& source);

  /// Every field that a column goes to, in order of appearance.
  std::vector<std::string> fields();

 private:
  void select(std::string_view condition, const sqlite::Arguments& arguments, const Visit& visit,
              std::string_view table = "sources");

  sqlite::Database& database_;
  ViewHistory& history_;
};

/// A system's column, and the field of a master that its values go to.
struct Column {
  std::string system;
  std::string name;
  std::string field;
  bool is_given = false;  ///< By a person; else it is inferred, or the column's own name.
};
using Columns = std::vector<Column>;

class ColumnTable {
 public:
  ColumnTable(sqlite::Database& database, ViewHistory& history)
      : database_(database), history_(history) {}

  void put(const Column& column);
  /// In order of appearance.
  Columns list();
  std::string renaming_of(std::string_view system);
  /// A `Source::renaming` for a record of whichever system.
  std::string any_renaming();
  /// Brings each `Source::renaming` up to date with the columns.
  void publish();

 private:
  sqlite::Database& database_;
  ViewHistory& history_;
};

/// Master ids. A retired id follows one source, its heir, to whichever master that is in.
class MasterTable {
 public:
  MasterTable(sqlite::Database& database, ViewHistory& history)
      : database_(database), history_(history) {}

  int64_t create();
  void assign(Serial source, int64_t master);
  void retire(int64_t master, Serial heir);
  /// Takes back into use the oldest retired id that follows this source. 0 if there is none.
  int64_t revive(Serial heir);
  void replace_heir(Serial heir, Serial successor);
  void remove(int64_t master);

  /// The id itself, or the living master that a retired one stands for; 0 if there is neither.
  int64_t resolve(int64_t master);
  /// 0 if there is no such source.
  int64_t master_of(Serial source);
  Serials members(int64_t master);
  void each_member(const std::function<void(Serial source, int64_t master)>& visit);
  /// Living ids, ascending.
  std::vector<int64_t> list(int64_t after, int64_t limit);
  int64_t count(int64_t after = 0);
  /// How many of the sources that it added are in masters that were there before.
  int64_t joined_by(const Import& import);

 private:
  sqlite::Database& database_;
  ViewHistory& history_;
};

enum class DecisionKind { Merge, Apart, Pin };
inline constexpr Names<DecisionKind, 3> kDecisionKinds = {{"merge", "apart", "pin"}};

/// What a person decided: that `sources` and `others` are one, or are not; or a master's value.
struct Decision {
  int64_t id = 0;
  DecisionKind kind = DecisionKind::Merge;
  Serials sources;
  Serials others;
  int64_t review = 0;
  int64_t master = 0;
  std::string field;
  std::string value;  ///< JSON.
  Time created = 0;
  Author by = Author::current();
};
using Decisions = std::vector<Decision>;

/// Lists are oldest first.
class DecisionTable {
 public:
  DecisionTable(sqlite::Database& database, ViewHistory& history)
      : database_(database), history_(history) {}

  /// Returns its id.
  int64_t add(const Decision& decision);
  void erase_note(int64_t id);
  void remove(int64_t id);
  void move_pins(std::string_view field, std::string_view new_field);

  std::optional<Decision> find(int64_t id);
  Decisions list(int64_t after = 0, int64_t limit = INT64_MAX);
  /// The latest `most` of those that name any of them.
  Decisions naming(const Serials& sources, size_t most = SIZE_MAX);
  /// The master's sources that no merge names.
  Serials unmerged_in(int64_t master);
  Decisions of_review(int64_t review);
  /// Those of a living master, and of the retired ids that lead to it.
  Decisions pins_of(int64_t master);

 private:
  Decisions select(std::string_view condition, const sqlite::Arguments& arguments);

  sqlite::Database& database_;
  ViewHistory& history_;
};

/// A master that a sweep would move sources to.
struct PlannedMaster {
  int64_t id = 0;      ///< Its place in the plan, from 1.
  int64_t master = 0;  ///< The id that it would keep; 0 if it parts from another master.
  std::vector<std::pair<Serial, int64_t>> sources;  ///< Each with the master that it had.
};

/// What dry runs found. It holds only numbers, and so no personal data.
class PlanTable {
 public:
  explicit PlanTable(sqlite::Database& database) : database_(database) {}

  void put(int64_t job, const std::vector<PlannedMaster>& masters);
  /// The job's first after that place.
  std::optional<PlannedMaster> next(int64_t job, int64_t after);
  void forget_up_to(int64_t job);

 private:
  sqlite::Database& database_;
};

/// One connection to the single view's SQLite file. Others can read while one writes.
class ViewFile {
 public:
  struct Tally {
    int64_t sources = 0;
    int64_t changes = 0;  ///< Sources added or replaced since the model was learned.
  };

  explicit ViewFile(const std::filesystem::path& file);

  Tally tally();
  void set_tally(Tally tally);
  /// Whether doubtful pairs were found that may not be held yet, as reviews are in another file.
  bool owes_reviews();
  void set_owes_reviews(bool owes);
  /// Empty before the first source.
  std::string model();
  /// What the matcher said of the last regrouping, as JSON; `null` if there is nothing.
  std::string report();
  void set_model(std::string_view saved, std::string_view report);

  sqlite::Database database;
  ViewHistory history{database};
  SourceTable sources{database, history};
  ColumnTable columns{database, history};
  MasterTable masters{database, history};
  DecisionTable decisions{database, history};
  ErasureTable erasures{database};
  FreedIds freed_ids{database, erasures};
  PlanTable plans{database};
  Outbox outbox{database};
};

}  // namespace reconciler::state
