#pragma once

#include <chrono>
#include <map>

#include "reconciler/merge/group.hpp"

namespace reconciler::merge {

struct Retirement {
  rdf::Term iri;
  rdf::Term successor;

  bool operator==(const Retirement&) const = default;
};

/// What a merge does, and why. A value is given as the quad that it came from.
struct Plan {
  std::string key;
  rdf::Terms members;  ///< The master first.
  rdf::Quads records;  ///< The members' fields, and the values of their nodes, before the merge.
  rdf::Quads chosen;
  rdf::Quads beaten;
  std::vector<Retirement> retired;  ///< The other members, then nodes.
  /// Others' links to a node in a graph that it is copied to, and tombstones on what is retired. An
  /// undo tells later ones from these.
  rdf::Quads earlier_links;
  rdf::Change change;
  /// The values, afterwards, of each property that ends with more of them than it had.
  rdf::Quads gathered;
  /// The excluded graphs that go on mentioning a member or a retired node.
  rdf::Terms left_out;
  /// Of an undo: what others have written over the merge's additions, and which stays.
  rdf::Quads later_edits;
  /// Of an undo: what the merge removed and is not put back, since it would undo such an edit.
  rdf::Quads withheld;
  bool is_named = false;  ///< As its group was.

  const rdf::Term& master() const { return members.front(); }
  bool operator==(const Plan&) const = default;
};

inline rdf::TermMap<rdf::Term> successors_in(const Plan& plan) {
  rdf::TermMap<rdf::Term> successors;
  for (const auto& [iri, successor] : plan.retired) successors[iri] = successor;
  return successors;
}

/// What a person decided, in place of the rules.
struct Choices {
  rdf::Term master;
  /// For a field, the values that win. Ignored unless a holder has each of them.
  std::map<rdf::Term, rdf::Terms> values;
};

/// When a merge takes place. In whole seconds, since stores differ in how they spell a fraction.
using Moment = std::chrono::sys_seconds;

/// A plan that only shows the group: its members in order, and their records.
Plan describe_group(const Snapshot& snapshot, const Group& group, const rdf::Term& master = {});

/// The snapshot must know the members and their nodes. The change is empty if every member has a
/// tombstone.
Plan plan_merge(const Snapshot& snapshot, const Group& group, Moment now,
                const Choices& choices = {});

/// Moves what was said about retired persons after their merge to `choices.master`, which is a
/// member too. Fields that they have no value for stay as they are.
Plan plan_late_merge(const Snapshot& snapshot, const Group& group, Moment now,
                     const Choices& choices);

/// Merges members that somebody has named, or moves their links if that is all that is left of
/// them. A master alone gets the values of `choices`.
Plan plan_named_merge(const Snapshot& snapshot, const Group& group, Moment now,
                      const Choices& choices);

/// As `plan_late_merge`, for a retired node. The change is empty if the node is in use again.
Plan plan_late_node(const Snapshot& snapshot, const Retirement& retirement, Moment now);

}  // namespace reconciler::merge
