#pragma once

#include "reconciler/service/registry/task.hpp"
#include "reconciler/state/job_table.hpp"

/// Taking up a batch that was cut short, while the store may have been edited or have lost writes.
namespace reconciler::service {

struct SortedOut {
  /// To have their removals written. An entry that must remove nothing more is `Incomplete`, with
  /// no change left; a sweep then moves what remains as late links.
  state::Entries to_finish;
  /// Those that have removed nothing, so that the store without their additions is all the truth.
  state::Entries to_plan_again;
};
SortedOut sort_out(store::QuadStore& store, const merge::Profile& profile, state::Entries pending);

/// Whoever deletes a member may have moved its links to the master by hand. So where `missing` has
/// both, the plan's copies of those links are not ours to take back, and leave its additions.
void keep_links_of_deleted_members(store::QuadStore& store, merge::Plan& plan,
                                   const rdf::Quads& missing);

/// The profile with the strategy that a job was given, if any.
merge::Profile with_strategy_of(const std::optional<state::Job>& job, merge::Profile profile);

/// The tasks that plan these entries again.
Tasks resumed_tasks(const state::Entries& entries, state::Journal& journal);

/// The choices that a plan made, except that a value entered since then wins its field.
merge::Choices choices_after_edits(const merge::Snapshot& snapshot, const merge::Plan& plan);

}  // namespace reconciler::service
