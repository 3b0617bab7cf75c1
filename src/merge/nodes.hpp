#pragma once

#include "draft.hpp"

namespace reconciler::merge {

/// Whether this says a node's type, uuid or value. Of an identifier's values, only `key` counts,
/// and no part of a tombstone does.
bool is_node_core(const Snapshot& snapshot, const std::string& key, const rdf::Quad& quad);

/// Whether a node on the way to the key has this predicate for its next step.
bool is_on_key_node(const Profile& profile, const rdf::Term& predicate);

/// Merges the identifiers or births of a group.
class NodeMerge {
 public:
  NodeMerge(const Snapshot& snapshot, Plan& plan, Draft& draft)
      : snapshot_(snapshot), plan_(plan), draft_(draft) {}

  /// Copies each part of the winner's core from the first of `sources` that has it, to those of
  /// `targets` that lack it. Returns whether there was anything to copy.
  bool copy_core(const rdf::Term& winner, const rdf::Terms& sources, const rdf::Terms& targets);
  /// Retires each of `nodes` that nobody needs any more.
  void retire_unused(const rdf::Terms& nodes, const rdf::Term& winner);
  /// Whether `graph` has a value of one of these nodes.
  bool has_value_in(const rdf::Terms& nodes, const rdf::Term& graph) const;

 private:
  bool is_core(const rdf::Quad& quad) const { return is_node_core(snapshot_, plan_.key, quad); }
  bool is_bystanders_link(const rdf::Quad& quad) const;

  const Snapshot& snapshot_;
  Plan& plan_;
  Draft& draft_;
  rdf::Terms own_nodes_;  ///< The winners so far that nobody else links to.
};

}  // namespace reconciler::merge
