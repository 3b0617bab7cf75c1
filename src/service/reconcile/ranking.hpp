#pragma once

#include "query.hpp"
#include "reconciler/match/comparer.hpp"

namespace reconciler::service::reconcile {

struct Candidate {
  std::string id;
  match::Explanation explanation;
  /// Whether the matcher would join the query to this entity, given the others.
  bool is_match = false;
};

/// The entities that the query's fields, taken together, speak for; the likeliest first.
std::vector<Candidate> rank(const Collection& collection, const Query& query);

}  // namespace reconciler::service::reconcile
