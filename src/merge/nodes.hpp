#pragma once

#include "draft.hpp"

namespace reconciler::merge {

/// Merges the identifiers or births of a group. A node's core is its type, uuid and value.
class NodeMerge {
 public:
  NodeMerge(const Snapshot& snapshot, Plan& plan, Draft& draft)
      : snapshot_(snapshot), plan_(plan), draft_(draft) {}

  /// Copies each part of the winner's core from the first of `sources` that has it, to those of
  /// `targets` that lack it.
  void copy_core(const rdf::Term& winner, const rdf::Terms& sources, const rdf::Terms& targets);
  /// Retires each of `nodes` that nobody needs any more.
  void retire_unused(const rdf::Terms& nodes, const rdf::Term& winner);
  /// The graphs in which one of these identifiers has the plan's key.
  rdf::Terms graphs_with_key(const rdf::Terms& identifiers) const;

 private:
  bool is_core(const rdf::Quad& quad) const;
  bool is_bystanders_link(const rdf::Quad& quad) const;

  const Snapshot& snapshot_;
  Plan& plan_;
  Draft& draft_;
};

}  // namespace reconciler::merge
