#pragma once

#include "reconciler/service/registry/task.hpp"
#include "reconciler/state/state.hpp"

/// How what people decided, and what was merged before, bears on a plan.
namespace reconciler::service {

/// Holds, rejects or fails a freshly planned entry where the state says so.
void apply_decisions(state::State& state, const merge::Snapshot& snapshot, const Task& task,
                     bool hold_all, state::Entry& entry);

/// The review that shows this entry's group.
state::Review review_of(const state::Entry& entry);

/// Updates reviews, and the merge that it undid, for an entry that has taken effect.
void record_effects(state::State& state, const merge::Profile& profile, const state::Entry& entry);

/// The entries in effect that build on this one, newest first.
/// Only those are read for which `matters` holds, since a whole sweep may mention one shared node.
state::Entries entries_built_on(state::Journal& journal, const state::Entry& merged,
                                const std::function<bool(const state::Mention&)>& matters);

}  // namespace reconciler::service
