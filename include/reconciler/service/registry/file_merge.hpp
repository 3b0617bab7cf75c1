#pragma once

#include <functional>

#include "reconciler/service/registry/findings.hpp"
#include "reconciler/service/registry/named_list.hpp"
#include "reconciler/store/memory_store.hpp"

namespace reconciler::service {

/// Sweeps quads in memory, where nothing can be cut short and so nothing is journalled.
/// `visit` gets each outcome, in order and on the calling thread, and `progress` the number of
/// groups done and in all. `findings` learns of the listing.
void sweep_in_memory(store::MemoryStore& store, const merge::Profile& profile, Findings& findings,
                     const std::function<void(const state::Entry&)>& visit,
                     const std::function<void(size_t, size_t)>& progress);

/// The same for named merges.
void merge_named_in_memory(store::MemoryStore& store, const NamedTasks& named,
                           const std::function<void(const state::Entry&)>& visit);

}  // namespace reconciler::service
