#include "draft.hpp"

#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {

bool Draft::is_linked(const rdf::Term& node) const {
  const auto links = [&](const rdf::Quad& quad) {
    return quad.object == node && snapshot_.profile().links_node(quad.predicate);
  };
  const rdf::Quads& stored = snapshot_.toward(node);
  return snapshot_.has_hidden_links(node) || std::any_of(added_.begin(), added_.end(), links) ||
         std::any_of(stored.begin(), stored.end(),
                     [&](const rdf::Quad& quad) { return links(quad) && !is_dropped(quad); });
}

void Draft::retire(const rdf::Term& iri, const rdf::Term& successor) {
  if (successors_.try_emplace(iri, successor).second) plan_.retired.push_back({iri, successor});
}

rdf::Quad renamed(const rdf::Quad& quad, const rdf::TermMap<rdf::Term>& successors) {
  const auto living = [&](const rdf::Term& term) -> const rdf::Term& {
    const auto successor = successors.find(term);
    return successor == successors.end() ? term : successor->second;
  };
  return {living(quad.subject), quad.predicate, living(quad.object), quad.graph};
}

bool Draft::makes_findable(const rdf::Quad& quad) const {
  const Profile& profile = snapshot_.profile();
  return (quad.predicate == rdf::kType && quad.object == profile.type) ||
         profile.links_node(quad.predicate) || quad.predicate == profile.key_value;
}

void Draft::finish() {
  // `going` gathers every stored quad that an edit touches, and `coming` what stands in its place.
  rdf::QuadSet going = dropped_;
  rdf::QuadSet coming;
  rdf::TermSet subjects;
  for (const rdf::Quad& quad : added_) {
    coming.insert(renamed(quad, successors_));
    subjects.insert(quad.subject);
  }
  for (const auto& [iri, successor] : plan_.retired) {
    for (const rdf::Quads* quads : {&snapshot_.about(iri), &snapshot_.toward(iri)}) {
      for (const rdf::Quad& quad : *quads) {
        if (!going.insert(quad).second) continue;
        rdf::Quad moved = renamed(quad, successors_);
        if (moved.predicate != rdf::kSameAs || moved.subject != moved.object) {
          coming.insert(std::move(moved));
        }
      }
    }
    for (const rdf::Quad& quad : snapshot_.about(iri)) {
      if (iri.is_iri()) coming.insert({iri, rdf::kSameAs, successor, quad.graph});
    }
    subjects.insert({iri, successor});
  }

  rdf::Quads sources;
  const auto leave_alone = [&](const rdf::Quads& stored) {
    for (const rdf::Quad& quad : stored) {
      if (rdf::is_fragile(quad.object)) sources.push_back(quad);
      if (coming.erase(quad) > 0) going.erase(quad);
    }
  };
  for (const rdf::Term& subject : subjects) leave_alone(snapshot_.about(subject));
  for (const auto& retirement : plan_.retired) leave_alone(snapshot_.toward(retirement.successor));

  rdf::Change& change = plan_.change;
  change.add.assign(coming.begin(), coming.end());
  for (const rdf::Quad& quad : going) {
    (makes_findable(quad) ? change.remove_last : change.remove).push_back(quad);
  }
  for (rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
    std::sort(quads->begin(), quads->end());
  }
  change.moves = rdf::trace_moves(change.add, sources);
}

}  // namespace reconciler::merge
