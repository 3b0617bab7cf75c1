#pragma once

#include "reconciler/merge/snapshot.hpp"

/// Compares two resources of any class by some of their predicates.
namespace reconciler::merge {

struct Contrast {
  std::vector<std::string> differences;  ///< The predicates' last parts.
  size_t agreements = 0;
  bool differs_in_name = false;
};

/// A predicate counts only if both have a value for it.
Contrast contrast(const Snapshot& snapshot, const rdf::Term& a, const rdf::Term& b,
                  const rdf::Terms& predicates);

bool near_spelling(const std::string& a, const std::string& b);
bool same_start(const std::string& a, const std::string& b);

}  // namespace reconciler::merge
