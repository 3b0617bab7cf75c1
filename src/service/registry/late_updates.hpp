#pragma once

#include "reconciler/state/state.hpp"
#include "reconciler/store/quad_store.hpp"

/// An update that got no answer may land long after it was repeated, and even after it was undone.
/// No store lets us call it back, so we watch for it, and repair what it did.
namespace reconciler::service {

/// Longer than a proxy retries, and than Virtuoso lets a request run in the stacks that we know.
inline constexpr state::Time kLatestLanding = 30 * 60 * state::kSecond;

/// For a process that starts: the one before it may have died with updates on their way.
void doubt_pending_entries(state::State& state);

/// Tells the doubts what this entry has done, now that it has ended.
void settle_doubts(state::State& state, const state::Entry& entry);

/// Looks once at the quads that a late update would harm. Returns whether it had to write.
bool repair_late_updates(store::QuadStore& store, state::State& state);

}  // namespace reconciler::service
