#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::merge {

/// The quad with its subject and object replaced by their successors, if they have any.
rdf::Quad renamed(const rdf::Quad& quad, const rdf::TermMap<rdf::Term>& successors);

/// Edits to a snapshot, gathered until `finish` works out their net effect.
class Draft {
 public:
  Draft(const Snapshot& snapshot, Plan& plan) : snapshot_(snapshot), plan_(plan) {}

  void drop(const rdf::Quad& quad) { dropped_.insert(quad); }
  bool is_dropped(const rdf::Quad& quad) const { return dropped_.contains(quad); }
  /// The quad must be about a member or a node.
  void keep_or_add(rdf::Quad quad) { added_.push_back(std::move(quad)); }
  /// Whether anyone links to this node once the edits are made.
  bool is_linked(const rdf::Term& node) const;
  /// Every quad that mentions `iri`, unless it is dropped, will mention `successor`.
  void retire(const rdf::Term& iri, const rdf::Term& successor);

  /// Sets the plan's change.
  void finish();

 private:
  bool makes_findable(const rdf::Quad& quad) const;

  const Snapshot& snapshot_;
  Plan& plan_;
  rdf::QuadSet dropped_;
  rdf::Quads added_;
  rdf::TermMap<rdf::Term> successors_;
};

}  // namespace reconciler::merge
