#include "reconciler/state/view_history.hpp"

#include <fmt/ranges.h>
#include <openssl/hmac.h>

#include <array>
#include <map>
#include <span>

#include "reconciler/base/error.hpp"
#include "reconciler/rdf/term.hpp"

namespace reconciler::state {
namespace {

/// Each has a twin `former_NAME`, with the import's id and then the same columns.
const std::map<std::string_view, std::string_view> kKeptTables = {
    {"sources", "serial, id, id_field, system, shape, document, own_id, uncorrected"},
    {"members", "source, master"},
    {"masters", "id, heir"},
    {"columns", "id, system, name, field, is_given, brought_by"},
    {"model", "saved, report"}};

}  // namespace

int64_t ViewHistory::highest(std::string_view table) {
  return database_.number("SELECT seq FROM sqlite_sequence WHERE name = ?", {table});
}

int64_t ViewHistory::last() {
  return database_.number("SELECT max(id) FROM imports WHERE is_exact");
}

void ViewHistory::while_open(const Import& import, const std::function<void()>& work) {
  const auto close = [](ViewHistory* history) { history->open_ = nullptr; };
  const std::unique_ptr<ViewHistory, decltype(close)> closing(this);
  open_ = &import;
  has_written_ = false;
  work();
}

void ViewHistory::record(Import& import, const std::function<void()>& work) {
  import.created = now();
  import.serial_before = highest("sources");
  import.master_before = highest("masters");
  import.id = database_.insert(
      R"(INSERT INTO imports (kind, system, actor, columns, created, serial_before, master_before,
                              sources_before, changes_before)
         SELECT ?, ?, ?, ?, ?, ?, ?, sources, changes FROM tally)",
      {kImportKinds(import.kind), import.system, import.actor, import.columns, import.created,
       import.serial_before, import.master_before});
  while_open(import, work);
  import.serial_after = highest("sources");
  database_.execute(
      "UPDATE imports SET counts = ?, serial_after = ?, has_written = ?3, is_exact = ?3 "
      "WHERE id = ?4",
      {import.counts, import.serial_after, int64_t{has_written_}, import.id});
}

void ViewHistory::extend(const std::function<void()>& work) {
  const auto import = find(last());
  import ? while_open(*import, work) : work();
}

void ViewHistory::note_write() {
  has_written_ = true;
  if (!open_) database_.execute("UPDATE imports SET is_exact = 0 WHERE is_exact");
}

void ViewHistory::keep(std::string_view table, std::string_view rows,
                       const sqlite::Arguments& arguments) {
  note_write();
  if (!open_) return;
  sqlite::Arguments all = arguments;
  all.emplace_back(open_->id);
  database_.execute(
      fmt::format("INSERT OR IGNORE INTO former_{0} SELECT ?{1}, * FROM {0} WHERE {2}", table,
                  all.size(), rows),
      all);
}

std::vector<Import> ViewHistory::select(std::string_view condition,
                                        const sqlite::Arguments& arguments) {
  std::vector<Import> imports;
  database_.each(
      fmt::format("SELECT id, kind, system, actor, columns, counts, created, undone, "
                  "serial_before, serial_after, master_before FROM imports WHERE {}",
                  condition),
      arguments, [&](const sqlite::Row& row) {
        imports.push_back({row.number(0), kImportKinds.find(row.bytes(1)).value(), row.text(2),
                           row.text(3), row.text(4), row.text(5), row.number(6), row.number(7),
                           row.number(8), row.number(9), row.number(10)});
      });
  return imports;
}

std::optional<Import> ViewHistory::find(int64_t id) {
  std::vector<Import> found = select("id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Import> ViewHistory::list(int64_t before, int64_t limit) {
  return select("id < ? ORDER BY id DESC LIMIT ?", {before, limit});
}

bool ViewHistory::has_written(const Import& import) {
  return database_.number("SELECT has_written FROM imports WHERE id = ?", {import.id}) != 0;
}

bool ViewHistory::has_changed_model(const Import& import) {
  return database_.number("SELECT 1 FROM former_model WHERE import = ?", {import.id}) != 0;
}

bool ViewHistory::has_remapped(const Import& import) {
  return database_.number("SELECT 1 FROM former_columns WHERE import = ?", {import.id}) != 0;
}

std::vector<int64_t> ViewHistory::moved_by(const Import& import) {
  std::vector<int64_t> sources;
  database_.each("SELECT source FROM former_members WHERE import = ?", {import.id},
                 [&](const sqlite::Row& row) { sources.push_back(row.number(0)); });
  return sources;
}

int64_t ViewHistory::overwriter_of(const Import& import) {
  return database_.number(
      R"(SELECT max(import) FROM former_sources WHERE import > ?1 AND (serial > ?2 AND serial <= ?3
         OR serial IN (SELECT serial FROM former_sources WHERE import = ?1)))",
      {import.id, import.serial_before, import.serial_after});
}

void ViewHistory::restore(const Import& import) {
  database_.execute("DELETE FROM sources WHERE serial > ?", {import.serial_before});
  database_.execute("DELETE FROM members WHERE source > ?", {import.serial_before});
  if (has_changed_model(import)) database_.execute("DELETE FROM model");
  for (const auto& [table, columns] : kKeptTables) {
    database_.execute(
        fmt::format("REPLACE INTO {0} SELECT {1} FROM former_{0} WHERE import = ?", table, columns),
        {import.id});
  }
  database_.execute("DELETE FROM masters WHERE id > ?", {import.master_before});
  database_.execute(R"(UPDATE tally SET (sources, changes) =
                       (SELECT sources_before, changes_before FROM imports WHERE id = ?))",
                    {import.id});
}

void ViewHistory::drop_columns(const Import& import) {
  database_.execute(
      R"(UPDATE columns SET brought_by = (
           SELECT min(later.id) FROM imports AS later, json_each(later.columns) AS each
           WHERE later.id > ?1 AND later.has_written AND NOT later.undone
             AND later.system = columns.system AND each.value = columns.name)
         WHERE brought_by = ?1)",
      {import.id});
  database_.execute("DELETE FROM columns WHERE brought_by IS NULL");
}

void ViewHistory::set_undone(const Import& import) {
  database_.execute("UPDATE imports SET undone = ?, is_exact = 0 WHERE id = ?", {now(), import.id});
  for (const auto& [table, columns] : kKeptTables) {
    database_.execute(fmt::format("DELETE FROM former_{} WHERE import = ?", table), {import.id});
  }
}

void ViewHistory::forget_before(Time time) {
  database_.execute(
      "DELETE FROM imports WHERE id IN (SELECT id FROM imports ORDER BY id LIMIT 32) "
      "AND created < ?",
      {time});
}

std::string ErasureTable::keyed_hash(std::string_view text) {
  if (key_.empty()) {
    database_.each("SELECT key FROM secret", {}, [&](const auto& row) { key_ = row.text(0); });
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
  if (HMAC(EVP_sha256(), key_.data(), static_cast<int>(key_.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data(),
           nullptr) == nullptr) {
    throw Error(Fault::System, "OpenSSL cannot compute HMAC-SHA-256");
  }
  return fmt::format("{:02x}", fmt::join(std::span(hash).first(16), ""));
}

void ErasureTable::add(std::string_view text) {
  database_.execute("INSERT OR IGNORE INTO erased VALUES (?, ?)",
                    {keyed_hash(text), int64_t{tag_of(text)}});
}

bool ErasureTable::contains(std::string_view text) {
  return database_.number("SELECT 1 FROM erased WHERE hash = ?", {keyed_hash(text)}) != 0;
}

bool ErasureTable::is_empty() { return database_.number("SELECT 1 FROM erased LIMIT 1") == 0; }

std::vector<bool> ErasureTable::tags() {
  std::vector<bool> tags(UINT16_MAX + 1);
  database_.each("SELECT tag FROM erased", {},
                 [&](const sqlite::Row& row) { tags[row.number(0)] = true; });
  return tags;
}

uint16_t ErasureTable::tag_of(std::string_view text) { return rdf::hash_of(text); }

void FreedIds::add(std::string_view id, std::string_view system) {
  database_.execute("REPLACE INTO freed_ids VALUES (?, ?)", {keys_.keyed_hash(id), system});
}

bool FreedIds::is_empty() { return database_.number("SELECT 1 FROM freed_ids LIMIT 1") == 0; }

bool FreedIds::is_kept_from(std::string_view id, std::string_view system) {
  return database_.number("SELECT system != ? FROM freed_ids WHERE hash = ?",
                          {system, keys_.keyed_hash(id)}) != 0;
}

}  // namespace reconciler::state
