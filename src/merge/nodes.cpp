#include "nodes.hpp"

#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::merge {

bool is_node_core(const Snapshot& snapshot, const std::string& key, const rdf::Quad& quad) {
  const Profile& profile = snapshot.profile();
  if (quad.predicate == rdf::kType || quad.predicate == profile.identity) {
    return !belongs_to_tombstone(snapshot, quad);
  }
  return contains(profile.node_values, quad.predicate) ||
         (is_on_key_node(profile, quad.predicate) && snapshot.leads_to(key, quad));
}

bool is_on_key_node(const Profile& profile, const rdf::Term& predicate) {
  return predicate != profile.key_link() && contains(profile.key_path, predicate);
}

bool NodeMerge::is_bystanders_link(const rdf::Quad& quad) const {
  return snapshot_.profile().links_node(quad.predicate) && !contains(plan_.members, quad.subject) &&
         !contains(own_nodes_, quad.subject);
}

bool NodeMerge::has_value_in(const rdf::Terms& nodes, const rdf::Term& graph) const {
  return std::ranges::any_of(nodes, [&](const rdf::Term& node) {
    return std::ranges::any_of(snapshot_.about(node), [&](const rdf::Quad& quad) {
      return quad.graph == graph && contains(snapshot_.profile().node_values, quad.predicate);
    });
  });
}

bool NodeMerge::copy_core(const rdf::Term& winner, const rdf::Terms& sources,
                          const rdf::Terms& targets) {
  std::map<rdf::Term, std::map<rdf::Term, rdf::Terms>> values_by_predicate_and_graph;
  for (const rdf::Quad& quad : snapshot_.about(winner)) {
    if (is_core(quad) && std::binary_search(sources.begin(), sources.end(), quad.graph)) {
      values_by_predicate_and_graph[quad.predicate][quad.graph].push_back(quad.object);
    }
  }
  rdf::TermSet copied_to;
  for (const auto& [predicate, by_graph] : values_by_predicate_and_graph) {
    for (const rdf::Term& graph : targets) {
      if (by_graph.contains(graph)) continue;
      copied_to.insert(graph);
      for (const rdf::Term& value : by_graph.begin()->second) {
        draft_.keep_or_add({winner, predicate, value, graph});
      }
    }
  }
  if (copied_to.empty()) return false;
  for (const rdf::Quad& link : snapshot_.toward(winner)) {
    if (copied_to.contains(link.graph)) plan_.earlier_links.push_back(link);
  }
  sort_unique(plan_.earlier_links);
  return true;
}

void NodeMerge::retire_unused(const rdf::Terms& nodes, const rdf::Term& winner) {
  if (winner.is_literal() || is_tombstoned(snapshot_, winner)) return;
  const rdf::Quads& links = snapshot_.toward(winner);
  const bool shared = draft_.has_hidden_links(winner) ||
                      std::any_of(links.begin(), links.end(),
                                  [&](const rdf::Quad& link) { return is_bystanders_link(link); });
  // A node that others link to is theirs as well, and does not change with this person.
  if (!shared) draft_.stamp(winner);
  for (const rdf::Term& node : nodes) {
    if (node.is_literal() || node == winner || contains(plan_.members, node)) continue;
    if (draft_.is_linked(node)) continue;
    const rdf::Quads& quads = snapshot_.about(node);
    // Further statements would become a bystander's too.
    const auto is_further = [&](const rdf::Quad& quad) {
      return !is_core(quad) && !belongs_to_tombstone(snapshot_, quad) &&
             (quad.predicate != rdf::kSameAs || quad.object != winner);
    };
    if (shared && std::any_of(quads.begin(), quads.end(), is_further)) continue;
    for (const rdf::Quad& quad : quads) {
      if (is_core(quad)) draft_.drop(quad);
    }
    draft_.retire(node, winner);
  }
  if (!shared) own_nodes_.push_back(winner);
}

Plan plan_late_node(const Snapshot& snapshot, const Retirement& retirement, Moment now) {
  const Profile& profile = snapshot.profile();
  const auto& [node, winner] = retirement;
  Plan plan{.members = {winner, node}};
  if (!is_in_use(snapshot, node) || is_tombstoned(snapshot, winner)) return plan;
  const rdf::Quads& quads = snapshot.about(node);
  // A node that has a value again is somebody's own; only a sweep of its persons may retire it.
  if (std::any_of(quads.begin(), quads.end(), [&](const rdf::Quad& quad) {
        return is_on_key_node(profile, quad.predicate) ||
               contains(profile.node_values, quad.predicate);
      })) {
    return plan;
  }
  Draft draft(snapshot, plan, now);
  for (const rdf::Quad& quad : quads) {
    if (is_node_core(snapshot, plan.key, quad)) draft.drop(quad);
  }
  draft.retire(node, winner);
  draft.finish();
  return plan;
}

}  // namespace reconciler::merge
