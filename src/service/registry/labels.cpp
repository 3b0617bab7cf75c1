#include "labels.hpp"

namespace reconciler::service {

NodeLabels::NodeLabels(const merge::Plan& plan) {
  const rdf::TermSet members(plan.members.begin(), plan.members.end());
  for (const rdf::Quad& quad : plan.records) {
    if (!members.contains(quad.subject)) labels_.try_emplace(quad.subject, quad.object);
  }
}

rdf::Term NodeLabels::of(const rdf::Term& node) const {
  const auto label = labels_.find(node);
  return label == labels_.end() ? rdf::Term() : label->second;
}

std::vector<FieldContest> contests_of(const merge::Plan& plan) {
  std::vector<FieldContest> contests;
  const auto contest_for = [&](const rdf::Term& field) -> FieldContest& {
    const auto known =
        std::find_if(contests.begin(), contests.end(),
                     [&](const FieldContest& contest) { return contest.field == field; });
    return known != contests.end() ? *known : contests.emplace_back(FieldContest{field});
  };
  for (const rdf::Quad& quad : plan.chosen) contest_for(quad.predicate).chosen.push_back(quad);
  for (const rdf::Quad& quad : plan.beaten) contest_for(quad.predicate).beaten.push_back(quad);
  return contests;
}

rdf::Quads moved_links(const merge::Plan& plan) {
  rdf::Quads links = plan.change.removals();
  std::erase_if(links, [&](const rdf::Quad& quad) {
    return plan.retired.empty() || quad.object == plan.master() ||
           !merge::contains(plan.members, quad.object);
  });
  return links;
}

}  // namespace reconciler::service
