#pragma once

#include "reconciler/merge/snapshot.hpp"

/// An `as:Tombstone` tells a feed's readers that a resource is gone. Stacks delete every link to
/// such a resource, so a tombstone must never reach a living one.
namespace reconciler::merge {

bool is_tombstoned(const Snapshot& snapshot, const rdf::Term& resource);

/// Whether the quad is part of a tombstone on its subject, which the snapshot must know.
bool belongs_to_tombstone(const Snapshot& snapshot, const rdf::Quad& quad);

/// A tombstone in each graph in which the resource has a type and none yet.
rdf::Quads tombstones_for(const Snapshot& snapshot, const rdf::Term& resource,
                          const rdf::Term& time);

/// What may be said about a retired IRI without that being a use of it.
struct Epitaph {
  explicit Epitaph(const Profile& profile);

  rdf::Terms predicates;
  rdf::Terms objects;

  bool includes(const rdf::Term& predicate, const rdf::Term& object) const {
    return contains(predicates, predicate) || contains(objects, object);
  }
};

/// Whether more is said of it than an epitaph.
bool is_described(const Snapshot& snapshot, const rdf::Term& resource);

/// Whether something links to this retired IRI, or says more of it than an epitaph.
bool is_in_use(const Snapshot& snapshot, const rdf::Term& retired);

}  // namespace reconciler::merge
