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

void remove_quads(sqlite::Database& database, const rdf::Quads& quads, TermTable& terms) {
  std::vector<int64_t> hashes;
  rdf::TermSet literals;
  for (const rdf::Quad& quad : quads) {
    database.execute("DELETE FROM quads WHERE s = ? AND p = ? AND o = ? AND g = ?",
                     ids_of(quad, terms));
    hashes.push_back(static_cast<int64_t>(quad.hash()));
    if (quad.object.is_literal()) literals.insert(quad.object);
  }
  for (const rdf::Term& literal : literals) terms.drop_if_unused(literal);
  // In order, so that no page is written twice when they do not all fit in the cache.
  merge::sort_unique(hashes);
  for (const int64_t hash : hashes) {
    database.execute("INSERT OR IGNORE INTO removed_quads VALUES (?)", {hash});
  }
}

/// Gathers keys from rows of a resource, a key, and the three graphs that they were found in.
/// The statement's parameters are ?1 `rdf:type`, ?2 the class, ?3 the link and ?4 the key's
/// predicate, and ?5 is for the caller.
class KeyQuery {
 public:
  KeyQuery(sqlite::Database& database, TermTable& terms, const merge::Profile& profile,
           std::vector<merge::KeyedPerson>& found)
      : database_(database), terms_(terms), profile_(profile), found_(found) {}

  /// Runs it for each of the `arguments` that the store knows.
  void run(std::string_view graphs, std::string_view resource, std::string_view rest,
           const rdf::Terms& arguments = rdf::Terms(1)) {
    // A merged person is in many graphs, whose combinations matter only if some are excluded.
    const std::string sql = fmt::format(
        "WITH found (resource, key, a, b, c, unused) AS (SELECT DISTINCT {}, value.o, {}, ?5 "
        "FROM {}) SELECT (SELECT encoded FROM terms WHERE id = resource), "
        "(SELECT encoded FROM terms WHERE id = key), a, b, c FROM found",
        resource, profile_.excluded.patterns.empty() ? "0, 0, 0" : graphs, rest);
    for (const rdf::Term& argument : arguments) {
      const int64_t id = terms_.find(argument);
      if (id == TermTable::kUnknown) continue;
      database_.each(sql,
                     {terms_.find(rdf::kType), terms_.find(profile_.type),
                      terms_.find(profile_.key_link), terms_.find(profile_.key_value), id},
                     [&](const sqlite::Row& row) { add(row); });
    }
  }

 private:
  void add(const sqlite::Row& row) {
    for (const int column : {2, 3, 4}) {
      if (profile_.excluded.match(terms_.at(row.number(column)))) return;
    }
    const rdf::Term key = rdf::Term::decode(row.bytes(1));
    if (key.is_literal())
      found_.push_back({std::string(key.value()), rdf::Term::decode(row.bytes(0))});
  }

  sqlite::Database& database_;
  TermTable& terms_;
  const merge::Profile& profile_;
  std::vector<merge::KeyedPerson>& found_;
};

constexpr std::string_view kLinkedGraphs = "typed.g, link.g, value.g";
constexpr std::string_view kDirectGraphs = "typed.g, value.g, value.g";

}  // namespace

EmbeddedStore::EmbeddedStore(std::filesystem::path file)
    : file_(std::move(file)),
      database_(file_, kStoreFormat),
      terms_(std::make_unique<TermTable>(database_)) {}

EmbeddedStore::~EmbeddedStore() = default;

void EmbeddedStore::transaction(const std::function<void(TermTable&)>& work) {
  const std::lock_guard lock(terms_mutex_);
  terms_->trim();
  try {
    database_.transaction([&] { work(*terms_); });
  } catch (...) {
    terms_->forget();
    throw;
  }
}

bool EmbeddedStore::load(rdf::Document document) {
  const auto hash = static_cast<int64_t>(rdf::hash_of(document));
  document.blank_prefix = fmt::format("d{:x}_", static_cast<uint64_t>(hash));
  bool is_new = false;
  transaction([&](TermTable& terms) {
    is_new = database_.execute("INSERT OR IGNORE INTO loaded_documents VALUES (?)", {hash}) > 0;
    if (!is_new) return;
    const bool any_removed = database_.number("SELECT 1 FROM removed_quads LIMIT 1") != 0;
    rdf::read(document, [&](const rdf::Quads& quads) {
      terms.trim();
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
  TermTable terms(reader);
  reader.each("SELECT s, p, o, g FROM quads", {}, [&](const sqlite::Row& row) {
    terms.trim();
    visit(quad_in(row, terms));
  });
}

rdf::Quads EmbeddedStore::mentioning(const rdf::Terms& resources) {
  rdf::Quads quads;
  transaction([&](TermTable& terms) {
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
  transaction([&](TermTable& terms) {
    database_.each("SELECT s, g FROM quads WHERE o = ? AND p = ?",
                   {terms.find(profile.type), terms.find(rdf::kType)}, [&](const sqlite::Row& row) {
                     terms.trim();
                     if (profile.excluded.match(terms.at(row.number(1)))) return;
                     persons.push_back(terms.at(row.number(0)));
                   });
  });
  return persons;
}

// CROSS JOIN makes SQLite join in the order given.

std::vector<merge::KeyedPerson> EmbeddedStore::list_keys(const merge::Profile& profile) {
  std::vector<merge::KeyedPerson> found;
  transaction([&](TermTable& terms) {
    KeyQuery query(database_, terms, profile, found);
    if (profile.key_link) {
      query.run(kLinkedGraphs, "typed.s",
                R"(quads typed CROSS JOIN quads link CROSS JOIN quads value
        WHERE typed.p = ?1 AND typed.o = ?2 AND link.s = typed.s AND link.p = ?3
          AND value.s = link.o AND value.p = ?4)");
    } else {
      query.run(kDirectGraphs, "typed.s", R"(quads typed CROSS JOIN quads value
        WHERE typed.p = ?1 AND typed.o = ?2 AND value.s = typed.s AND value.p = ?4)");
    }
  });
  return found;
}

std::vector<merge::KeyedPerson> EmbeddedStore::find_keys(const merge::Profile& profile,
                                                         const rdf::Terms& literals) {
  std::vector<merge::KeyedPerson> found;
  transaction([&](TermTable& terms) {
    KeyQuery query(database_, terms, profile, found);
    if (profile.key_link) {
      query.run(kLinkedGraphs, "typed.s",
                R"(quads value CROSS JOIN quads link CROSS JOIN quads typed
        WHERE value.o = ?5 AND value.p = ?4 AND link.o = value.s AND link.p = ?3
          AND typed.s = link.s AND typed.p = ?1 AND typed.o = ?2)",
                literals);
    } else {
      query.run(kDirectGraphs, "typed.s", R"(quads value CROSS JOIN quads typed
        WHERE value.o = ?5 AND value.p = ?4 AND typed.s = value.s AND typed.p = ?1
          AND typed.o = ?2)",
                literals);
    }
  });
  return found;
}

std::vector<merge::KeyedPerson> EmbeddedStore::keys_of(const merge::Profile& profile,
                                                       const rdf::Terms& resources) {
  std::vector<merge::KeyedPerson> found;
  transaction([&](TermTable& terms) {
    KeyQuery query(database_, terms, profile, found);
    query.run("value.g, value.g, value.g", "?5", "quads value WHERE value.s = ?5 AND value.p = ?4",
              resources);
    query.run("link.g, link.g, value.g", "?5", R"(quads link CROSS JOIN quads value
      WHERE link.s = ?5 AND link.p = ?3 AND value.s = link.o AND value.p = ?4)",
              resources);
  });
  return found;
}

rdf::Terms EmbeddedStore::aliases_in_use() {
  rdf::Terms aliases;
  transaction([&](TermTable& terms) {
    database_.each(R"(SELECT DISTINCT s FROM quads alias WHERE p = ?1 AND (
                        EXISTS (SELECT 1 FROM quads WHERE s = alias.s AND p != ?1) OR
                        EXISTS (SELECT 1 FROM quads WHERE o = alias.s)))",
                   {terms.find(rdf::kSameAs)},
                   [&](const sqlite::Row& row) { aliases.push_back(terms.at(row.number(0))); });
  });
  return aliases;
}

rdf::QuadSet EmbeddedStore::present(const rdf::Quads& quads) {
  rdf::QuadSet found;
  transaction([&](TermTable& terms) {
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
  transaction([&](TermTable& terms) {
    for (const rdf::Quad& quad : change.add) insert_quad(database_, quad, terms);
    remove_quads(database_, change.removals(), terms);
  });
}

void EmbeddedStore::ping() { database_.number("SELECT 1 FROM quads LIMIT 1"); }

}  // namespace reconciler::store
