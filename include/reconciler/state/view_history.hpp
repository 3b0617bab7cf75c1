#pragma once

#include <optional>

#include "reconciler/base/names.hpp"
#include "reconciler/sqlite/database.hpp"
#include "reconciler/state/time.hpp"

namespace reconciler::state {

enum class ImportKind { Import, Correction, Regrouping };
inline constexpr Names<ImportKind, 3> kImportKinds = {{"import", "correction", "regrouping"}};

/// A write to the single view that can be taken back. It holds no personal data.
struct Import {
  int64_t id = 0;
  ImportKind kind = ImportKind::Import;
  std::string system;
  std::string actor;
  std::string columns = "[]";  ///< JSON: the names that its records came with.
  std::string counts = "{}";   ///< JSON.
  Time created = 0;
  Time undone = 0;
  // It added the serials above the first up to the second, and the master ids above the third.
  int64_t serial_before = 0;
  int64_t serial_after = 0;
  int64_t master_before = 0;
};

/// The imports, each with the rows that it overwrote.
class ViewHistory {
 public:
  explicit ViewHistory(sqlite::Database& database) : database_(database) {}

  /// Runs `work`, which may set the counts, as a new import. Needs a transaction.
  void record(Import& import, const std::function<void()>& work);
  /// Runs `work` as part of the last import, if nothing else has been written since.
  void extend(const std::function<void()>& work);

  /// The tables call it before they write. `rows` is what follows WHERE. Outside an import it only
  /// notes that the view has moved on.
  void keep(std::string_view table, std::string_view rows, const sqlite::Arguments& arguments);
  /// The same for a write that leaves no row to keep.
  void note_write();
  /// Whether the import being recorded added this source, whose rows then need no keeping.
  bool is_new_source(int64_t serial) const { return open_ && serial > open_->serial_before; }
  int64_t recording() const { return open_ ? open_->id : 0; }

  std::optional<Import> find(int64_t id);
  /// Newest first.
  std::vector<Import> list(int64_t before, int64_t limit);
  /// Whether the view is as this import left it.
  bool is_last(const Import& import) { return last() == import.id; }
  bool has_written(const Import& import);
  bool has_changed_model(const Import& import);
  /// Whether it sent a column that was known to another field.
  bool has_remapped(const Import& import);
  /// The earlier sources that it gave another master.
  std::vector<int64_t> moved_by(const Import& import);
  /// The newest import that has written one of this one's sources since, or 0.
  int64_t overwriter_of(const Import& import);

  /// Puts back every row that it overwrote, and drops its sources and masters. Only for the last
  /// import.
  void restore(const Import& import);
  /// Drops the columns that it brought, but for those that a later import came with too.
  void drop_columns(const Import& import);
  /// Marks it, and drops the rows that it kept.
  void set_undone(const Import& import);
  /// Drops the oldest few of those that are older.
  void forget_before(Time time);

 private:
  std::vector<Import> select(std::string_view condition, const sqlite::Arguments& arguments);
  void while_open(const Import& import, const std::function<void()>& work);
  int64_t highest(std::string_view table);
  int64_t last();

  sqlite::Database& database_;
  const Import* open_ = nullptr;
  bool has_written_ = false;
};

/// What is left of erased sources: hashes under the file's own random key.
class ErasureTable {
 public:
  explicit ErasureTable(sqlite::Database& database) : database_(database) {}

  /// HMAC-SHA-256, cut to 128 bits and in hexadecimal.
  std::string keyed_hash(std::string_view text);
  void add(std::string_view text);
  bool contains(std::string_view text);
  bool is_empty();
  /// By `tag_of`, whether a text may have been added. A tag is quick to make,
  /// and too short to tell anything.
  std::vector<bool> tags();
  static uint16_t tag_of(std::string_view text);

 private:
  sqlite::Database& database_;
  std::string key_;
};

/// The ids of sources that are gone, as keyed hashes. Only the system that had one gets it again.
class FreedIds {
 public:
  FreedIds(sqlite::Database& database, ErasureTable& keys) : database_(database), keys_(keys) {}

  void add(std::string_view id, std::string_view system);
  bool is_empty();
  bool is_kept_from(std::string_view id, std::string_view system);

 private:
  sqlite::Database& database_;
  ErasureTable& keys_;
};

}  // namespace reconciler::state
