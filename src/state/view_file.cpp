#include "reconciler/state/view_file.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "view_format.hpp"

namespace reconciler::state {
namespace {

std::vector<int64_t> numbers_from(sqlite::Database& database, std::string_view sql,
                                  const sqlite::Arguments& arguments) {
  std::vector<int64_t> numbers;
  database.each(sql, arguments, [&](const sqlite::Row& row) { numbers.push_back(row.number(0)); });
  return numbers;
}

std::string text_from(sqlite::Database& database, std::string_view sql,
                      const sqlite::Arguments& arguments = {}) {
  std::string text;
  database.each(sql, arguments, [&](const sqlite::Row& row) { text = row.text(0); });
  return text;
}

}  // namespace

void SourceTable::select(std::string_view condition, const sqlite::Arguments& arguments,
                         const Visit& visit, std::string_view table) {
  database_.each(
      fmt::format("SELECT serial, id, id_field, system, shape, document, master, own_id, "
                  "uncorrected, renaming FROM {} LEFT JOIN members ON source = serial "
                  "LEFT JOIN renamings USING (system) {}",
                  table, condition),
      arguments, [&](const sqlite::Row& row) {
        visit({row.number(0), row.text(1), row.text(2), row.text(3), row.number(4), row.text(5),
               row.number(6), row.text(7), row.text(8), row.text(9)});
      });
}

Serial SourceTable::put(const Source& source) {
  source.serial == 0 ? history_.note_write()
                     : history_.keep("sources", "serial = ?1", {source.serial});
  return database_.insert(
      "REPLACE INTO sources VALUES (nullif(?, 0), ?, ?, ?, ?, ?, nullif(?, ''), nullif(?, ''))",
      {source.serial, source.id, source.id_field, source.system, source.shape, source.document,
       source.own_id, source.uncorrected});
}

void SourceTable::remove(Serial serial) {
  history_.keep("sources", "serial = ?1", {serial});
  history_.keep("members", "source = ?1", {serial});
  database_.execute("DELETE FROM sources WHERE serial = ?", {serial});
  database_.execute("DELETE FROM members WHERE source = ?", {serial});
  database_.execute("DELETE FROM decided_sources WHERE source = ?", {serial});
}

std::optional<Source> SourceTable::find(std::string_view id) {
  std::optional<Source> found;
  select("WHERE id = ?", {id}, [&](Source&& source) { found = std::move(source); });
  return found;
}

std::optional<Source> SourceTable::find(Serial serial) {
  std::optional<Source> found;
  select("WHERE serial = ?", {serial}, [&](Source&& source) { found = std::move(source); });
  return found;
}

void SourceTable::each_of_master(int64_t master, const Visit& visit) {
  select("WHERE master = ?", {master}, visit);
}

void SourceTable::each(const Visit& visit) { select("ORDER BY serial", {}, visit); }

std::optional<Source> SourceTable::find_by_own_id(std::string_view system,
                                                  std::string_view own_id) {
  std::optional<Source> found;
  select("WHERE own_id = ? AND system = ?", {own_id, system},
         [&](Source&& source) { found = std::move(source); });
  return found;
}

void SourceTable::sample(int64_t count, const Visit& visit) {
  const int64_t step = database_.number("SELECT sources FROM tally") / count + 1;
  for (Serial from = 0; from >= 0;) {
    select("WHERE serial >= ? ORDER BY serial LIMIT 1", {std::exchange(from, -1)},
           [&](Source&& source) {
             from = source.serial + step;
             visit(std::move(source));
           });
  }
}

Serials SourceTable::added_by(const Import& import) {
  return numbers_from(database_, "SELECT serial FROM sources WHERE serial > ? AND serial <= ?",
                      {import.serial_before, import.serial_after});
}

void SourceTable::each_replaced_by(const Import& import, const Visit& visit) {
  select("WHERE import = ?", {import.id}, visit, "former_sources");
}

void SourceTable::each_former(const Source& source, const Visit& visit) {
  select("WHERE id = ?", {source.id}, visit, "former_sources");
}

void SourceTable::remove_former(const Source& source) {
  database_.execute("DELETE FROM former_sources WHERE id = ?", {source.id});
}

std::vector<std::string> SourceTable::fields() {
  std::vector<std::string> names;
  database_.each("SELECT field FROM columns GROUP BY field ORDER BY min(id)", {},
                 [&](const sqlite::Row& row) { names.push_back(row.text(0)); });
  return names;
}

void ColumnTable::put(const Column& column) {
  history_.keep("columns", "system = ?1 AND name = ?2", {column.system, column.name});
  database_.execute(
      "INSERT INTO columns VALUES (NULL, ?1, ?2, ?3, ?4, ?5) "
      "ON CONFLICT DO UPDATE SET field = ?3, is_given = ?4",
      {column.system, column.name, column.field, int64_t{column.is_given}, history_.recording()});
}

Columns ColumnTable::list() {
  Columns columns;
  database_.each("SELECT system, name, field, is_given FROM columns ORDER BY id", {},
                 [&](const sqlite::Row& row) {
                   columns.push_back({row.text(0), row.text(1), row.text(2), row.number(3) != 0});
                 });
  return columns;
}

std::string ColumnTable::renaming_of(std::string_view system) {
  return text_from(database_, "SELECT renaming FROM renamings WHERE system = ?", {system});
}

std::string ColumnTable::any_renaming() {
  return text_from(database_, R"(SELECT nullif(json_group_object(name, field), '{}') FROM columns
                                 WHERE name NOT IN (SELECT field FROM columns))");
}

void ColumnTable::publish() {
  database_.execute("DELETE FROM renamings");
  database_.execute(R"(INSERT INTO renamings SELECT system, json_group_object(name, field)
                       FROM columns WHERE name != field GROUP BY system)");
}

int64_t MasterTable::create() { return database_.insert("INSERT INTO masters DEFAULT VALUES"); }

void MasterTable::assign(Serial source, int64_t master) {
  if (!history_.is_new_source(source)) history_.keep("members", "source = ?1", {source});
  database_.execute("REPLACE INTO members VALUES (?, ?)", {source, master});
}

void MasterTable::retire(int64_t master, Serial heir) {
  history_.keep("masters", "id = ?1", {master});
  database_.execute("UPDATE masters SET heir = ? WHERE id = ?", {heir, master});
}

int64_t MasterTable::revive(Serial heir) {
  const int64_t id = database_.number("SELECT id FROM masters WHERE heir = ? ORDER BY id", {heir});
  if (id == 0) return 0;
  history_.keep("masters", "id = ?1", {id});
  database_.execute("UPDATE masters SET heir = NULL WHERE id = ?", {id});
  return id;
}

void MasterTable::replace_heir(Serial heir, Serial successor) {
  history_.keep("masters", "heir = ?1", {heir});
  database_.execute("UPDATE masters SET heir = ? WHERE heir = ?", {successor, heir});
}

void MasterTable::remove(int64_t master) {
  const std::string_view rows = "id = ?1 OR heir IN (SELECT source FROM members WHERE master = ?1)";
  history_.keep("masters", rows, {master});
  database_.execute(fmt::format("DELETE FROM masters WHERE {}", rows), {master});
}

int64_t MasterTable::resolve(int64_t master) {
  return database_.number(
      "SELECT coalesce(master, id) FROM masters LEFT JOIN members ON source = heir WHERE id = ?",
      {master});
}

int64_t MasterTable::master_of(Serial source) {
  return database_.number("SELECT master FROM members WHERE source = ?", {source});
}

Serials MasterTable::members(int64_t master) {
  return numbers_from(database_, "SELECT source FROM members WHERE master = ? ORDER BY source",
                      {master});
}

void MasterTable::each_member(const std::function<void(Serial, int64_t)>& visit) {
  database_.each("SELECT source, master FROM members ORDER BY source", {},
                 [&](const sqlite::Row& row) { visit(row.number(0), row.number(1)); });
}

std::vector<int64_t> MasterTable::list(int64_t after, int64_t limit) {
  return numbers_from(database_,
                      "SELECT id FROM masters WHERE id > ? AND heir IS NULL ORDER BY id LIMIT ?",
                      {after, limit});
}

int64_t MasterTable::count(int64_t after) {
  return database_.number("SELECT count(*) FROM masters WHERE id > ? AND heir IS NULL", {after});
}

int64_t MasterTable::joined_by(const Import& import) {
  return database_.number("SELECT count(*) FROM members WHERE source > ? AND +master <= ?",
                          {import.serial_before, import.master_before});
}

Decisions DecisionTable::select(std::string_view condition, const sqlite::Arguments& arguments) {
  Decisions decisions;
  database_.each(fmt::format("SELECT id, kind, review, master, field, value, created, actor, note "
                             "FROM decisions WHERE {}",
                             condition),
                 arguments, [&](const sqlite::Row& row) {
                   const auto side = [&](int64_t is_other) {
                     return numbers_from(
                         database_,
                         "SELECT source FROM decided_sources WHERE decision = ? AND is_other = ?",
                         {row.number(0), is_other});
                   };
                   decisions.push_back({row.number(0),
                                        kDecisionKinds.find(row.bytes(1)).value(),
                                        side(0),
                                        side(1),
                                        row.number(2),
                                        row.number(3),
                                        row.text(4),
                                        row.text(5),
                                        row.number(6),
                                        {row.text(7), row.text(8)}});
                 });
  return decisions;
}

int64_t DecisionTable::add(const Decision& decision) {
  history_.note_write();
  const int64_t id = database_.insert(
      "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
      {kDecisionKinds(decision.kind), decision.review, decision.master, decision.field,
       decision.value, now(), decision.by.actor, decision.by.note});
  for (const int64_t is_other : {0, 1}) {
    for (const Serial source : is_other != 0 ? decision.others : decision.sources) {
      database_.execute("INSERT INTO decided_sources VALUES (?, ?, ?)", {id, source, is_other});
    }
  }
  return id;
}

void DecisionTable::erase_note(int64_t id) {
  database_.execute("UPDATE decisions SET note = '' WHERE id = ?", {id});
}

void DecisionTable::move_pins(std::string_view field, std::string_view new_field) {
  database_.execute("UPDATE decisions SET field = ? WHERE field = ?", {new_field, field});
}

void DecisionTable::remove(int64_t id) {
  history_.note_write();
  database_.execute("DELETE FROM decisions WHERE id = ?", {id});
}

std::optional<Decision> DecisionTable::find(int64_t id) {
  Decisions found = select("id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

Decisions DecisionTable::list(int64_t after, int64_t limit) {
  return select("id > ? ORDER BY id LIMIT ?", {after, limit});
}

Decisions DecisionTable::naming(const Serials& sources, size_t most) {
  std::set<int64_t> ids;
  for (const Serial source : sources) {
    database_.each("SELECT decision FROM decided_sources WHERE source = ?", {source},
                   [&](const sqlite::Row& row) { ids.insert(row.number(0)); });
  }
  while (ids.size() > most) ids.erase(ids.begin());
  Decisions decisions;
  for (const int64_t id : ids) decisions.push_back(select("id = ?", {id}).at(0));
  return decisions;
}

Serials DecisionTable::unmerged_in(int64_t master) {
  return numbers_from(database_, R"(SELECT source FROM members WHERE master = ? AND NOT EXISTS (
                        SELECT 1 FROM decided_sources AS it CROSS JOIN decisions ON id = it.decision
                        WHERE it.source = members.source AND kind = 'merge'))",
                      {master});
}

Decisions DecisionTable::of_review(int64_t review) { return select("review = ?", {review}); }

Decisions DecisionTable::pins_of(int64_t master) {
  return select(R"(master IN (SELECT ?1 UNION ALL SELECT id FROM members CROSS JOIN masters
                                ON heir = source WHERE master = ?1) ORDER BY id)",
                {master});
}

void PlanTable::put(int64_t job, const std::vector<PlannedMaster>& masters) {
  database_.execute("DELETE FROM planned WHERE job = ?", {job});
  for (const PlannedMaster& master : masters) {
    for (const auto& [source, was] : master.sources) {
      database_.execute("INSERT INTO planned VALUES (?, ?, ?, ?, ?)",
                        {job, master.id, source, was, master.master});
    }
  }
}

std::optional<PlannedMaster> PlanTable::next(int64_t job, int64_t after) {
  std::optional<PlannedMaster> found;
  database_.each(R"(SELECT id, becomes, source, was FROM planned WHERE job = ?1
                    AND id = (SELECT min(id) FROM planned WHERE job = ?1 AND id > ?2))",
                 {job, after}, [&](const sqlite::Row& row) {
                   if (!found) found = PlannedMaster{row.number(0), row.number(1)};
                   found->sources.emplace_back(row.number(2), row.number(3));
                 });
  return found;
}

void PlanTable::forget_up_to(int64_t job) {
  database_.execute("DELETE FROM planned WHERE job <= ?", {job});
}

ViewFile::ViewFile(const std::filesystem::path& file) : database(file, kViewFormat) {
  // Only emptying the log can wait for another connection, and a long export must not hold it up.
  database.execute("PRAGMA busy_timeout = 200");
}

ViewFile::Tally ViewFile::tally() {
  Tally tally;
  database.each("SELECT sources, changes FROM tally", {}, [&](const sqlite::Row& row) {
    tally = {row.number(0), row.number(1)};
  });
  return tally;
}

void ViewFile::set_tally(Tally tally) {
  database.execute("UPDATE tally SET sources = ?, changes = ?", {tally.sources, tally.changes});
}

bool ViewFile::owes_reviews() { return database.number("SELECT owes_reviews FROM tally") != 0; }

void ViewFile::set_owes_reviews(bool owes) {
  database.execute("UPDATE tally SET owes_reviews = ?", {int64_t{owes}});
}

std::string ViewFile::model() { return text_from(database, "SELECT saved FROM model"); }

std::string ViewFile::report() { return text_from(database, "SELECT report FROM model"); }

void ViewFile::set_model(std::string_view saved, std::string_view report) {
  history.keep("model", "1", {});
  database.execute("UPDATE model SET saved = ?, report = ?", {saved, report});
}

}  // namespace reconciler::state
