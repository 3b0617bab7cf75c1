#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::merge {

/// A member in one graph.
struct Record {
  rdf::Term member;
  rdf::Term graph;
  rdf::Quads quads;  ///< Sorted.
};

/// The members' records, by member in the given order and then by graph.
std::vector<Record> records_of(const Snapshot& snapshot, const rdf::Terms& members);

/// One record's values for a field, sorted.
struct Offer {
  const Record* record;
  rdf::Terms values;
};
using Offers = std::vector<Offer>;

/// The winning values of a plain field. There must be an offer.
rdf::Terms select_values(const Profile& profile, const rdf::Term& field, const Offers& offers);

/// The winning node, as the only value. Nodes with a date in one of `graphs`, which are sorted,
/// come first, then those with a date anywhere, then those with any value.
rdf::Terms select_node(const Snapshot& snapshot, const rdf::Term& field, const Offers& offers,
                       const rdf::Terms& graphs);

}  // namespace reconciler::merge
