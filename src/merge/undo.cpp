#include "reconciler/merge/undo.hpp"

#include "draft.hpp"
#include "nodes.hpp"
#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {
namespace {

/// What is said of the merge's resources now, and those links to them that it added or removed.
rdf::QuadSet stored_quads(const Snapshot& snapshot, const Plan& merge) {
  rdf::QuadSet stored;
  const rdf::Terms resources = resources_of(merge);
  for (const rdf::Term& resource : resources)
    stored.insert(snapshot.about(resource).begin(), snapshot.about(resource).end());
  const rdf::Change& change = merge.change;
  for (const rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
    for (const rdf::Quad& quad : *quads) {
      if (std::ranges::binary_search(resources, quad.object) && snapshot.has_link(quad))
        stored.insert(quad);
    }
  }
  return stored;
}

/// The nodes that the merge chose and copied, as (node, graph), wherever a link to one is newer
/// than it.
rdf::QuadSet newly_linked(const Snapshot& snapshot, const Plan& merge) {
  rdf::QuadSet known(merge.change.add.begin(), merge.change.add.end());
  known.insert(merge.earlier_links.begin(), merge.earlier_links.end());
  rdf::QuadSet linked;
  for (const rdf::Quad& choice : merge.chosen) {
    if (!snapshot.profile().links_node(choice.predicate) || !snapshot.knows(choice.object) ||
        std::ranges::count(merge.change.add, choice.object, &rdf::Quad::subject) == 0) {
      continue;
    }
    for (const rdf::Quad& link : snapshot.toward(choice.object)) {
      if (!known.contains(link)) linked.insert({.subject = link.object, .graph = link.graph});
    }
  }
  const rdf::Terms& path = snapshot.profile().key_path;
  for (size_t step = 1; step + 1 < path.size(); ++step) {
    for (const rdf::Quad& copy : merge.change.add) {
      if (copy.predicate == path[step] &&
          linked.contains({.subject = copy.subject, .graph = copy.graph})) {
        linked.insert({.subject = copy.object, .graph = copy.graph});
      }
    }
  }
  return linked;
}

rdf::Quads gone_additions(const rdf::QuadSet& stored, const Plan& merge) {
  rdf::Quads gone;
  std::copy_if(merge.change.add.begin(), merge.change.add.end(), std::back_inserter(gone),
               [&](const rdf::Quad& quad) { return !stored.contains(quad); });
  return gone;
}

/// The tombstones that retired IRIs have got since. A stack would unlink whoever returns under one.
rdf::Quads later_tombstones(const Snapshot& snapshot, const Plan& merge) {
  rdf::Quads quads;
  for (const auto& [iri, successor] : merge.retired) {
    std::ranges::copy_if(snapshot.about(iri), std::back_inserter(quads),
                         [&](const rdf::Quad& it) { return belongs_to_tombstone(snapshot, it); });
  }
  if (quads.empty()) return quads;
  rdf::QuadSet known(merge.change.add.begin(), merge.change.add.end());
  known.insert(merge.earlier_links.begin(), merge.earlier_links.end());
  rdf::TermSet graphs;
  for (const rdf::Quad& quad : merge.change.removals()) {
    known.insert(quad);
    graphs.insert(quad.graph);
  }
  std::erase_if(quads, [&](const rdf::Quad& quad) {
    return known.contains(quad) || !graphs.contains(quad.graph);
  });
  return quads;
}

/// The slots of the merge's additions that somebody has taken over since, by giving them another
/// value or by deleting their subject; each with those values.
std::map<rdf::Quad, rdf::Quads> taken_slots(const Snapshot& snapshot, const Plan& merge,
                                            const rdf::Quads& gone) {
  rdf::QuadSet ours(merge.change.add.begin(), merge.change.add.end());
  ours.insert(merge.records.begin(), merge.records.end());
  for (rdf::Quad& quad : merge.change.removals()) ours.insert(std::move(quad));
  std::map<rdf::Quad, rdf::Quads> slots;
  for (const rdf::Quad& addition : gone) {
    rdf::Quads values;
    const rdf::Quads& now = snapshot.about(addition.subject);
    std::copy_if(now.begin(), now.end(), std::back_inserter(values), [&](const rdf::Quad& quad) {
      return slot_of(quad) == slot_of(addition) && !ours.contains(quad);
    });
    const bool is_deleted =
        is_tombstoned(snapshot, addition.subject) ||
        (addition.subject == merge.master() && !merge.is_named ? !snapshot.has_type(merge.master())
                                                               : now.empty());
    if (is_deleted || !values.empty()) slots[slot_of(addition)] = std::move(values);
  }
  return slots;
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
  // A node further on the way to the key may be copied, and be neither chosen nor a successor.
  for (const rdf::Quad& record : merge.records) {
    if (!contains(resources, record.subject) &&
        std::ranges::count(merge.change.add, record.subject, &rdf::Quad::subject) > 0) {
      resources.push_back(record.subject);
    }
  }
  sort_unique(resources);
  return resources;
}

rdf::Terms edited_subjects(const Snapshot& snapshot, const Plan& merge) {
  rdf::Terms subjects;
  for (const rdf::Quad& quad : gone_additions(stored_quads(snapshot, merge), merge))
    subjects.push_back(quad.subject);
  return subjects;
}

rdf::Quads find_conflicts(const Snapshot& snapshot, const Plan& merge) {
  rdf::Quads gone = gone_additions(stored_quads(snapshot, merge), merge);
  std::erase_if(
      gone, [&](const rdf::Quad& quad) { return quad.predicate == snapshot.profile().modified; });
  std::ranges::copy(later_tombstones(snapshot, merge), std::back_inserter(gone));
  return gone;
}

bool was_never_retired(const Snapshot& snapshot, const rdf::Term& person) {
  const rdf::Quads& quads = snapshot.about(person);
  return person.is_iri() && !snapshot.types_of(person).empty() &&
         std::none_of(quads.begin(), quads.end(),
                      [](const rdf::Quad& quad) { return quad.predicate == rdf::kSameAs; });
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
  const rdf::TermMap<rdf::Term> successors = successors_in(later);
  for (const auto& [iri, successor] : later.retired) {
    if (successor == merge.master() || std::binary_search(footprint.begin(), footprint.end(), iri))
      return true;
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

Plan plan_undo(const Snapshot& snapshot, const Plan& merge) {
  const rdf::QuadSet stored = stored_quads(snapshot, merge);
  const auto taken = taken_slots(snapshot, merge, gone_additions(stored, merge));
  const rdf::TermMap<rdf::Term> retired = successors_in(merge);
  Plan undo{merge.key, merge.members};
  for (const auto& [slot, values] : taken)
    undo.later_edits.insert(undo.later_edits.end(), values.begin(), values.end());
  for (const rdf::Quad& quad : merge.change.removals()) {
    if (stored.contains(quad)) continue;
    const bool is_overruled = !retired.contains(quad.subject) && taken.contains(slot_of(quad));
    (is_overruled ? undo.withheld : undo.change.add).push_back(quad);
  }
  undo.change.moves = rdf::trace_moves(undo.change.add, {stored.begin(), stored.end()});
  const rdf::QuadSet linked = newly_linked(snapshot, merge);
  for (const rdf::Quad& quad : merge.change.add) {
    const bool needed =
        linked.contains({.subject = quad.subject, .graph = quad.graph}) &&
        (snapshot.profile().links_node(quad.predicate) || is_node_core(snapshot, merge.key, quad));
    if (!needed && stored.contains(quad)) undo.change.remove.push_back(quad);
  }
  std::ranges::copy(later_tombstones(snapshot, merge), std::back_inserter(undo.change.remove));
  return undo;
}

}  // namespace reconciler::merge
