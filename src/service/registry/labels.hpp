#pragma once

#include "reconciler/merge/plan.hpp"

/// Views of a plan that both its JSON and its summary show.
namespace reconciler::service {

/// What a node in the plan's records says, such as its date.
class NodeLabels {
 public:
  explicit NodeLabels(const merge::Plan& plan);
  /// Nothing for any other term.
  rdf::Term of(const rdf::Term& node) const;
  /// What a reader sees of a value: its label, or else the value itself.
  rdf::Term shown(const rdf::Term& value) const;

 private:
  rdf::TermMap<rdf::Term> labels_;
};

struct FieldContest {
  rdf::Term field;
  rdf::Quads chosen;
  rdf::Quads beaten;  ///< Replaced in their own graph, though perhaps kept in another.
  rdf::Quads kept;    ///< The values that some graphs keep although they did not win everywhere.
};
std::vector<FieldContest> contests_of(const merge::Plan& plan, const NodeLabels& labels);

/// The graphs that keep a value, by its text as `NodeLabels::shown` gives it.
std::map<std::string, rdf::Terms, std::less<>> keepers_in(const FieldContest& contest,
                                                          const NodeLabels& labels);

/// The plan's gathered values, a list for each resource and property.
std::vector<rdf::Quads> gathered_properties(const merge::Plan& plan);

rdf::Terms written_graphs(const merge::Plan& plan);
std::string graph_text(const rdf::Term& graph);

/// Other resources' links to retired members, as they were.
rdf::Quads moved_links(const merge::Plan& plan);

}  // namespace reconciler::service
