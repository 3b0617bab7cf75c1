#include "labels.hpp"

#include <set>

namespace reconciler::service {
namespace {

/// The master's fields after the merge.
rdf::Quads fields_afterwards(const merge::Plan& plan) {
  const auto is_masters = [&](const rdf::Quad& quad) { return quad.subject == plan.master(); };
  rdf::QuadSet removed;
  for (const rdf::Quad& quad : plan.change.removals()) {
    if (is_masters(quad)) removed.insert(quad);
  }
  rdf::Quads quads;
  for (const rdf::Quad& quad : plan.records) {
    if (is_masters(quad) && !removed.contains(quad)) quads.push_back(quad);
  }
  std::ranges::copy_if(plan.change.add, std::back_inserter(quads), is_masters);
  return quads;
}

void find_kept(FieldContest& contest, const rdf::Quads& afterwards, const NodeLabels& labels) {
  std::set<std::string> chosen;
  for (const rdf::Quad& quad : contest.chosen) chosen.emplace(labels.shown(quad.object).value());
  for (const rdf::Quad& quad : afterwards) {
    if (quad.predicate == contest.field &&
        !chosen.contains(std::string(labels.shown(quad.object).value()))) {
      contest.kept.push_back(quad);
    }
  }
  rdf::TermSet beaten;
  for (const rdf::Quad& quad : contest.beaten) beaten.insert(quad.object);
  std::ranges::copy_if(contest.chosen, std::back_inserter(contest.kept),
                       [&](const rdf::Quad& quad) { return beaten.contains(quad.object); });
  merge::sort_unique(contest.kept);
}

}  // namespace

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

rdf::Term NodeLabels::shown(const rdf::Term& value) const {
  rdf::Term label = of(value);
  return label ? label : value;
}

std::vector<FieldContest> contests_of(const merge::Plan& plan, const NodeLabels& labels) {
  std::vector<FieldContest> contests;
  const auto contest_for = [&](const rdf::Term& field) -> FieldContest& {
    const auto known =
        std::find_if(contests.begin(), contests.end(),
                     [&](const FieldContest& contest) { return contest.field == field; });
    return known != contests.end() ? *known : contests.emplace_back(FieldContest{field});
  };
  for (const rdf::Quad& quad : plan.chosen) contest_for(quad.predicate).chosen.push_back(quad);
  for (const rdf::Quad& quad : plan.beaten) contest_for(quad.predicate).beaten.push_back(quad);
  const rdf::Quads afterwards = contests.empty() ? rdf::Quads() : fields_afterwards(plan);
  for (FieldContest& contest : contests) find_kept(contest, afterwards, labels);
  return contests;
}

std::map<std::string, rdf::Terms, std::less<>> keepers_in(const FieldContest& contest,
                                                          const NodeLabels& labels) {
  std::map<std::string, rdf::Terms, std::less<>> keepers;
  for (const rdf::Quad& quad : contest.kept) {
    keepers[std::string(labels.shown(quad.object).value())].push_back(quad.graph);
  }
  for (auto& [text, graphs] : keepers) merge::sort_unique(graphs);
  return keepers;
}

std::vector<rdf::Quads> gathered_properties(const merge::Plan& plan) {
  std::vector<rdf::Quads> properties;
  const rdf::Quad* last = nullptr;
  for (const rdf::Quad& quad : plan.gathered) {
    if (!last || last->subject != quad.subject || last->predicate != quad.predicate)
      properties.emplace_back();
    properties.back().push_back(quad);
    last = &quad;
  }
  return properties;
}

rdf::Terms written_graphs(const merge::Plan& plan) {
  rdf::Terms graphs;
  for (const rdf::Quads* quads :
       {&plan.change.add, &plan.change.remove, &plan.change.remove_last}) {
    for (const rdf::Quad& quad : *quads) graphs.push_back(quad.graph);
  }
  merge::sort_unique(graphs);
  return graphs;
}

std::string graph_text(const rdf::Term& graph) {
  return graph ? rdf::text_of(graph) : "the default graph";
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
