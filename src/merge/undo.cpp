#include "reconciler/merge/undo.hpp"

#include "draft.hpp"
#include "nodes.hpp"

namespace reconciler::merge {
namespace {

/// Every quad that mentions one of the merge's resources now.
rdf::QuadSet stored_quads(const Snapshot& snapshot, const Plan& merge) {
  rdf::QuadSet stored;
  for (const rdf::Term& resource : resources_of(merge)) {
    stored.insert(snapshot.about(resource).begin(), snapshot.about(resource).end());
    stored.insert(snapshot.toward(resource).begin(), snapshot.toward(resource).end());
  }
  return stored;
}

/// The nodes that the merge chose, as (node, graph), wherever a link to one is newer than it.
rdf::QuadSet newly_linked(const Snapshot& snapshot, const Plan& merge) {
  rdf::QuadSet known(merge.change.add.begin(), merge.change.add.end());
  known.insert(merge.earlier_links.begin(), merge.earlier_links.end());
  rdf::QuadSet linked;
  for (const rdf::Quad& choice : merge.chosen) {
    if (!snapshot.profile().links_node(choice.predicate) || !snapshot.knows(choice.object))
      continue;
    for (const rdf::Quad& link : snapshot.toward(choice.object)) {
      if (!known.contains(link)) linked.insert({.subject = link.object, .graph = link.graph});
    }
  }
  return linked;
}

}  // namespace

rdf::Terms resources_of(const Plan& merge) {
  rdf::Terms resources = merge.members;
  for (const auto& [iri, successor] : merge.retired) {
    resources.insert(resources.end(), {iri, successor});
  }
  for (const rdf::Quad& choice : merge.chosen) {
    // A node is described by the records; a value such as a gender is not, and has countless links.
    const auto is_about = [&](const rdf::Quad& quad) { return quad.subject == choice.object; };
    if (std::any_of(merge.records.begin(), merge.records.end(), is_about) ||
        std::any_of(merge.change.add.begin(), merge.change.add.end(), is_about)) {
      resources.push_back(choice.object);
    }
  }
  sort_unique(resources);
  return resources;
}

rdf::Quads find_conflicts(const Snapshot& snapshot, const Plan& merge) {
  const rdf::QuadSet stored = stored_quads(snapshot, merge);
  rdf::Quads gone;
  std::copy_if(merge.change.add.begin(), merge.change.add.end(), std::back_inserter(gone),
               [&](const rdf::Quad& quad) { return !stored.contains(quad); });
  return gone;
}

rdf::Terms footprint_of(const Plan& merge) {
  rdf::Terms resources = resources_of(merge);
  for (const rdf::Quad& quad : merge.change.removals()) {
    resources.push_back(quad.subject);
    if (!quad.object.is_literal()) resources.push_back(quad.object);
  }
  sort_unique(resources);
  return resources;
}

bool builds_on(const Plan& later, const Plan& merge) {
  const rdf::Terms footprint = footprint_of(merge);
  rdf::TermMap<rdf::Term> successors;
  for (const auto& [iri, successor] : later.retired) {
    if (successor == merge.master() || std::binary_search(footprint.begin(), footprint.end(), iri))
      return true;
    successors[iri] = successor;
  }
  const rdf::QuadSet added(merge.change.add.begin(), merge.change.add.end());
  const rdf::Quads moved = later.change.removals();
  return std::any_of(moved.begin(), moved.end(), [&](const rdf::Quad& quad) {
    const rdf::Quad arrived = renamed(quad, successors);
    // A shared node's own copies are not at stake: an undo keeps them for whoever links to it.
    return added.contains(arrived) &&
           (arrived.subject == later.master() || arrived.object == later.master());
  });
}

rdf::Change plan_undo(const Snapshot& snapshot, const Plan& merge) {
  const rdf::QuadSet stored = stored_quads(snapshot, merge);
  const rdf::QuadSet linked = newly_linked(snapshot, merge);
  rdf::Change undo;
  for (const rdf::Quad& quad : merge.change.removals()) {
    if (!stored.contains(quad)) undo.add.push_back(quad);
  }
  undo.moves = rdf::trace_moves(undo.add, {stored.begin(), stored.end()});
  for (const rdf::Quad& quad : merge.change.add) {
    const bool needed = linked.contains({.subject = quad.subject, .graph = quad.graph}) &&
                        is_node_core(snapshot, merge.key, quad);
    if (!needed) undo.remove.push_back(quad);
  }
  return undo;
}

}  // namespace reconciler::merge
