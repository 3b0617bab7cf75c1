#include "reconciler/store/memory_store.hpp"

#include <numeric>
#include <tuple>

#include "graph_sieve.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::store {

MemoryStore::MemoryStore() {
  terms_.push_back({});
  rows_.push_back({});
}

MemoryStore::Id MemoryStore::find(const rdf::Term& term) const {
  return term_index_.find(term.hash(), [&](Id id) { return terms_[id].term == term; });
}

MemoryStore::Id MemoryStore::intern(const rdf::Term& term) {
  if (!term) return 0;
  if (const Id known = find(term)) return known;
  const auto lasting = vocabulary_.find(term);
  terms_.push_back({lasting == vocabulary_.end() ? term.copied_to(texts_) : *lasting});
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

MemoryStore::Id MemoryStore::row_of(const rdf::Quad& quad) const {
  return row_index_.find(quad.hash(), [&](Id row) { return quad_at(row) == quad; });
}

void MemoryStore::add(const rdf::Quads& quads) {
  constexpr size_t kLookAhead = 8;
  // A reader shares the text of the terms that it has just made, so most are known by its address.
  std::array<std::pair<const char*, Id>, 1024> recent{};
  const auto id_of = [&](const rdf::Term& term) {
    auto& [text, id] = recent[term.hash() % recent.size()];
    if (std::exchange(text, term.encoded().data()) != term.encoded().data()) id = intern(term);
    return id;
  };
  for (size_t index = 0; index < quads.size(); ++index) {
    if (index + 2 * kLookAhead < quads.size()) {
      quads[index + 2 * kLookAhead].subject.prefetch();
      quads[index + 2 * kLookAhead].object.prefetch();
    }
    if (index + kLookAhead < quads.size()) {
      const rdf::Quad& later = quads[index + kLookAhead];
      row_index_.prefetch(later.hash());
      term_index_.prefetch(later.subject.hash());
      term_index_.prefetch(later.object.hash());
    }
    const rdf::Quad& quad = quads[index];
    add_row(quad.hash(),
            {id_of(quad.subject), id_of(quad.predicate), id_of(quad.object), id_of(quad.graph)});
  }
}

void MemoryStore::add_row(uint64_t hash, const std::array<Id, 4>& terms) {
  const auto [subject, predicate, object, graph] = terms;
  if (const Id known = find_row(hash, subject, predicate, object, graph)) {
    removed_[known] = false;
    return;
  }
  const Id row = rows_.size();
  rows_.push_back({subject, predicate, object, graph,
                   std::exchange(terms_[subject].last_about, row),
                   std::exchange(terms_[object].last_toward, row)});
  removed_.push_back(false);
  row_index_.insert(hash, row);
}

MemoryStore::Located MemoryStore::locate(const rdf::Change& change) const {
  Located located;
  located.additions.reserve(change.add.size());
  located.rows.reserve(change.remove.size() + change.remove_last.size());
  for (const rdf::Quads* quads : {&change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) row_index_.prefetch(quad.hash());
  }
  for (const rdf::Quad& quad : change.add) {
    located.additions.push_back(
        {quad.hash(),
         {find(quad.subject), find(quad.predicate), find(quad.object), find(quad.graph)}});
  }
  for (const rdf::Quads* quads : {&change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) located.rows.push_back(row_of(quad));
  }
  return located;
}

void MemoryStore::apply(const rdf::Change& change, const Located& located) {
  for (const auto& [hash, terms] : located.additions) {
    row_index_.prefetch(hash);
    __builtin_prefetch(&terms_[terms[0]]);
    __builtin_prefetch(&terms_[terms[2]]);
  }
  const auto known = [&](Id id, const rdf::Term& term) { return id != 0 ? id : intern(term); };
  for (size_t index = 0; index < change.add.size(); ++index) {
    const rdf::Quad& quad = change.add[index];
    const auto [subject, predicate, object, graph] = located.additions[index].terms;
    add_row(located.additions[index].hash,
            {known(subject, quad.subject), known(predicate, quad.predicate),
             known(object, quad.object), known(graph, quad.graph)});
  }
  auto row = located.rows.begin();
  for (const rdf::Quads* quads : {&change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) {
      removed_[*row != 0 ? *row : row_of(quad)] = true;
      ++row;
    }
  }
}

MemoryStore::Id MemoryStore::find_link(Id object, const Test& suffices) {
  const std::lock_guard lock(bookmarks_mutex_);
  Id& bookmark = bookmarks_[object];
  for (const Id start : {bookmark, terms_[object].last_toward}) {
    for (Id row = start; row; row = rows_[row].earlier_toward) {
      if (!removed_[row] && suffices(quad_at(row))) return bookmark = row;
    }
  }
  return 0;
}

rdf::Quads MemoryStore::mentioning(const rdf::Terms& resources) {
  return mentioning(resources, nullptr);
}

rdf::Quads MemoryStore::mentioning(const rdf::Terms& resources, const Test& suffices) {
  constexpr size_t kManyLinks = 100;
  for (const rdf::Term& resource : resources) term_index_.prefetch(resource.hash());
  std::vector<Id> found;
  for (const rdf::Term& resource : resources) {
    const Id id = find(resource);
    for (Id row = terms_[id].last_about; row; row = rows_[row].earlier_about) found.push_back(row);
    const size_t start = found.size();
    for (Id row = terms_[id].last_toward; row; row = rows_[row].earlier_toward) {
      const bool are_many = suffices && found.size() - start == kManyLinks;
      if (const Id link = are_many ? find_link(id, suffices) : 0) {
        found.resize(start);
        found.push_back(link);
        break;
      }
      found.push_back(row);
    }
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

void MemoryStore::each_about(Id subject, Id predicate, const auto& visit) const {
  for (Id row = terms_[subject].last_about; row; row = rows_[row].earlier_about) {
    if (rows_[row].predicate == predicate && !removed_[row]) visit(rows_[row]);
  }
}

TypedResources MemoryStore::typed_among(const rdf::Terms& resources, const rdf::Terms& types) {
  if (std::ranges::none_of(types, [&](const rdf::Term& type) { return find(type) != 0; }))
    return {.are_all = true};
  const Id has_type = find(rdf::kType);
  rdf::Terms typed;
  for (const rdf::Term& resource : resources) {
    each_about(find(resource), has_type, [&](const Row& row) {
      if (merge::contains(types, terms_[row.object].term)) typed.push_back(resource);
    });
  }
  return {std::move(typed)};
}

rdf::Terms MemoryStore::classes_with(const rdf::Term& predicate) const {
  const Id wanted = find(predicate);
  const Id type = find(rdf::kType);
  rdf::TermSet classes;
  for (Id row = 1; row < rows_.size(); ++row) {
    if (rows_[row].predicate != wanted || removed_[row]) continue;
    each_about(rows_[row].subject, type,
               [&](const Row& it) { classes.insert(term_at(it.object)); });
  }
  return {classes.begin(), classes.end()};
}

Listing MemoryStore::list_keys(const merge::Profile& profile) {
  Listing listing;
  GraphSieve sieve(
      listing, [&](int64_t graph) { return term_at(graph); },
      [&](const rdf::Term& graph) { return !excluded_among(profile, {graph}).graphs.empty(); });
  const auto each_object = [&](Id subject, Id predicate, const auto& visit) {
    each_about(subject, predicate, [&](const Row& row) {
      if (sieve.admits(row.graph)) visit(row.object);
    });
  };
  const Id type = find(rdf::kType);
  std::vector<Id> path;
  for (const rdf::Term& predicate : profile.key_path) path.push_back(find(predicate));
  const auto follow = [&](const auto& self, Id person, Id reached, size_t step) -> void {
    if (step < path.size()) {
      each_object(reached, path[step], [&](Id next) { self(self, person, next, step + 1); });
    } else if (const rdf::Term& key = terms_[reached].term; profile.scheme->may_spell_key(key)) {
      listing.keys.push_back({std::string(key.value()), term_at(person)});
    }
  };
  std::vector<bool> listed(terms_.size());
  for (Id row = terms_[find(profile.type)].last_toward; row; row = rows_[row].earlier_toward) {
    const Id person = rows_[row].subject;
    if (rows_[row].predicate != type || removed_[row] || !sieve.admits(rows_[row].graph) ||
        listed[person])
      continue;
    listed[person] = true;
    ++listing.persons;
    if (!path.empty()) follow(follow, person, person, 0);
  }
  if (listing.persons == 0) listing.other_classes = classes_with(profile.key_field());
  return listing;
}

rdf::Terms MemoryStore::aliases_in_use(const merge::Profile& /*profile*/) {
  const Id same_as = find(rdf::kSameAs);
  rdf::Terms aliases;
  for (Id row = 1; row < rows_.size(); ++row) {
    const Id alias = rows_[row].subject;
    if (rows_[row].predicate == same_as && !removed_[row]) aliases.push_back(term_at(alias));
  }
  return aliases;
}

rdf::Terms MemoryStore::with_several(const rdf::Terms& predicates) {
  std::vector<bool> wanted(terms_.size());
  for (const rdf::Term& predicate : predicates) wanted[find(predicate)] = true;
  rdf::Terms subjects;
  std::vector<std::pair<Id, Id>> slots;
  for (Id id = 1; id < terms_.size(); ++id) {
    const Entry& entry = terms_[id];
    slots.clear();
    for (Id row = entry.last_about; row; row = rows_[row].earlier_about) {
      if (wanted[rows_[row].predicate] && !removed_[row])
        slots.emplace_back(rows_[row].predicate, rows_[row].graph);
    }
    std::ranges::sort(slots);
    if (std::ranges::adjacent_find(slots) != slots.end()) subjects.push_back(entry.term.borrowed());
  }
  return subjects;
}

rdf::Terms MemoryStore::sharing(const rdf::Term& first, const rdf::Term& second) {
  const Id one = find(first);
  const Id other = find(second);
  std::vector<std::tuple<Id, Id, Id>> pairs;
  for (Id row = 1; row < rows_.size(); ++row) {
    const Row& a = rows_[row];
    if (a.predicate != one || removed_[row]) continue;
    each_about(a.subject, other, [&](const Row& b) {
      if (a.graph == b.graph) pairs.emplace_back(a.object, b.object, a.subject);
    });
  }
  merge::sort_unique(pairs);
  rdf::Terms subjects;
  for (size_t index = 1; index < pairs.size(); ++index) {
    const auto [a, b, subject] = pairs[index];
    const auto [last_a, last_b, last] = pairs[index - 1];
    if (a == last_a && b == last_b)
      subjects.insert(subjects.end(), {term_at(last), term_at(subject)});
  }
  return subjects;
}

void MemoryStore::each_by_graph_and_subject(const Visit& visit) const {
  std::vector<Id> rows(rows_.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_sort(rows.begin(), rows.end(), [&](Id a, Id b) {
    return std::tie(rows_[a].graph, rows_[a].subject) < std::tie(rows_[b].graph, rows_[b].subject);
  });
  for (const Id row : rows) {
    if (!removed_[row]) visit(quad_at(row));
  }
}

void MemoryStore::each_in_piece(size_t piece, const Visit& visit) const {
  const size_t begin = piece * kRowsInPiece, end = std::min(begin + kRowsInPiece, rows_.size());
  for (size_t row = begin; row < end; ++row) terms_[rows_[row].object].term.prefetch();
  for (size_t row = begin; row < end; ++row) {
    if (!removed_[row]) visit(quad_at(row));
  }
}

}  // namespace reconciler::store
