#include "reconciler/store/embedded_store.hpp"

#include <fmt/format.h>

#include "reconciler/rdf/vocabulary.hpp"
#include "term_table.hpp"

namespace reconciler::store {
namespace {

const sqlite::Format kStoreFormat = {0x52454351, {R"(
  CREATE TABLE terms (id INTEGER PRIMARY KEY, hash INTEGER NOT NULL, encoded BLOB NOT NULL);
  CREATE INDEX terms_by_hash ON terms (hash);
  CREATE TABLE quads (s INTEGER, p INTEGER, o INTEGER, g INTEGER, PRIMARY KEY (s, p, o, g))
    WITHOUT ROWID;
  CREATE INDEX quads_by_object ON quads (o, p);
  CREATE TABLE loaded_documents (hash INTEGER PRIMARY KEY);
  CREATE TABLE removed_quads (hash INTEGER PRIMARY KEY);
)"}};

// Bounds the memory that remembering term numbers takes in a long scan.
constexpr size_t kQuadsPerTermTable = 200'000;

rdf::Quad quad_in(const sqlite::Row& row, TermTable& terms) {
  return {terms.at(row.number(0)), terms.at(row.number(1)), terms.at(row.number(2)),
          terms.at(row.number(3))};
}

sqlite::Arguments ids_of(const rdf::Quad& quad, TermTable& terms) {
  return {terms.find(quad.subject), terms.find(quad.predicate), terms.find(quad.object),
          terms.find(quad.graph)};
}

void insert_quad(sqlite::Database& database, const rdf::Quad& quad, TermTable& terms) {
  database.execute("INSERT OR IGNORE INTO quads VALUES (?, ?, ?, ?)",
                   {terms.intern(quad.subject), terms.intern(quad.predicate),
                    terms.intern(quad.object), terms.intern(quad.graph)});
}

/// Gathers keys from rows of a resource, a key, and the three graphs that they were found in.
/// The statement's parameters are ?1 `rdf:type`, ?2 the class, ?3 the link and ?4 the key's
/// predicate, and ?5 is for the caller.
class KeyQuery {
 public:
  KeyQuery(sqlite::Database& database, const merge::Profile& profile)
      : database_(database), profile_(profile), terms_(database) {}

  void run(std::string_view graphs, std::string_view resource, std::string_view rest,
           const rdf::Term& argument = {}) {
    // A merged person is in many graphs, whose combinations matter only if some are excluded.
    const std::string sql = fmt::format(
        "WITH found (resource, key, a, b, c, unused) AS (SELECT DISTINCT {}, value.o, {}, ?5 "
        "FROM {}) SELECT (SELECT encoded FROM terms WHERE id = resource), "
        "(SELECT encoded FROM terms WHERE id = key), a, b, c FROM found",
        resource, profile_.excluded.patterns.empty() ? "0, 0, 0" : graphs, rest);
    database_.each(
        sql,
        {terms_.find(rdf::kType), terms_.find(profile_.type), terms_.find(profile_.key_link),
         terms_.find(profile_.key_value), terms_.find(argument)},
        [&](const sqlite::Row& row) { add(row); });
  }

  std::vector<merge::KeyedPerson> found;

 private:
  void add(const sqlite::Row& row) {
    for (const int column : {2, 3, 4}) {
      if (profile_.excluded.match(terms_.at(row.number(column)))) return;
    }
    const rdf::Term key = rdf::Term::decode(row.bytes(1));
    if (key.is_literal())
      found.push_back({std::string(key.value()), rdf::Term::decode(row.bytes(0))});
  }

  sqlite::Database& database_;
  const merge::Profile& profile_;
  TermTable terms_;
};

constexpr std::string_view kLinkedGraphs = "typed.g, link.g, value.g";
constexpr std::string_view kDirectGraphs = "typed.g, value.g, value.g";

}  // namespace

EmbeddedStore::EmbeddedStore(std::filesystem::path file)
    : file_(std::move(file)), database_(file_, kStoreFormat) {}

bool EmbeddedStore::load(rdf::Document document) {
  const auto hash = static_cast<int64_t>(rdf::hash_of(document.bytes));
  document.blank_prefix = fmt::format("d{:x}_", static_cast<uint64_t>(hash));
  bool is_new = false;
  database_.transaction([&] {
    is_new = database_.execute("INSERT OR IGNORE INTO loaded_documents VALUES (?)", {hash}) > 0;
    if (!is_new) return;
    const bool any_removed = database_.number("SELECT 1 FROM removed_quads LIMIT 1") != 0;
    rdf::read(document, [&](const rdf::Quads& quads) {
      TermTable terms(database_);
      for (const rdf::Quad& quad : quads) {
        if (any_removed && database_.number("SELECT 1 FROM removed_quads WHERE hash = ?",
                                            {static_cast<int64_t>(quad.hash())}) != 0) {
          continue;
        }
        insert_quad(database_, quad, terms);
      }
    });
  });
  return is_new;
}

void EmbeddedStore::each(const std::function<void(const rdf::Quad&)>& visit) const {
  sqlite::Database reader(file_, kStoreFormat);
  std::optional<TermTable> terms;
  size_t count = 0;
  reader.each("SELECT s, p, o, g FROM quads", {}, [&](const sqlite::Row& row) {
    if (count++ % kQuadsPerTermTable == 0) terms.emplace(reader);
    visit(quad_in(row, *terms));
  });
}

rdf::Quads EmbeddedStore::mentioning(const rdf::Terms& resources) {
  rdf::Quads quads;
  database_.transaction([&] {
    TermTable terms(database_);
    std::unordered_set<int64_t> ids;
    for (const rdf::Term& resource : resources) ids.insert(terms.find(resource));
    for (const int64_t id : ids) {
      database_.each("SELECT s, p, o, g FROM quads WHERE s = ?", {id},
                     [&](const sqlite::Row& row) { quads.push_back(quad_in(row, terms)); });
      database_.each("SELECT s, p, o, g FROM quads WHERE o = ?", {id}, [&](const sqlite::Row& row) {
        if (!ids.contains(row.number(0))) quads.push_back(quad_in(row, terms));
      });
    }
  });
  return quads;
}

rdf::Terms EmbeddedStore::list_persons(const merge::Profile& profile) {
  rdf::Terms persons;
  TermTable terms(database_);
  database_.each("SELECT s, g FROM quads WHERE o = ? AND p = ?",
                 {terms.find(profile.type), terms.find(rdf::kType)}, [&](const sqlite::Row& row) {
                   if (profile.excluded.match(terms.at(row.number(1)))) return;
                   persons.push_back(terms.at(row.number(0)));
                 });
  return persons;
}

// CROSS JOIN makes SQLite join in the order given.

std::vector<merge::KeyedPerson> EmbeddedStore::list_keys(const merge::Profile& profile) {
  KeyQuery query(database_, profile);
  if (profile.key_link) {
    query.run(kLinkedGraphs, "typed.s", R"(quads typed CROSS JOIN quads link CROSS JOIN quads value
      WHERE typed.p = ?1 AND typed.o = ?2 AND link.s = typed.s AND link.p = ?3
        AND value.s = link.o AND value.p = ?4)");
  } else {
    query.run(kDirectGraphs, "typed.s", R"(quads typed CROSS JOIN quads value
      WHERE typed.p = ?1 AND typed.o = ?2 AND value.s = typed.s AND value.p = ?4)");
  }
  return std::move(query.found);
}

std::vector<merge::KeyedPerson> EmbeddedStore::find_keys(const merge::Profile& profile,
                                                         const rdf::Terms& literals) {
  KeyQuery query(database_, profile);
  database_.transaction([&] {
    for (const rdf::Term& literal : literals) {
      if (profile.key_link) {
        query.run(kLinkedGraphs, "typed.s",
                  R"(quads value CROSS JOIN quads link CROSS JOIN quads typed
          WHERE value.o = ?5 AND value.p = ?4 AND link.o = value.s AND link.p = ?3
            AND typed.s = link.s AND typed.p = ?1 AND typed.o = ?2)",
                  literal);
      } else {
        query.run(kDirectGraphs, "typed.s", R"(quads value CROSS JOIN quads typed
          WHERE value.o = ?5 AND value.p = ?4 AND typed.s = value.s AND typed.p = ?1
            AND typed.o = ?2)",
                  literal);
      }
    }
  });
  return std::move(query.found);
}

std::vector<merge::KeyedPerson> EmbeddedStore::keys_of(const merge::Profile& profile,
                                                       const rdf::Terms& resources) {
  KeyQuery query(database_, profile);
  database_.transaction([&] {
    for (const rdf::Term& resource : resources) {
      query.run("value.g, value.g, value.g", "?5",
                "quads value WHERE value.s = ?5 AND value.p = ?4", resource);
      query.run("link.g, link.g, value.g", "?5", R"(quads link CROSS JOIN quads value
        WHERE link.s = ?5 AND link.p = ?3 AND value.s = link.o AND value.p = ?4)",
                resource);
    }
  });
  return std::move(query.found);
}

rdf::Terms EmbeddedStore::aliases_in_use() {
  rdf::Terms aliases;
  TermTable terms(database_);
  database_.each(R"(SELECT DISTINCT s FROM quads alias WHERE p = ?1 AND (
                      EXISTS (SELECT 1 FROM quads WHERE s = alias.s AND p != ?1) OR
                      EXISTS (SELECT 1 FROM quads WHERE o = alias.s)))",
                 {terms.find(rdf::kSameAs)},
                 [&](const sqlite::Row& row) { aliases.push_back(terms.at(row.number(0))); });
  return aliases;
}

rdf::QuadSet EmbeddedStore::present(const rdf::Quads& quads) {
  rdf::QuadSet found;
  database_.transaction([&] {
    TermTable terms(database_);
    for (const rdf::Quad& quad : quads) {
      if (database_.number("SELECT 1 FROM quads WHERE s = ? AND p = ? AND o = ? AND g = ?",
                           ids_of(quad, terms)) != 0) {
        found.insert(quad);
      }
    }
  });
  return found;
}

void EmbeddedStore::apply(const rdf::Change& change) {
  database_.transaction([&] {
    TermTable terms(database_);
    for (const rdf::Quad& quad : change.add) insert_quad(database_, quad, terms);
    for (const rdf::Quad& quad : change.removals()) {
      database_.execute("DELETE FROM quads WHERE s = ? AND p = ? AND o = ? AND g = ?",
                        ids_of(quad, terms));
      database_.execute("INSERT OR IGNORE INTO removed_quads VALUES (?)",
                        {static_cast<int64_t>(quad.hash())});
      if (quad.object.is_literal()) terms.drop_if_unused(quad.object);
    }
  });
}

void EmbeddedStore::ping() { database_.number("SELECT 1 FROM quads LIMIT 1"); }

}  // namespace reconciler::store
