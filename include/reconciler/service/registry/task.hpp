#pragma once

#include <set>

#include "reconciler/state/journal.hpp"
#include "reconciler/store/quad_store.hpp"

namespace reconciler::service {

/// What is remembered of an undone group. The name is the reason of the undo's entry.
enum class AfterUndo { Nothing, Hold, Reject };
inline constexpr Names<AfterUndo, 3> kAfterUndo = {{"", "undone", "not-the-same"}};

/// The trigger of an undo that somebody asked for, without `force`.
inline constexpr std::string_view kPlainUndo = "undo";

/// The trigger of a named merge, and the kind of its job and of the review that its undo leaves.
inline constexpr std::string_view kNamed = "named";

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
  /// Whether a named merge goes ahead although its members seem to differ.
  bool is_confirmed = false;
  /// For a named merge: the text of the value that a field keeps.
  std::map<rdf::Term, std::string> wanted;
  /// Whether to take a group that is held only because its merge was undone.
  bool retake = false;
  /// The merge that an undo takes back.
  std::shared_ptr<const state::Entry> undoes;
  AfterUndo afterwards = AfterUndo::Nothing;
  /// Whether an undo goes ahead despite later edits, and takes moved late links back with it.
  bool force = false;
  /// Shared by undos that go together: the merges that they have failed to undo so far.
  std::shared_ptr<std::set<int64_t>> stuck;
  state::Author by = state::Author::current();
};
using Tasks = std::vector<Task>;

/// A copy of `pattern` for each group.
Tasks tasks_for(std::vector<merge::Group> groups, const Task& pattern);

/// `pattern`, made to undo this merge. Throws `Conflict` if it is past retention.
Task undo_task(state::Entry merged, Task pattern);

/// Adds those of the resources to the snapshot that it does not know yet.
void learn_new(rdf::Terms resources, store::QuadSource& store, merge::Snapshot& snapshot);

/// Adds all that these tasks need to the snapshot.
void read_for(std::span<const Task> tasks, store::QuadSource& store, merge::Snapshot& snapshot);
// Its two halves.
rdf::Terms persons_of(std::span<const Task> tasks);
void read_nodes_for(std::span<const Task> tasks, store::QuadSource& store,
                    merge::Snapshot& snapshot);

/// An entry with the task's origin, and no plan but its group.
state::Entry entry_for(const Task& task, const merge::Profile& profile);

/// What the rules make of the task: an entry that is `Planned`, `Held`, or `Failed` for an undo
/// with a conflict or a named merge that needs mending; or nothing, if there is nothing to do.
std::optional<state::Entry> plan_task(const merge::Snapshot& snapshot, const Task& task);

}  // namespace reconciler::service
