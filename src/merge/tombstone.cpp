#include "reconciler/merge/tombstone.hpp"

#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {
namespace {

/// The stacks' spelling, which is the one that is written, and the standard's.
rdf::Terms activity_streams(const std::string& name) {
  return {rdf::Term::lasting_iri("http://www.w3.org/ns/activitystreams#" + name),
          rdf::Term::lasting_iri("https://www.w3.org/ns/activitystreams#" + name)};
}

const rdf::Terms kTombstone = activity_streams("Tombstone");
const rdf::Terms kDeleted = activity_streams("deleted");
const rdf::Terms kFormerType = activity_streams("formerType");

bool declares_tombstone(const rdf::Quad& quad) {
  return quad.predicate == rdf::kType && contains(kTombstone, quad.object);
}

}  // namespace

bool is_tombstoned(const Snapshot& snapshot, const rdf::Term& resource) {
  return std::ranges::any_of(snapshot.about(resource), declares_tombstone);
}

bool belongs_to_tombstone(const Snapshot& snapshot, const rdf::Quad& quad) {
  const Profile& profile = snapshot.profile();
  if (quad.predicate != profile.modified && quad.predicate != profile.identity) {
    return declares_tombstone(quad) || contains(kDeleted, quad.predicate) ||
           contains(kFormerType, quad.predicate);
  }
  bool has_tombstone = false;
  bool has_other_type = false;
  for (const rdf::Quad& other : snapshot.about(quad.subject)) {
    if (other.predicate != rdf::kType || other.graph != quad.graph) continue;
    (declares_tombstone(other) ? has_tombstone : has_other_type) = true;
  }
  // Beside another type, the uuid is that of the record, and is merged with it.
  return has_tombstone && (quad.predicate == profile.modified || !has_other_type);
}

rdf::Quads tombstones_for(const Snapshot& snapshot, const rdf::Term& resource,
                          const rdf::Term& time) {
  rdf::TermSet marked;
  for (const rdf::Quad& quad : snapshot.about(resource)) {
    if (declares_tombstone(quad)) marked.insert(quad.graph);
  }
  rdf::Quads quads;
  for (const auto& [subject, predicate, type, graph] : snapshot.about(resource)) {
    if (predicate != rdf::kType || marked.contains(graph)) continue;
    quads.insert(quads.end(), {{resource, rdf::kType, kTombstone.front(), graph},
                               {resource, kFormerType.front(), type, graph},
                               {resource, kDeleted.front(), time, graph},
                               {resource, snapshot.profile().modified, time, graph}});
  }
  return quads;
}

Epitaph::Epitaph(const Profile& profile)
    : predicates{rdf::kSameAs, profile.modified, profile.identity}, objects(kTombstone) {
  predicates.insert(predicates.end(), kDeleted.begin(), kDeleted.end());
  predicates.insert(predicates.end(), kFormerType.begin(), kFormerType.end());
}

bool is_described(const Snapshot& snapshot, const rdf::Term& resource) {
  const Epitaph epitaph(snapshot.profile());
  return std::ranges::any_of(snapshot.about(resource), [&](const rdf::Quad& quad) {
    return !epitaph.includes(quad.predicate, quad.object);
  });
}

bool is_in_use(const Snapshot& snapshot, const rdf::Term& retired) {
  return !snapshot.toward(retired).empty() || is_described(snapshot, retired);
}

}  // namespace reconciler::merge
