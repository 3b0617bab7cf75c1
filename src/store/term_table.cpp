#include "term_table.hpp"

namespace reconciler::store {

int64_t TermTable::find(const rdf::Term& term) {
  const auto [entry, is_new] = ids_.try_emplace(term, kUnknown);
  if (!is_new) return entry->second;
  const int64_t id =
      database_.number("SELECT id FROM terms WHERE hash = ? AND encoded = ?",
                       {static_cast<int64_t>(term.hash()), sqlite::Blob{term.encoded()}});
  if (id != 0) entry->second = id;
  return entry->second;
}

int64_t TermTable::intern(const rdf::Term& term) {
  if (const int64_t id = find(term); id != kUnknown) return id;
  return ids_[term] =
             database_.insert("INSERT INTO terms (hash, encoded) VALUES (?, ?)",
                              {static_cast<int64_t>(term.hash()), sqlite::Blob{term.encoded()}});
}

const rdf::Term& TermTable::at(int64_t id) {
  const auto [entry, is_new] = terms_.try_emplace(id);
  rdf::Term& term = entry->second;
  if (is_new) {
    database_.each("SELECT encoded FROM terms WHERE id = ?", {id},
                   [&](const sqlite::Row& row) { term = rdf::Term::decode(row.bytes(0)); });
  }
  return term;
}

void TermTable::drop_if_unused(const rdf::Term& literal) {
  database_.execute(
      "DELETE FROM terms WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM quads WHERE o = ?1)",
      {find(literal)});
  ids_.erase(literal);
}

}  // namespace reconciler::store
