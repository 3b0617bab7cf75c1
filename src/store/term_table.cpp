#include "term_table.hpp"

namespace reconciler::store {

int64_t TermTable::find(const rdf::Term& term) {
  if (const auto known = ids_.find(term); known != ids_.end()) return known->second;
  const int64_t id =
      database_.number("SELECT id FROM terms WHERE hash = ? AND encoded = ?",
                       {static_cast<int64_t>(term.hash()), sqlite::Blob{term.encoded()}});
  if (id == 0) return kUnknown;
  remember(id, term);
  return id;
}

int64_t TermTable::intern(const rdf::Term& term) {
  if (const int64_t id = find(term); id != kUnknown) return id;
  const int64_t id =
      database_.insert("INSERT INTO terms (hash, encoded) VALUES (?, ?)",
                       {static_cast<int64_t>(term.hash()), sqlite::Blob{term.encoded()}});
  remember(id, term);
  return id;
}

const rdf::Term& TermTable::at(int64_t id) {
  if (const auto known = terms_.find(id); known != terms_.end()) return known->second;
  rdf::Term term;
  database_.each("SELECT encoded FROM terms WHERE id = ?", {id},
                 [&](const sqlite::Row& row) { term = rdf::Term::decode(row.bytes(0)); });
  return remember(id, term);
}

void TermTable::drop_if_unused(const rdf::Term& literal) {
  const int64_t id = find(literal);
  if (database_.number("SELECT 1 FROM quads WHERE o = ? LIMIT 1", {id}) != 0) return;
  database_.execute("DELETE FROM terms WHERE id = ?", {id});
  ids_.erase(literal);
  terms_.erase(id);
}

void TermTable::forget() {
  ids_.clear();
  terms_.clear();
  remember(0, {});
}

void TermTable::trim() {
  constexpr size_t kMostTerms = 120'000;  // About 30 MB.
  if (terms_.size() > kMostTerms) forget();
}

const rdf::Term& TermTable::remember(int64_t id, const rdf::Term& term) {
  ids_.try_emplace(term, id);
  return terms_.try_emplace(id, term).first->second;
}

}  // namespace reconciler::store
