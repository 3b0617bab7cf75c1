#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::merge {

/// In the order of docs/merge-rules.md, which `master` leads if it is given and can.
rdf::Terms rank_members(const Snapshot& snapshot, const rdf::Terms& members,
                        const rdf::Term& master);

/// A member in one graph.
struct Record {
  rdf::Term member;
  rdf::Term graph;
  rdf::Quads quads;  ///< Sorted.
};

/// The members' records, by member in the given order and then by graph, without tombstones.
std::vector<Record> records_of(const Snapshot& snapshot, const rdf::Terms& members);

/// Graphs that are read together, and so must agree: those of one organisation, or else one graph.
struct Circle {
  std::string_view organisation;
  rdf::Term graph;

  auto operator<=>(const Circle&) const = default;
};
/// It must not outlive `graph`.
Circle circle_of(const Profile& profile, const rdf::Term& graph);

/// One record's values for a field, sorted.
struct Offer {
  const Record* record;
  rdf::Terms values;
};
using Offers = std::vector<Offer>;

/// The winning values of a plain field. There must be an offer.
rdf::Terms select_values(const Profile& profile, const rdf::Term& field, const Offers& offers);

/// The winning node, as the only value. Nodes with a whole date in one of `graphs`, which are
/// sorted, come first, then those with part of one, with a date anywhere, and with any value.
rdf::Terms select_node(const Snapshot& snapshot, const rdf::Term& field, const Offers& offers,
                       const rdf::Terms& graphs);

/// How much a field's values tell those who read `graphs`. Only the order means something.
int worth_of(const Snapshot& snapshot, const rdf::Term& field, const rdf::Terms& values,
             const rdf::Terms& graphs);

}  // namespace reconciler::merge
