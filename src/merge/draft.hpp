#pragma once

#include "reconciler/merge/plan.hpp"

namespace reconciler::merge {

/// The quad with its subject and object replaced by their successors, if they have any.
rdf::Quad renamed(const rdf::Quad& quad, const rdf::TermMap<rdf::Term>& successors);

/// Whether the quad gives a member the class by which it is one.
bool makes_member(const rdf::Quad& quad, const Plan& plan, const Profile& profile);

/// Edits to a snapshot, gathered until `finish` works out their net effect.
class Draft {
 public:
  Draft(const Snapshot& snapshot, Plan& plan, Moment now)
      : snapshot_(snapshot), plan_(plan), now_(now) {}

  void drop(const rdf::Quad& quad) { dropped_.insert(quad); }
  bool is_dropped(const rdf::Quad& quad) const { return dropped_.contains(quad); }
  /// The quad must be about a member or a node.
  void keep_or_add(rdf::Quad quad) { added_.push_back(std::move(quad)); }
  /// Whether anyone links to this node once the edits are made.
  bool is_linked(const rdf::Term& node) const;
  /// Whether an excluded graph links to it, other than in its own copy of a member.
  bool has_hidden_links(const rdf::Term& node) const;
  /// Every quad that mentions `iri` will mention `successor`, unless it is dropped or belongs to a
  /// tombstone.
  void retire(const rdf::Term& iri, const rdf::Term& successor);
  /// Gives this successor the time of the merge, wherever it or what it succeeds had a time.
  void stamp(const rdf::Term& successor) { stamped_.push_back(successor); }

  /// Sets the plan's change, and what the plan tells of it.
  void finish();

 private:
  bool makes_findable(const rdf::Quad& quad) const;
  void settle_single_values();
  void work_out_change();
  void note_left_out();

  const Snapshot& snapshot_;
  Plan& plan_;
  Moment now_;
  rdf::Terms stamped_;
  rdf::QuadSet dropped_;
  rdf::Quads added_;
  rdf::TermMap<rdf::Term> successors_;
};

}  // namespace reconciler::merge
