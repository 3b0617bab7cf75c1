#include "reconciler/store/memory_store.hpp"

#include <numeric>
#include <tuple>

#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::store {

MemoryStore::Id MemoryStore::find(const rdf::Term& term) const {
  return term_index_.find(term.hash(), [&](Id id) { return terms_[id].term == term; });
}

MemoryStore::Id MemoryStore::intern(const rdf::Term& term) {
  if (!term) return 0;
  if (const Id known = find(term)) return known;
  terms_.push_back({term});
  term_index_.insert(term.hash(), terms_.size() - 1);
  return terms_.size() - 1;
}

MemoryStore::Id MemoryStore::find_row(uint64_t hash, Id subject, Id predicate, Id object,
                                      Id graph) const {
  return row_index_.find(hash, [&](Id id) {
    const Row& row = rows_[id];
    return std::tie(row.subject, row.predicate, row.object, row.graph) ==
           std::tie(subject, predicate, object, graph);
  });
}

rdf::Quad MemoryStore::quad_at(Id id) const {
  const Row& row = rows_[id];
  return {term_at(row.subject), term_at(row.predicate), term_at(row.object), term_at(row.graph)};
}

void MemoryStore::add(const rdf::Quads& quads) {
  constexpr size_t kLookAhead = 8;
  for (size_t index = 0; index < quads.size(); ++index) {
    if (index + kLookAhead < quads.size()) {
      const rdf::Quad& later = quads[index + kLookAhead];
      row_index_.prefetch(later.hash());
      term_index_.prefetch(later.subject.hash());
      term_index_.prefetch(later.object.hash());
    }
    const rdf::Quad& quad = quads[index];
    const Id subject = intern(quad.subject);
    const Id predicate = intern(quad.predicate);
    const Id object = intern(quad.object);
    const Id graph = intern(quad.graph);
    if (const Id known = find_row(quad.hash(), subject, predicate, object, graph)) {
      removed_[known] = false;
      continue;
    }
    const Id row = rows_.size();
    rows_.push_back({subject, predicate, object, graph,
                     std::exchange(terms_[subject].last_about, row),
                     std::exchange(terms_[object].last_toward, row)});
    removed_.push_back(false);
    row_index_.insert(quad.hash(), row);
  }
}

void MemoryStore::apply(const rdf::Change& change) {
  add(change.add);
  for (const rdf::Quads* quads : {&change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) {
      removed_[row_index_.find(quad.hash(), [&](Id row) { return quad_at(row) == quad; })] = true;
    }
  }
}

rdf::Quads MemoryStore::mentioning(const rdf::Terms& resources) {
  std::vector<Id> found;
  for (const rdf::Term& resource : resources) {
    const Entry& entry = terms_[find(resource)];
    for (Id row = entry.last_about; row; row = rows_[row].earlier_about) found.push_back(row);
    for (Id row = entry.last_toward; row; row = rows_[row].earlier_toward) found.push_back(row);
  }
  merge::sort_unique(found);
  for (const Id row : found) terms_[rows_[row].object].term.prefetch();
  rdf::Quads quads;
  quads.reserve(found.size());
  for (const Id row : found) {
    if (!removed_[row]) quads.push_back(quad_at(row));
  }
  return quads;
}

std::vector<merge::KeyedPerson> MemoryStore::list_keys(const merge::Profile& profile) const {
  const auto counts = [&](Id row, Id predicate) {
    return rows_[row].predicate == predicate && !removed_[row] &&
           !profile.excluded.match(terms_[rows_[row].graph].term);
  };
  const auto each_object = [&](Id subject, Id predicate, const auto& visit) {
    for (Id row = terms_[subject].last_about; row; row = rows_[row].earlier_about) {
      if (counts(row, predicate)) visit(rows_[row].object);
    }
  };
  const Id type = find(rdf::kType);
  const Id link = find(profile.key_link);
  const Id value = find(profile.key_value);
  std::vector<merge::KeyedPerson> persons;
  for (Id row = terms_[find(profile.type)].last_toward; row; row = rows_[row].earlier_toward) {
    if (!counts(row, type)) continue;
    const Id person = rows_[row].subject;
    const auto add_keys_of = [&](Id carrier) {
      each_object(carrier, value, [&](Id object) {
        const rdf::Term& key = terms_[object].term;
        if (key.is_literal()) persons.push_back({std::string(key.value()), term_at(person)});
      });
    };
    if (profile.key_link) {
      each_object(person, link, add_keys_of);
    } else {
      add_keys_of(person);
    }
  }
  return persons;
}

void MemoryStore::each(Order order, const std::function<void(const rdf::Quad&)>& visit) const {
  std::vector<Id> rows(rows_.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (order == Order::ByGraphAndSubject) {
    std::stable_sort(rows.begin(), rows.end(), [&](Id a, Id b) {
      return std::tie(rows_[a].graph, rows_[a].subject) <
             std::tie(rows_[b].graph, rows_[b].subject);
    });
  }
  for (const Id row : rows) {
    if (!removed_[row]) visit(quad_at(row));
  }
}

}  // namespace reconciler::store
