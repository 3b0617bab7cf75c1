#include "reconciler/merge/reliance.hpp"

#include "draft.hpp"
#include "reconciler/merge/undo.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {

rdf::Quads relied_on(const Snapshot& snapshot, const Plan& plan) {
  rdf::Quads relied = plan.change.removals();
  if (plan.retired.empty()) return relied;
  // A link that need not be added, since its subject has it to the successor already.
  const rdf::TermMap<rdf::Term> successors = successors_in(plan);
  for (const rdf::Quad& quad : plan.change.removals()) {
    if (!successors.contains(quad.object)) continue;
    if (rdf::Quad moved = renamed(quad, successors); snapshot.has_link(moved))
      relied.push_back(std::move(moved));
  }
  for (const rdf::Term& resource : resources_of(plan)) {
    if (snapshot.knows(resource))
      relied.insert(relied.end(), snapshot.about(resource).begin(), snapshot.about(resource).end());
  }
  return relied;
}

rdf::Quads standing_in_for_retired(const Plan& plan, const Profile& profile) {
  rdf::Quads types;
  if (plan.retired.empty()) return types;
  for (const rdf::Quad& quad : plan.change.remove_last) {
    if (makes_member(quad, plan, profile))
      types.push_back({plan.master(), rdf::kType, quad.object, quad.graph});
  }
  return types;
}

}  // namespace reconciler::merge
