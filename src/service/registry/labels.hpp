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

 private:
  rdf::TermMap<rdf::Term> labels_;
};

struct FieldContest {
  rdf::Term field;
  rdf::Quads chosen;
  rdf::Quads beaten;
};
std::vector<FieldContest> contests_of(const merge::Plan& plan);

/// Other resources' links to retired members, as they were.
rdf::Quads moved_links(const merge::Plan& plan);

}  // namespace reconciler::service
