#pragma once

#include <set>

#include "reconciler/state/journal.hpp"
#include "reconciler/store/quad_store.hpp"

namespace reconciler::service {

/// One group to look at, and how.
struct Task {
  state::Kind kind = state::Kind::Merge;
  /// For a merge, the candidates. For late links, the living IRI and then the retired ones.
  merge::Group group;
  merge::Choices choices;
  std::string trigger;
  int64_t job = 0;
  /// The review that a person accepted: the members are merged as given, and no guard applies.
  int64_t review = 0;
  /// Whether to take a group that is held only because its merge was undone.
  bool retake = false;
  /// The merge that an undo takes back.
  std::shared_ptr<const state::Entry> undoes;
  /// Whether an undone group is held for review, rather than remembered as "not the same".
  bool hold_after_undo = false;
  /// Shared by the undos of one job: the merges that it has failed to undo so far.
  std::shared_ptr<std::set<int64_t>> stuck;
};
using Tasks = std::vector<Task>;

/// A copy of `pattern` for each group.
Tasks tasks_for(std::vector<merge::Group> groups, const Task& pattern);

/// Adds all that these tasks need to the snapshot, in two reads.
void read_for(std::span<const Task> tasks, store::QuadSource& store, merge::Snapshot& snapshot);

/// An entry with the task's origin, and no plan but its group.
state::Entry entry_for(const Task& task);

/// What the rules make of the task: an entry that is `Planned`, `Held`, or `Failed` for an undo
/// with a conflict; or nothing, if there is nothing to do.
std::optional<state::Entry> plan_task(const merge::Snapshot& snapshot, const Task& task);

}  // namespace reconciler::service
