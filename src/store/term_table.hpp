#pragma once

#include "reconciler/rdf/term.hpp"
#include "reconciler/sqlite/database.hpp"

namespace reconciler::store {

/// The embedded store's numbers for terms, remembered for the length of one transaction.
/// 0 is the default graph, and no row of the table.
class TermTable {
 public:
  static constexpr int64_t kUnknown = -1;

  explicit TermTable(sqlite::Database& database) : database_(database) {}

  int64_t find(const rdf::Term& term);
  int64_t intern(const rdf::Term& term);
  const rdf::Term& at(int64_t id);
  /// Deletes a literal that no quad has any more, since it may be personal data.
  void drop_if_unused(const rdf::Term& literal);

 private:
  sqlite::Database& database_;
  rdf::TermMap<int64_t> ids_ = {{rdf::Term(), 0}};
  std::unordered_map<int64_t, rdf::Term> terms_ = {{0, rdf::Term()}};
};

}  // namespace reconciler::store
