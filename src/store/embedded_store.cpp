#include "reconciler/store/embedded_store.hpp"

#include <fmt/ranges.h>

#include "graph_sieve.hpp"
#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/blank_labels.hpp"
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

/// Visits the quads with the numbers of their terms, in the order of the table. A large store then
/// has each of its pages fetched once.
void in_stored_order(const rdf::Quads& quads, const auto& number_of, const auto& visit) {
  std::vector<std::pair<std::array<int64_t, 4>, size_t>> rows;
  rows.reserve(quads.size());
  for (const auto& [subject, predicate, object, graph] : quads) {
    rows.push_back({{number_of(subject), number_of(predicate), number_of(object), number_of(graph)},
                    rows.size()});
  }
  std::ranges::sort(rows);
  for (const auto& [numbers, index] : rows)
    visit(quads[index], sqlite::Arguments(numbers.begin(), numbers.end()));
}

void insert_quad(sqlite::Database& database, const sqlite::Arguments& ids) {
  database.execute("INSERT OR IGNORE INTO quads VALUES (?, ?, ?, ?)", ids);
}

void remove_quads(sqlite::Database& database, const rdf::Quads& quads, TermTable& terms) {
  std::vector<int64_t> hashes;
  rdf::TermSet literals;
  in_stored_order(quads, std::bind_front(&TermTable::find, &terms),
                  [&](const rdf::Quad& quad, const sqlite::Arguments& ids) {
                    database.execute("DELETE FROM quads WHERE s = ? AND p = ? AND o = ? AND g = ?",
                                     ids);
                    hashes.push_back(static_cast<int64_t>(quad.hash()));
                    if (quad.object.is_literal()) literals.insert(quad.object);
                  });
  for (const rdf::Term& literal : literals) terms.drop_if_unused(literal);
  // In order, so that no page is written twice when they do not all fit in the cache.
  merge::sort_unique(hashes);
  for (const int64_t hash : hashes) {
    database.execute("INSERT OR IGNORE INTO removed_quads VALUES (?)", {hash});
  }
}

using KeyedPersons = std::vector<merge::KeyedPerson>;

/// SQL for the key's path from one of its steps on, in tables that are named `step0` and so on.
/// CROSS JOIN makes SQLite join in the order given.
struct PathJoin {
  std::vector<std::string> tables;
  std::string conditions = "TRUE";
  std::string last;

  PathJoin(TermTable& terms, const rdf::Terms& path, size_t first) {
    for (size_t step = first; step < path.size(); ++step) {
      last = fmt::format("step{}", step);
      tables.push_back("quads " + last);
      conditions += fmt::format(" AND {}.p = {}", last, terms.find(path[step]));
      if (step > first) conditions += fmt::format(" AND {}.s = step{}.o", last, step - 1);
    }
  }
  std::string from() const { return fmt::to_string(fmt::join(tables, " CROSS JOIN ")); }
};

/// Runs a query for resources and their keys for each of the `arguments` that the store knows.
void gather_keys(sqlite::Database& database, TermTable& terms, const merge::KeyScheme& scheme,
                 const std::string& sql, const rdf::Terms& arguments, KeyedPersons& found) {
  for (const rdf::Term& argument : arguments) {
    const int64_t id = terms.find(argument);
    if (id == TermTable::kUnknown) continue;
    database.each(sql, {id}, [&](const sqlite::Row& row) {
      const rdf::Term key = terms.at(row.number(1));
      if (scheme.may_spell_key(key))
        found.push_back({std::string(key.value()), terms.at(row.number(0))});
    });
  }
}

std::string numbers_of(const rdf::Terms& some, TermTable& terms) {
  std::vector<int64_t> numbers;
  for (const rdf::Term& term : some) numbers.push_back(terms.find(term));
  return fmt::to_string(fmt::join(numbers, ", "));
}

bool has_any_type(sqlite::Database& database, TermTable& terms, const rdf::Term& resource,
                  const rdf::Terms& types) {
  return std::ranges::any_of(types, [&](const rdf::Term& type) {
    return database.number("SELECT 1 FROM quads WHERE s = ? AND p = ? AND o = ? LIMIT 1",
                           {terms.find(resource), terms.find(rdf::kType), terms.find(type)}) != 0;
  });
}

GraphSieve sieve_for(sqlite::Database& database, TermTable& terms, const merge::Profile& profile,
                     Listing& listing) {
  return {listing, [&](int64_t graph) { return terms.at(graph); },
          [&](const rdf::Term& graph) {
            return profile.excluded.match(graph) ||
                   has_any_type(database, terms, graph, profile.excluded_types);
          }};
}

/// The persons' numbers, each once.
std::vector<int64_t> person_numbers(sqlite::Database& database, TermTable& terms,
                                    const merge::Profile& profile, GraphSieve& sieve) {
  std::vector<int64_t> persons;
  database.each("SELECT s, g FROM quads WHERE o = ? AND p = ?",
                {terms.find(profile.type), terms.find(rdf::kType)}, [&](const sqlite::Row& row) {
                  if (sieve.admits(row.number(1))) persons.push_back(row.number(0));
                });
  merge::sort_unique(persons);
  return persons;
}

}  // namespace

EmbeddedStore::EmbeddedStore(std::filesystem::path file)
    : file_(std::move(file)),
      database_(file_, kStoreFormat),
      terms_(std::make_unique<TermTable>(database_)) {
  // A batch changes some 15,000 scattered pages of a large store, most of them twice. They should
  // stay in the cache meanwhile, and be copied from the log only once.
  database_.execute("PRAGMA cache_size = -80000");
  database_.execute("PRAGMA wal_autocheckpoint = 40000");
  database_.execute("PRAGMA journal_size_limit = 256000000");
}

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

bool EmbeddedStore::load(const rdf::Document& document) {
  const auto hash = static_cast<int64_t>(rdf::hash_of(document));
  bool is_new = false;
  transaction([&](TermTable& terms) {
    is_new = database_.execute("INSERT OR IGNORE INTO loaded_documents VALUES (?)", {hash}) > 0;
    if (!is_new) return;
    const bool any_removed = database_.number("SELECT 1 FROM removed_quads LIMIT 1") != 0;
    const auto add = [&](const rdf::Quad& quad) {
      terms.trim();
      if (!any_removed || database_.number("SELECT 1 FROM removed_quads WHERE hash = ?",
                                           {static_cast<int64_t>(quad.hash())}) == 0) {
        insert_quad(database_, {terms.intern(quad.subject), terms.intern(quad.predicate),
                                terms.intern(quad.object), terms.intern(quad.graph)});
      }
    };
    rdf::Quads with_blanks;
    rdf::read(document, [&](const rdf::Quads& quads) {
      for (const rdf::Quad& quad : quads)
        rdf::has_blank_node(quad) ? with_blanks.push_back(quad) : add(quad);
    });
    rdf::label_by_content(with_blanks,
                          std::filesystem::absolute(document.name).lexically_normal().string());
    std::ranges::for_each(with_blanks, add);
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
    std::vector<int64_t> ids;
    ids.reserve(resources.size());
    for (const rdf::Term& resource : resources) ids.push_back(terms.find(resource));
    merge::sort_unique(ids);
    for (const int64_t id : ids) {
      database_.each("SELECT s, p, o, g FROM quads WHERE s = ?", {id},
                     [&](const sqlite::Row& row) { quads.push_back(quad_in(row, terms)); });
      database_.each("SELECT s, p, o, g FROM quads WHERE o = ?", {id}, [&](const sqlite::Row& row) {
        if (!std::ranges::binary_search(ids, row.number(0))) quads.push_back(quad_in(row, terms));
      });
    }
  });
  return quads;
}

rdf::Quads EmbeddedStore::about(const rdf::Terms& subjects) {
  rdf::Quads quads;
  transaction([&](TermTable& terms) {
    for (const rdf::Term& subject : subjects) {
      database_.each("SELECT s, p, o, g FROM quads WHERE s = ?", {terms.find(subject)},
                     [&](const sqlite::Row& row) { quads.push_back(quad_in(row, terms)); });
    }
  });
  return quads;
}

TypedResources EmbeddedStore::typed_among(const rdf::Terms& resources, const rdf::Terms& types) {
  rdf::Terms typed;
  transaction([&](TermTable& terms) {
    std::ranges::copy_if(resources, std::back_inserter(typed), [&](const rdf::Term& resource) {
      return has_any_type(database_, terms, resource, types);
    });
  });
  return {std::move(typed)};
}

rdf::Terms EmbeddedStore::list_persons(const merge::Profile& profile) {
  rdf::Terms persons;
  transaction([&](TermTable& terms) {
    Listing listing;
    GraphSieve sieve = sieve_for(database_, terms, profile, listing);
    for (const int64_t person : person_numbers(database_, terms, profile, sieve)) {
      terms.trim();
      persons.push_back(terms.at(person));
    }
  });
  return persons;
}

Listing EmbeddedStore::list_keys(const merge::Profile& profile) {
  Listing listing;
  transaction([&](TermTable& terms) {
    GraphSieve sieve = sieve_for(database_, terms, profile, listing);
    const int steps = std::ssize(profile.key_path);
    const PathJoin path(terms, profile.key_path, 0);
    // The texts come with the rows, since the table of terms would only fill up with them.
    std::string keys_of_person = fmt::format(
        "SELECT (SELECT encoded FROM terms WHERE id = ?1), (SELECT encoded FROM terms WHERE id = "
        "{}.o)",
        path.last);
    for (int step = 0; step < steps; ++step) keys_of_person += fmt::format(", step{}.g", step);
    keys_of_person +=
        fmt::format(" FROM {} WHERE step0.s = ?1 AND {}", path.from(), path.conditions);
    const auto add = [&](const sqlite::Row& row) {
      for (int step = 0; step < steps; ++step) {
        if (!sieve.admits(row.number(2 + step))) return;
      }
      const rdf::Term key = rdf::Term::decode(row.bytes(1));
      merge::KeyedPerson keyed{std::string(key.value()), rdf::Term::decode(row.bytes(0))};
      // A merged person has the link and the key in many graphs.
      if (profile.scheme->may_spell_key(key) &&
          (listing.keys.empty() || listing.keys.back() != keyed)) {
        listing.keys.push_back(std::move(keyed));
      }
    };
    for (const int64_t person : person_numbers(database_, terms, profile, sieve)) {
      ++listing.persons;
      if (steps > 0) database_.each(keys_of_person, {person}, add);
    }
    if (listing.persons > 0) return;
    database_.each(
        "SELECT DISTINCT typed.o FROM quads keyed CROSS JOIN quads typed "
        "WHERE keyed.p = ? AND typed.s = keyed.s AND typed.p = ?",
        {terms.find(profile.key_field()), terms.find(rdf::kType)},
        [&](const sqlite::Row& row) { listing.other_classes.push_back(terms.at(row.number(0))); });
  });
  return listing;
}

KeyedPersons EmbeddedStore::find_keys(const merge::Profile& profile, const rdf::Terms& literals) {
  KeyedPersons found;
  if (profile.key_path.empty()) return found;
  transaction([&](TermTable& terms) {
    PathJoin path(terms, profile.key_path, 0);
    std::ranges::reverse(path.tables);
    gather_keys(
        database_, terms, *profile.scheme,
        fmt::format("SELECT DISTINCT typed.s, ?1 FROM {} CROSS JOIN quads typed WHERE {}.o = ?1 "
                    "AND {} AND typed.s = step0.s AND typed.p = {} AND typed.o = {}",
                    path.from(), path.last, path.conditions, terms.find(rdf::kType),
                    terms.find(profile.type)),
        literals, found);
  });
  return found;
}

KeyedPersons EmbeddedStore::keys_of(const merge::Profile& profile, const rdf::Terms& resources) {
  KeyedPersons found;
  transaction([&](TermTable& terms) {
    for (size_t step = profile.key_path.size(); step-- > 0;) {
      const PathJoin path(terms, profile.key_path, step);
      gather_keys(database_, terms, *profile.scheme,
                  fmt::format("SELECT DISTINCT ?1, {}.o FROM {} WHERE step{}.s = ?1 AND {}",
                              path.last, path.from(), step, path.conditions),
                  resources, found);
    }
  });
  return found;
}

rdf::Terms EmbeddedStore::select_terms(const std::function<std::string(TermTable&)>& sql) {
  rdf::Terms found;
  transaction([&](TermTable& terms) {
    database_.each(sql(terms), {},
                   [&](const sqlite::Row& row) { found.push_back(terms.at(row.number(0))); });
  });
  return found;
}

rdf::Terms EmbeddedStore::with_several(const rdf::Terms& predicates) {
  return select_terms([&](TermTable& terms) {
    return fmt::format(
        "SELECT s FROM quads WHERE +p IN ({}) GROUP BY s, p HAVING count(*) > count(DISTINCT g)",
        numbers_of(predicates, terms));
  });
}

rdf::Terms EmbeddedStore::sharing(const rdf::Term& first, const rdf::Term& second) {
  return select_terms([&](TermTable& terms) {
    return fmt::format(
        R"(SELECT s FROM (SELECT s, count(*) OVER (PARTITION BY one, other) AS alike FROM (
        SELECT DISTINCT a.s, a.o AS one, b.o AS other FROM quads a CROSS JOIN quads b
        WHERE a.p = {} AND b.s = a.s AND b.p = {} AND b.g = a.g)) WHERE alike > 1)",
        terms.find(first), terms.find(second));
  });
}

rdf::Terms EmbeddedStore::aliases_in_use(const merge::Profile& profile) {
  rdf::Terms aliases;
  transaction([&](TermTable& terms) {
    Listing listing;
    GraphSieve sieve = sieve_for(database_, terms, profile, listing);
    const merge::Epitaph epitaph(profile);
    database_.each(
        fmt::format(
            R"(WITH aliases AS MATERIALIZED (SELECT DISTINCT s AS alias FROM quads WHERE p = ?)
          SELECT alias, g FROM aliases CROSS JOIN quads WHERE s = alias AND p NOT IN ({}) AND o NOT IN ({})
          UNION SELECT alias, g FROM aliases CROSS JOIN quads WHERE o = alias)",
            numbers_of(epitaph.predicates, terms), numbers_of(epitaph.objects, terms)),
        {terms.find(rdf::kSameAs)}, [&](const sqlite::Row& row) {
          if (sieve.admits(row.number(1))) aliases.push_back(terms.at(row.number(0)));
        });
  });
  return aliases;
}

rdf::QuadSet EmbeddedStore::present(const rdf::Quads& quads) {
  rdf::QuadSet found;
  transaction([&](TermTable& terms) {
    in_stored_order(
        quads, std::bind_front(&TermTable::find, &terms),
        [&](const rdf::Quad& quad, const sqlite::Arguments& ids) {
          if (database_.number("SELECT 1 FROM quads WHERE s = ? AND p = ? AND o = ? AND g = ?",
                               ids) != 0)
            found.insert(quad);
        });
  });
  return found;
}

void EmbeddedStore::apply(const rdf::Change& change) {
  transaction([&](TermTable& terms) {
    in_stored_order(change.add, std::bind_front(&TermTable::intern, &terms),
                    [&](const rdf::Quad& /*quad*/, const sqlite::Arguments& ids) {
                      insert_quad(database_, ids);
                    });
    remove_quads(database_, change.removals(), terms);
  });
}

void EmbeddedStore::ping() { database_.number("SELECT 1 FROM quads LIMIT 1"); }

}  // namespace reconciler::store
