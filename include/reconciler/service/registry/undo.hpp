#pragma once

#include "reconciler/service/registry/registry.hpp"

namespace reconciler::service {

struct UndoOptions {
  bool dry_run = false;
  bool skip_conflicts = false;  ///< For a job: undo the rest, where some merges conflict.
  bool force = false;           ///< Leave later edits standing, and restore the rest.
  bool hold = false;            ///< For a merge: hold its group for review instead of rejecting it.
};

/// Takes one merge back. Throws `Conflict`, having changed nothing, if it cannot.
state::Entry undo_merge(Registry& registry, int64_t id, const UndoOptions& options);

/// Queues the undo of a sweep, and returns its own job.
int64_t submit_undo(Registry& registry, int64_t sweep, const UndoOptions& options);
/// The work of that job: it checks every merge before it changes anything.
void run_undo(Registry& registry, JobRun& run);

}  // namespace reconciler::service
