#pragma once

#include "reconciler/rdf/term.hpp"
#include "reconciler/sqlite/database.hpp"

namespace reconciler::store {

/// The embedded store's numbers for terms. 0 is the default graph, and no row of the table.
/// It remembers those that it has met, so a batch is written with the numbers that it was read by.
class TermTable {
 public:
  static constexpr int64_t kUnknown = -1;

  explicit TermTable(sqlite::Database& database) : database_(database) { forget(); }

  int64_t find(const rdf::Term& term);
  int64_t intern(const rdf::Term& term);
  const rdf::Term& at(int64_t id);
  /// Deletes a literal that no quad has any more, since it may be personal data.
  void drop_if_unused(const rdf::Term& literal);

  /// Needed after a rollback, which frees numbers for other terms.
  void forget();
  /// Forgets if it remembers too much.
  void trim();

 private:
  const rdf::Term& remember(int64_t id, const rdf::Term& term);

  sqlite::Database& database_;
  rdf::TermMap<int64_t> ids_;
  std::unordered_map<int64_t, rdf::Term> terms_;
};

}  // namespace reconciler::store
